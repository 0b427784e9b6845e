"""PyTorch's threads in a process that was forked."""

import os

lazy import torch

_IMPORTED_IN = os.getpid()


def survive_fork() -> None:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs."""
    if os.getpid() != _IMPORTED_IN and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
