"""Adds PyTorch as a peer to the CSV that a benchmark has just written, by the method of race.cpp.

A folder's torch_peer.py calls add_peer(), and run.sh gives it the CSV's name.
"""

import csv
import importlib
import importlib.util
import statistics
import sys
import time
from typing import Any, Callable, Dict, Tuple

Function = Callable[..., Any]
Problem = Callable[[Any, str], Tuple[Function, Tuple[Any, ...]]]
Forms = Callable[[Any, Function], Dict[str, Function]]

TURNS = 7
SECONDS_IN_TURN = 0.01


def seconds_of(torch: Any, function: Function, arguments: Tuple[Any, ...]) -> float:
    def turn(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            function(*arguments)
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    turn(3)
    calls = max(round(SECONDS_IN_TURN / turn(3)), 1)
    return statistics.median(turn(calls) for _ in range(TURNS))


def eager_and_compiled(torch: Any, function: Function) -> Dict[str, Function]:
    return {"torch eager": function, "torch.compile": torch.compile(function, dynamic=False)}


def add_peer(problem: Problem, forms: Forms = eager_and_compiled) -> None:
    """`problem(torch, case)` gives a function and its arguments. Each of the function's forms is a peer."""
    with open(sys.argv[1], newline="") as file:
        table = list(csv.DictReader(file))
    if not any("NVIDIA" in row["device"] for row in table) or not importlib.util.find_spec("torch"):
        return
    torch: Any = importlib.import_module("torch")
    if not torch.cuda.is_available():
        return

    rows = [row for row in table if row["peer"]]
    for case, ours in {row["case"]: row for row in table}.items():
        function, arguments = problem(torch, case)
        for peer, form in forms(torch, function).items():
            peer_ms = 1e3 * seconds_of(torch, form, arguments)
            ratio = peer_ms / float(ours["ms"])
            rows.append({**ours, "peer": peer, "peer_ms": f"{peer_ms:.6g}", "ratio": f"{ratio:.4f}"})
            print(f"{case:40} {float(ours['ms']):10.4g} {'':14}  {peer:22} {peer_ms:10.4g} {ratio:7.3f}")

    with open(sys.argv[1], "w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
