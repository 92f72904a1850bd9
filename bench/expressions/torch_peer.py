"""Times PyTorch on the cases of main.cpp."""

from typing import Any, Dict, Tuple

from harness import pytorch

MATRIX = (16384, 8192)


def problem(torch: Any, case: str) -> Tuple[pytorch.Function, Tuple[Any, ...]]:
    def kmeans_step(x: Any, centres: Any) -> Any:
        labels = torch.addmm((centres * centres).sum(1), x, centres.T, alpha=-2).argmin(1)
        sums = torch.zeros_like(centres).index_add_(0, labels, x)
        counts = centres.new_zeros(len(centres)).index_add_(0, labels, x.new_ones(len(x)))[:, None]
        return torch.where(counts > 0, sums / counts, centres)

    cases: Dict[str, Tuple[pytorch.Function, Tuple[Tuple[int, ...], ...]]] = {
        "map": (lambda x, y: 2 * x + torch.tanh(y) * y, (MATRIX, MATRIX)),
        "map-call": (lambda x, y: 2 * x + torch.tanh(y) * y, ((256,), (256,))),
        "map-call-new": (lambda x, y: 2 * x + torch.tanh(y) * y, ((256,), (256,))),
        "reduce-rows": (lambda x: x.sum(1), (MATRIX,)),
        "reduce-columns": (lambda x: x.sum(0), (MATRIX,)),
        "reduce-fused": (lambda x, y: ((x - y) ** 2).sum(), (MATRIX, MATRIX)),
        "argmin-short": (lambda x: x.argmin(1), ((2**23, 16),)),
        "scan-rows": (lambda x: x.cumsum(1), (MATRIX,)),
        "scan-columns": (lambda x: x.cumsum(0), (MATRIX,)),
        "sort-rows": (lambda x: x.sort(1), ((32768, 1024),)),
        "top-k": (lambda x: x.topk(100), ((2**27,),)),
        "kmeans-step": (kmeans_step, ((10**6, 32), (256, 32)))}
    function, shapes = cases[case]
    return function, tuple(torch.empty(shape, device="cuda").uniform_(-1, 1) for shape in shapes)


pytorch.add_peer(problem)
