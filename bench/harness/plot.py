"""Draws a sweep's CSV: for each family, the ratio to the best peer against the size.

    plot.py SWEEP.csv PICTURE.png
"""

import collections
import csv
import importlib
import math
import sys
from typing import Dict, List, Tuple

COLUMNS = 4


def best_ratios(path: str) -> Dict[str, List[Tuple[int, float, bool]]]:
    """For each family's shapes: the product of the sides, the ratio, and whether a side took 1 ms."""
    by_case: Dict[str, Tuple[float, bool]] = {}
    with open(path, encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if row["ratio"]:
                result = float(row["ratio"]), max(float(row["ms"]), float(row["peer_ms"])) >= 1
                by_case[row["case"]] = min(by_case.get(row["case"], result), result)
    families = collections.defaultdict(list)
    for case, result in by_case.items():
        families[case.split("/")[0]].append((math.prod(map(int, case.split()[-1].split("x"))), *result))
    return families


def main(source: str, picture: str) -> None:
    families = best_ratios(source)
    rows = math.ceil(len(families) / COLUMNS)
    figure = importlib.import_module("matplotlib.figure").Figure((12, 2 * rows), layout="constrained")
    for place, (family, shapes) in enumerate(sorted(families.items()), 1):
        plot = figure.add_subplot(rows, COLUMNS, place, title=family, xscale="log", yscale="log")
        plot.set_ylim(0.02, 20)
        plot.axhline(1, color="grey", linewidth=1)
        sizes, ratios, are_long = zip(*shapes)
        plot.scatter(sizes, [min(max(ratio, 0.023), 17) for ratio in ratios], 14,
                     ["tab:blue" if is_long else "silver" for is_long in are_long])
    figure.supxlabel("The product of the sides. Grey shapes take under 1 ms.")
    figure.supylabel("The best peer's time over clkit's")
    figure.savefig(picture, dpi=80)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
