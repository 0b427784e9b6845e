"""Keyword Pretrain, VWS and VWS-PR: the `paper` preset, paused after the phase that they share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice

import torch
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import fix_random_seed, registry, resolve_dot_names
from thinc.api import Config, Optimizer

from spacy_vwspr.model.regularizer import CASES
from spacy_vwspr.textcat import VwsprTextcat, find_textcat


class Pretrained:
    """Takes the steps of `spacy train` up to the end of keyword pretraining."""

    def __init__(self, config: Config) -> None:
        nlp = init_nlp(config)
        filled = nlp.config.interpolate()
        training = registry.resolve(filled["training"])
        [corpus] = resolve_dot_names(filled, [training["train_corpus"]])
        fix_random_seed(training["seed"])
        examples = list(corpus(nlp))
        epochs = create_train_batches(nlp, lambda _: examples, training["batcher"], max_epochs=0)
        # spaCy counts steps from 0 to `max_steps`.
        batches = [batch for _, batch in islice(epochs, training["max_steps"] + 1)]
        self.textcat = find_textcat(nlp)
        self._docs = [example.reference for example in examples]
        self._optimizer, self._dropout = training["optimizer"], training["dropout"]
        pause = self.textcat.objective.pretrain_steps
        self._train(self.textcat, self._optimizer, batches[:pause])
        self._remaining, self._random_state = batches[pause:], torch.get_rng_state()

    def finish(self, settings: Mapping[str, float]) -> tuple[VwsprTextcat, dict[str, float]]:
        """A copy trained on with these settings of Eq. 10, and the share of pairs in each case."""
        shared = {id(item): item for item in (self.textcat.vocab, *self._docs)}
        textcat, optimizer = deepcopy((self.textcat, self._optimizer), shared)
        assert textcat.trainer is not None
        objective = replace(textcat.objective, **settings)  # type: ignore[arg-type]
        textcat.objective = textcat.trainer.objective = objective
        torch.set_rng_state(self._random_state)
        losses = self._train(textcat, optimizer, self._remaining)
        pairs = Counter({case: losses[f"{textcat.name}_{case}_pairs"] for case in CASES})
        return textcat, {case: pairs[case] / max(pairs.total(), 1) for case in CASES}

    def _train(
        self, textcat: VwsprTextcat, optimizer: Optimizer, batches: Sequence[Sequence[Example]]
    ) -> dict[str, float]:
        losses: dict[str, float] = {}
        for batch in batches:
            textcat.update(batch, drop=self._dropout, sgd=optimizer, losses=losses)
            optimizer.step_schedules()
        return losses
