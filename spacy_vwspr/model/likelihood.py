"""The opinion-word likelihood with negative sampling: Eqs. 4, 6 and 7 of Zeng & Song (2021).

    E_q[ sum_w ( log s(a_c . w) + mean_w' log(1 - s(a_c . w')) ) ],   s the sigmoid

The negative samples w' are averaged, as in the authors' code, where the paper sums them.
"""

from torch import Tensor
from torch.nn.functional import logsigmoid


def opinion_likelihood(
    q: Tensor, words: Tensor, present: Tensor, negatives: Tensor, classes: Tensor
) -> Tensor:
    """The term summed over a batch.

    q (docs, classes): The classifier's posterior.
    words (docs, slots, width): Embeddings of each document's opinion words.
    present (docs, slots): Which slots hold a word.
    negatives (samples, width): Embeddings of the negative samples.
    classes (classes, width): The class vectors a_c.
    """
    per_word = logsigmoid(words @ classes.T) + logsigmoid(-negatives @ classes.T).mean(dim=0)
    return (q * (per_word * present.unsqueeze(2)).sum(dim=1)).sum()
