"""Puts benchmark output into docs/performance.md, and draws its plot from the tables there.

usage: update_performance.py TOPIC.md...      (scripts/bench --update-docs runs this)
"""

import os
import re
import sys
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGE = DOCS / "performance.md"
PLOT = DOCS / "images" / "performance.png"

Row = dict[str, str]


def paste(page: str, topic: str, text: str) -> str:
    pattern = rf"<!-- bench:{re.escape(topic)} -->\n(.*?)<!-- /bench -->"
    sections = list(re.finditer(pattern, page, flags=re.S))
    if len(sections) != 1:
        sys.exit(f"{PAGE} needs one <!-- bench:{topic} --> section, and has {len(sections)}")
    start, end = sections[0].span(1)
    return f"{page[:start]}\n{text.strip()}\n\n{page[end:]}"


def machine() -> str:
    info = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), flags=re.M))
    flags = info.get("flags", "").split()
    simd = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "no AVX2"
    name = info.get("model name", os.uname().machine)
    if "cpu family" in info:
        name += f" (family {info['cpu family']}, model {info['model']})"
    kind = "virtual cores" if "hypervisor" in flags else "cores"
    return f"Measured on {len(os.sched_getaffinity(0))} {kind} of an {name}, with {simd}."


def table_rows(page: str) -> list[Row]:
    rows: list[Row] = []
    for table in re.findall(r"(?:^\|.*\n)+", page, flags=re.M):
        lines = [[cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines()]
        rows += [dict(zip(lines[0], line)) for line in lines[2:]]
    return rows


def draw(rows: list[Row]) -> None:
    """One bar for each row that is compared with Pinocchio: how many times faster we are."""
    ratio = re.compile(r"([\d.]+)x \((?:MISSES )?([\d.]+)\)")
    bars = [
        (row["Work"], float(match[1]), float(match[2]))
        for row in rows
        if row.get("Pinocchio us") and (match := ratio.fullmatch(row["Faster (target)"]))
    ]
    if not bars:
        return
    names, ratios, targets = zip(*bars)
    places = range(len(bars))
    figure = Figure(figsize=(8, 1.2 + 0.26 * len(bars)), layout="constrained")
    axes = figure.subplots()
    colours = ["#2f7ab8" if got >= wanted else "#c8552d" for got, wanted in zip(ratios, targets)]
    axes.barh(places, ratios, height=0.7, color=colours)
    for place, (_, got, wanted) in enumerate(bars):
        axes.annotate(f"{got:.1f}x", (max(got, wanted), place), (5, 0),
                      textcoords="offset points", va="center", fontsize=9)
    axes.scatter(targets, places, marker="|", s=170, color="black", label="target", zorder=3)
    axes.set_yticks(places, names)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_xlim(0, 1.1 * max(*ratios, *targets))
    axes.set_xlabel("times faster than Pinocchio (mean CPU time, one thread)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=110, metadata={"Software": None})


def main() -> None:
    page = paste(PAGE.read_text(), "machine", machine())
    for result in map(Path, sys.argv[1:]):
        page = paste(page, result.stem, result.read_text())
    PAGE.write_text(page)
    draw(table_rows(page))


if __name__ == "__main__":
    main()
