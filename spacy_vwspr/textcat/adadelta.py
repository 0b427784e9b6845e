"""Adadelta, which the paper's model is trained with and thinc lacks."""

from typing import Any

from spacy.util import registry
from thinc.api import Optimizer, get_array_module


@registry.optimizers("spacy-vwspr.Adadelta.v1")
def make_adadelta(
    learn_rate: float = 1.0,
    decay: float = 0.95,
    decay_steps: int = 100,
    rho: float = 0.95,
    eps: float = 1e-8,
    batch_size: int = 1,
) -> Optimizer:
    """Adadelta, with a rate that is multiplied by `decay` every `decay_steps` steps.

    rho (float): How slowly the running means of squared gradients and squared steps forget.
    batch_size (int): Divides the gradients, which spaCy sums over a batch: `eps` suits a mean.
    """
    return Adadelta(learn_rate, decay, decay_steps, rho, eps, batch_size)


class Adadelta(Optimizer):
    def __init__(
        self, rate: float, decay: float, decay_steps: int, rho: float, eps: float, batch_size: int
    ) -> None:
        super().__init__(rate, eps=eps, use_averages=False)
        self.decay, self.decay_steps, self.rho = decay, decay_steps, rho
        self.batch_size = batch_size

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        xp = get_array_module(weights)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = xp.zeros_like(weights), xp.zeros_like(weights)
        squared_steps, squared_gradients = self.mom1[key], self.mom2[key]
        gradient /= self.batch_size
        squared_gradients += (1 - self.rho) * (gradient**2 - squared_gradients)
        step = gradient * xp.sqrt((squared_steps + self.eps) / (squared_gradients + self.eps))
        squared_steps += (1 - self.rho) * (step**2 - squared_steps)
        rate = self.learn_rate * self.decay ** (self.nr_update[key] // self.decay_steps)
        self.nr_update[key] += 1
        weights -= lr_scale * rate * step
        gradient.fill(0)
        return weights, gradient
