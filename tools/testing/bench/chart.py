# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Bars of our figures as shares of the Linux drivers', in SVG."""

from html import escape

from figures import ADAPTERS, SECTIONS, Results

SHOWN = ("Instructions per call", "Cache lines per call", "Instructions per NVMe-oF I/O",
         "Memory in bytes")
COLOURS = dict(zip(ADAPTERS, ("#1f6fb2", "#d9822b")))
LEFT, UNIT, BAR, ROW, TOP = 190, 380, 10, 26, 56
WIDTH = 720


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, driver: str) -> str:
    return (f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.0f}" '
            f'height="{BAR}" fill="{COLOURS[driver]}"/>')


def row(results: Results, name: str, label: str, y: int) -> list[str]:
    parts = [text(LEFT - 8, y + BAR + 4, label, 'text-anchor="end"')]
    for number, driver in enumerate(ADAPTERS):
        if figure := results.compare(driver, name):
            length = min(figure.ratio * UNIT, WIDTH - LEFT - 40)
            top = y + number * (BAR + 1)
            parts += [bar(LEFT, top, length, driver),
                      text(LEFT + length + 4, top + BAR - 1,
                           f"{figure.ratio:.2f}", 'font-size="10"')]
    return parts


def draw(results: Results) -> str:
    parts = [text(10, 20, "Our drivers' cost as a share of the Linux 7.3 "
                  "drivers' (on the models; less is better)", 'font-size="14"'),
             text(LEFT + UNIT, TOP - 8, "Linux = 1", 'text-anchor="middle"')]
    for number, driver in enumerate(ADAPTERS):
        x = LEFT + 100 * number
        parts += [bar(x, TOP - 18, BAR, driver), text(x + 15, TOP - 8, driver)]
    y = TOP
    for title in SHOWN:
        parts.append(text(10, y + 16, title, 'font-weight="bold"'))
        y += ROW
        for name, label in SECTIONS[title].items():
            parts += row(results, name, label, y)
            y += ROW
    return "\n".join([
        "<!-- SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB -->",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
        f'height="{y + 10}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{LEFT + UNIT} {TOP}V{y}" stroke="#999" '
        'stroke-dasharray="4"/>', *parts, "</svg>\n"])
