"""Times PyTorch's fused back ends on the cases of main.cpp."""

import functools
import importlib
from typing import Any, Dict, Tuple

from harness import pytorch

WIDTH_AND_CAUSAL = {"attention": (128, False), "attention-causal": (128, True), "attention-64": (64, False)}


def problem(torch: Any, case: str) -> Tuple[pytorch.Function, Tuple[Any, ...]]:
    width, causal = WIDTH_AND_CAUSAL[case]
    arrays = (torch.empty(4, 32, 4096, width, device="cuda", dtype=torch.half).uniform_(-2, 2) for _ in "qkv")
    attend = functools.partial(torch.nn.functional.scaled_dot_product_attention, is_causal=causal)
    return attend, tuple(arrays)


def back_ends(torch: Any, attend: pytorch.Function) -> Dict[str, pytorch.Function]:
    if torch.cuda.get_device_capability() < (8, 0):
        return {}
    attention = importlib.import_module("torch.nn.attention")

    def forced(back_end: Any, *arrays: Any) -> Any:
        with attention.sdpa_kernel(back_end):
            return attend(*arrays)

    return {"torch flash attention": functools.partial(forced, attention.SDPBackend.FLASH_ATTENTION),
            "torch cuDNN": functools.partial(forced, attention.SDPBackend.CUDNN_ATTENTION)}


pytorch.add_peer(problem, back_ends)
