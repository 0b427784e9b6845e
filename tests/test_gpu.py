"""Every preset on a GPU. These need CuPy and a CUDA build of PyTorch, and skip without."""

import json

import pytest
from thinc.compat import has_cupy_gpu, has_gpu, has_torch_cuda_gpu


@pytest.mark.skipif(has_gpu, reason="There is a GPU")
def test_a_missing_gpu_is_named(vwspr, examples_path, tmp_path):
    vwspr("train", examples_path, "-o", tmp_path / "model", "-g", 0, fails="leave out --gpu-id")


@pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="There is no GPU")
@pytest.mark.parametrize("preset", ["efficiency", "accuracy", "paper"])
@pytest.mark.parametrize("trained_on", [0, -1])
def test_a_model_moves_between_devices(
    python, teacher, examples_path, tmp_path, preset, trained_on
):
    def vwspr(*args, gpu_id):
        return python("-m", "spacy_vwspr", *args, "--gpu-id", gpu_id)

    vwspr("train", examples_path, "-o", tmp_path / "model", "--preset", preset, gpu_id=trained_on)
    on_gpu, on_cpu = (
        [json.loads(line)["score_positive"] for line in out.splitlines()]
        for out in (vwspr("predict", tmp_path / "model", examples_path, gpu_id=i) for i in (0, -1))
    )
    # Some CPUs run the transformer in bfloat16.
    assert on_gpu == pytest.approx(on_cpu, abs=0.1 if preset == "accuracy" else 0.01)
