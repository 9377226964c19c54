"""Puts benchmark tables into the manual, and draws the plot of docs/performance.md from them.

usage: update_performance.py TOPIC.md...      (scripts/bench --update-docs runs this)

A section marked <!-- bench:TOPIC WORDS --> takes the topic's table that has WORDS in its headings.
"""

import os
import re
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
FOR_USERS = DOCS / "performance.md"
FOR_DEVELOPERS = DOCS / "contributing" / "benchmarks.md"
PLOT = DOCS / "images" / "performance.png"

SECTION = re.compile(r"<!-- bench:(\w+) ([^\n]*?) ?-->\n(.*?)<!-- /bench -->", re.S)
# What the benchmarks add to a heading or a figure: "(target)", "(MISSES 2.5)", "(2%, MISSES)".
TARGET = re.compile(r" \((?:target|at most|MISSES|(?:MISSES )?[\d.]+%?(?:, MISSES)?)\)")

# Rows of cells, headings first.
Table = list[list[str]]
Pages = dict[Path, str]


def parse_tables(text: str) -> list[Table]:
    tables = []
    for block in re.findall(r"(?:^\|.*\n)+", text, flags=re.M):
        headings, _, *rows = block.splitlines()
        tables.append([[cell.strip() for cell in row[1:-1].split("|")]
                       for row in [headings, *rows]])
    return tables


def markdown(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    headings, *rows = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table]
    rule = f"|{'|'.join('-' * (width + 2) for width in widths)}|"
    return "\n".join([headings, rule, *rows])


def without_targets(table: Table) -> Table:
    return [[TARGET.sub("", cell) for cell in row] for row in table]


def find_section(pages: Pages, topic: str, headings: str = "") -> tuple[Path, re.Match[str]]:
    found = [(path, section) for path, page in pages.items() for section in SECTION.finditer(page)
             if section[1] == topic and section[2] in headings]
    if len(found) != 1:
        sys.exit(f"The manual needs one <!-- bench:{topic} --> section for '{headings}', "
                 f"and has {len(found)}")
    return found[0]


def fill(section: re.Match[str], text: str) -> str:
    """The page in which the section was found, with the text in it."""
    start, end = section.span(3)
    return f"{section.string[:start]}\n{text}\n\n{section.string[end:]}"


def paste(pages: Pages, topic: str, output: str) -> None:
    tables = parse_tables(output)
    if not tables:
        print(f"{topic} printed no table, so its figures stay as they were", file=sys.stderr)
    for table in tables:
        path, section = find_section(pages, topic, " | ".join(table[0]))
        shown = without_targets(table) if path == FOR_USERS else table
        pages[path] = fill(section, markdown(shown))


def machine() -> str:
    info = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), flags=re.M))
    flags = info.get("flags", "").split()
    simd = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "no AVX2"
    name = info.get("model name", os.uname().machine)
    if "cpu family" in info:
        name += f" (family {info['cpu family']}, model {info['model']})"
    kind = "virtual cores" if "hypervisor" in flags else "cores"
    return f"Measured on {len(os.sched_getaffinity(0))} {kind} of an {name}, with {simd}."


def draw(page: str) -> None:
    """One bar for each row that is compared with Pinocchio: how many times faster we are."""
    # Imported here, so that the rest can be tested without it.
    from matplotlib.figure import Figure

    rows = [dict(zip(table[0], row)) for table in parse_tables(page) for row in table[1:]]
    bars = [(row["Work"], row["Faster"]) for row in rows if row.get("Pinocchio us")]
    if not bars:
        return
    names, labels = zip(*bars)
    ratios = [float(label.removesuffix("x")) for label in labels]
    figure = Figure(figsize=(8, 1.2 + 0.26 * len(bars)), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(names, ratios, height=0.7, color="#2f7ab8"), labels, padding=5)
    axes.axvline(1, color="black", linewidth=1, label="as fast as Pinocchio")
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_xlim(0, 1.1 * max(ratios))
    axes.set_xlabel("times faster than Pinocchio (mean CPU time, one thread)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    figure.savefig(PLOT, dpi=110, metadata={"Software": None})


def main() -> None:
    pages = {path: path.read_text() for path in (FOR_USERS, FOR_DEVELOPERS)}
    path, section = find_section(pages, "machine")
    pages[path] = fill(section, machine())
    for result in map(Path, sys.argv[1:]):
        paste(pages, result.stem, result.read_text())
    for path, page in pages.items():
        path.write_text(page)
    draw(pages[FOR_USERS])


if __name__ == "__main__":
    main()
