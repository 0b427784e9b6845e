"""The posterior regulariser: Eqs. 8 and 9 of Zeng & Song (2021).

    R(i, j) = -|q_i - q_j| * S(i, j)

S comes from the largest and smallest cosine between the two documents' opinion words:

    similar    max > gamma1, min >= gamma2    S = max
    opposite   max <= gamma1, min < gamma2    S = min
    mixed      max > gamma1, min < gamma2     S = delta
    unrelated  otherwise                      S = 0

As in the authors' code, self-pairs are skipped and R is averaged over the pairs that fire.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize

CASES = ("similar", "opposite", "mixed", "unrelated")


def pair_regularizer(
    q: Tensor, words: Tensor, present: Tensor, *, gamma1: float, gamma2: float, delta: float
) -> tuple[Tensor, dict[str, int]]:
    """The mean of R over a batch's pairs, and how many pairs fell in each case.

    q (docs, classes): The classifier's posterior.
    words (docs, slots, width): Embeddings of each document's opinion words.
    present (docs, slots): Which slots hold a word. Documents with none form no pairs.
    """
    has_words = present.any(dim=1)
    q, words, present = q[has_words], words[has_words], present[has_words]
    docs, slots, width = words.shape
    if docs < 2:
        return q.sum() * 0, dict.fromkeys(CASES, 0)
    # An empty slot repeats one of its document's words, which changes neither extreme.
    first = words[torch.arange(docs), present.int().argmax(dim=1)]
    words = torch.where(present.unsqueeze(2), words, first.unsqueeze(1))
    unit = normalize(words.transpose(0, 1).reshape(-1, width), dim=1)
    cosines = (unit @ unit.T).view(slots, docs, slots, docs)
    highest, lowest = cosines.amax(dim=(0, 2)), cosines.amin(dim=(0, 2))

    others = ~torch.eye(docs, dtype=torch.bool, device=q.device)
    close, far = (highest > gamma1) & others, (lowest < gamma2) & others
    similar, opposite, mixed = close & ~far, far & ~close, close & far
    score = highest * similar + lowest * opposite + delta * mixed
    distance = torch.linalg.vector_norm(q.unsqueeze(1) - q.unsqueeze(0), dim=2)
    masks = (similar, opposite, mixed, others & ~close & ~far)
    counts = {case: int(mask.sum()) // 2 for case, mask in zip(CASES, masks, strict=True)}
    return -(distance * score).sum() / (close | far).sum().clamp(min=1), counts
