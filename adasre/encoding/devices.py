"""Where to compute, and in which precision."""

from adasre.errors import AdasreError

PRECISIONS = ("fp32", "bf16", "fp16", "int8")


def choose_device(name: str = "auto") -> str:
    import torch

    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    present = ["cpu", *(["cuda", *gpus] if gpus else []), *(["mps"] if torch.backends.mps.is_available() else [])]
    if name not in present:
        raise AdasreError(f'There is no device "{name}" here. Choose from: auto, {", ".join(present)}.')
    return name


def choose_precision(device: str, name: str = "auto") -> str:
    """The fastest precision that the device computes natively, unless `name` says otherwise."""
    if name not in ("auto", *PRECISIONS):
        raise AdasreError(f'There is no precision "{name}". Choose from: auto, {", ".join(PRECISIONS)}.')
    if name != "auto":
        return name
    if device != "cpu":
        return "fp16"
    import torch

    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"
