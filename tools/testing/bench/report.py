# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Print the benchmark's tables from the guests' logs, and judge the figures."""

import re
import sys
from argparse import ArgumentParser
from pathlib import Path

import chart
from figures import ADAPTERS, EVENTS, GROWTH, SECTIONS, WAYS, Comparison, LogError, Results

PAGE = Path(__file__).resolve().parents[3] / "Documentation/admin/performance.rst"
TABLES = re.compile(r"(?<=^\.\. tables begin\n).*(?=^\.\. tables end$)",
                    re.MULTILINE | re.DOTALL)


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{round(value, 1):g}"


def cells(figure: Comparison | None) -> list[str]:
    if not figure:
        return [""] * 4
    ratio = f"{figure.ratio:.2f}" if figure.base else ""
    return [number(figure.base), number(figure.value), ratio,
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


def events_table(results: Results) -> str:
    rows = [["Those doorbells and interrupts",
             *(text for driver in ADAPTERS for text in (f"{driver} Linux", "ours", "moderated"))]]
    for way in WAYS:
        for name, label in EVENTS.items():
            plain, moderated = f"load.{way}.{name}", f"moderated.{way}.{name}"
            rows.append([f"{way}: {label}", *(
                f"{value:.2f}" for driver in ADAPTERS
                for value in (results.linux[driver][plain], results.ours[driver][plain],
                              results.ours[driver][moderated]))])
    return table(rows)


def tables(results: Results) -> str:
    parts = []
    for title, names in SECTIONS.items():
        rows = [heading(title, "Linux", "ours") + ["floor"]]
        for name, label in names.items():
            pair = [results.compare(driver, name) for driver in ADAPTERS]
            rows.append([label, *cells(pair[0]), *cells(pair[1]),
                         number(results.floor(name))])
        if not any(row[-1] for row in rows[1:]):
            rows = [row[:-1] for row in rows]
        parts.append(table(rows))
        if "moderated.read.events" in names:
            parts.append(events_table(results))

    rows = [heading("Ours, by live QPs and MRs", "1,000", "10,000")]
    for name, label in GROWTH.items():
        grown = [results.growth(driver, name) for driver in ADAPTERS]
        rows.append([label, *cells(grown[0]), *cells(grown[1])])
    return "\n\n".join([*parts, table(rows), summary(results)])


def summary(results: Results) -> str:
    met = [figure.met for _, figure in results.comparisons()]
    if all(met):
        return f"All {len(met)} figures meet their targets.\n"
    return (f"{sum(met)} of {len(met)} figures meet their targets; "
            '"!" marks one that does not.\n')


def missed_targets(results: Results) -> list[str]:
    return [f"{name} misses its target: the ratio is {figure.ratio:.2f}, "
            f"and may be {figure.target:.2f}"
            for name, figure in results.comparisons() if not figure.met]


def regressions(results: Results, directory: Path) -> list[str]:
    """Print how far our figures have moved, and return those that got worse."""
    changes = dict(results.changes(Results(directory)))
    ratios = [figure.ratio for figure in changes.values()]
    print(f"Against {directory}, our {len(ratios)} figures have changed by "
          f"{min(ratios) - 1:+.1%} to {max(ratios) - 1:+.1%}.")
    return [f"{name} is worse by {figure.ratio - 1:.1%}: it was "
            f"{number(figure.base)} and is {number(figure.value)}"
            for name, figure in changes.items() if figure.ratio > figure.target]


def publish(results: Results) -> None:
    text = tables(results)
    PAGE.write_text(TABLES.sub(lambda _: f"\n{text}\n", PAGE.read_text()))
    PAGE.with_suffix(".svg").write_text(chart.draw(results))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="the directory of the logs")
    parser.add_argument("--publish", action="store_true",
                        help="write the tables and the chart into the manual")
    parser.add_argument("--against", type=Path, metavar="DIR",
                        help="compare our figures with the logs of an earlier run")
    args = parser.parse_args()
    try:
        results = Results(args.logs)
        print(tables(results), end="")
        failures = missed_targets(results)
        if args.against:
            failures += regressions(results, args.against)
    except LogError as error:
        sys.exit(f"bench: {error}")
    if args.publish:
        publish(results)
    if failures:
        sys.stdout.flush()
        sys.exit("\n".join(f"bench: {failure}" for failure in failures))


if __name__ == "__main__":
    main()
