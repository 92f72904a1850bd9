"""Times PyTorch on the cases of main.cpp."""

from typing import Any, Tuple

from harness import pytorch

COLUMNS = {"softmax": 8192, "softmax-short": 128, "softmax-long": 100000}


def problem(torch: Any, case: str) -> Tuple[pytorch.Function, Tuple[Any, ...]]:
    columns = COLUMNS[case]
    scores = torch.empty(-(-2**27 // columns), columns, device="cuda").uniform_(-10, 10)
    return lambda x: torch.softmax(x, -1), (scores,)


pytorch.add_peer(problem)
