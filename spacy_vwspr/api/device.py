"""Choosing the GPU, as `spacy train --gpu-id` does."""

import spacy

from ..errors import VwsprError


def use_device(gpu_id: int) -> None:
    """Put every model that is built from now on on this GPU. Below zero, leave them on the CPU."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise VwsprError(
            f"Cannot use GPU {gpu_id} ({cause}). It needs CuPy and a CUDA build of PyTorch. "
            "Install them, or leave out `gpu_id=`."
        ) from error
