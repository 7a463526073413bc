# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Print the benchmark's tables from the guests' logs."""

import re
import sys
from argparse import ArgumentParser
from pathlib import Path

import chart
from figures import ADAPTERS, GROWTH, SECTIONS, Comparison, Results

MANUAL = Path(__file__).resolve().parents[3] / "Documentation/admin"
TABLES = re.compile(r"(?<=^\.\. tables begin\n).*(?=^\.\. tables end$)",
                    re.MULTILINE | re.DOTALL)


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{round(value, 1):g}"


def cells(figure: Comparison | None) -> list[str]:
    if not figure:
        return [""] * 4
    return [number(figure.base), number(figure.value), f"{figure.ratio:.2f}",
            f"{figure.target:.2f}{' ' if figure.met else '!'}"]


def table(rows: list[list[str]]) -> str:
    """A simple table of reStructuredText, which reads well as it is."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = "  ".join("=" * width for width in widths)
    lines = ["  ".join([row[0].ljust(widths[0]),
                        *map(str.rjust, row[1:], widths[1:])]).rstrip()
             for row in rows]
    return "\n".join([rule, lines[0], rule, *lines[1:], rule])


def heading(title: str, base: str, value: str) -> list[str]:
    return [title, *(text for driver in ADAPTERS
                     for text in (f"{driver} {base}", value, "ratio", "target"))]


def tables(results: Results) -> str:
    parts = []
    figures: list[Comparison] = []
    for title, names in SECTIONS.items():
        rows = [heading(title, "Linux", "ours") + ["floor"]]
        for name, label in names.items():
            pair = [results.compare(driver, name) for driver in ADAPTERS]
            figures += filter(None, pair)
            rows.append([label, *cells(pair[0]), *cells(pair[1]),
                         number(results.floor(name))])
        if not any(row[-1] for row in rows[1:]):
            rows = [row[:-1] for row in rows]
        parts.append(table(rows))

    rows = [heading("Ours, by live QPs and MRs", "1,000", "10,000")]
    for name, label in GROWTH.items():
        grown = [results.growth(driver, name) for driver in ADAPTERS]
        figures += grown
        rows.append([label, *cells(grown[0]), *cells(grown[1])])
    met = sum(figure.met for figure in figures)
    return "\n\n".join([*parts, table(rows),
                        f"{met} of {len(figures)} figures meet their target; "
                        '"!" marks one that does not.\n'])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="the directory of the logs")
    parser.add_argument("--publish", action="store_true",
                        help="write the tables and the chart into the manual")
    args = parser.parse_args()
    try:
        results = Results(args.logs)
        text = tables(results)
    except KeyError as name:
        sys.exit(f"bench: a log in {args.logs} lacks the figure {name}")
    print(text, end="")
    if args.publish:
        page = MANUAL / "performance.rst"
        page.write_text(TABLES.sub(lambda _: f"\n{text}\n", page.read_text()))
        (MANUAL / "performance.svg").write_text(chart.draw(results))


if __name__ == "__main__":
    main()
