#!/usr/bin/env python3
"""Draws UHD 13/5 frame rates from the benchmark's Markdown tables, as SVG.

tests/bench/chart.py docs/performance.md > docs/performance.svg
"""

import argparse
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

GPU_TABLE = "Pipelines, UHD, GPU"
CPU_TABLE = "CPU back end, UHD"

# The title of a panel, and the names of its rows in those two tables.
PANELS = [
    ("Decoding", "`appsrc ! vc2parse ! vc2dec`", "Decode 13/5"),
    ("Encoding", "`vc2enc`", "Encode 13/5"),
]

GPU_COLOUR = "#1f5fa8"
CPU_COLOUR = "#6aa5de"
PEER_COLOUR = "#a0a6ad"

WIDTH = 680
MARGIN = 16
BAR_LEFT = 220
LONGEST_BAR = 390
BAR_HEIGHT = 16
LINE_HEIGHT = 24

Row = list[str]
Tables = dict[str, list[Row]]


class Bar(NamedTuple):
    label: str
    fps: float
    colour: str


def read_tables(markdown: str) -> Tables:
    """Returns the table rows under each heading."""
    tables: Tables = {}
    rows: list[Row] = []
    for line in markdown.splitlines():
        if heading := re.match(r"#+ (.*)", line):
            rows = tables.setdefault(heading[1].strip(), [])
        elif line.startswith("|"):
            rows.append([cell.strip() for cell in line.split("|")[1:]])
    return tables


def find_rows(tables: Tables, heading: str, name: str) -> list[Row]:
    rows = [row for row in tables.get(heading, []) if row[0] == name]
    if not rows:
        sys.exit(f'There is no row "{name}" under the heading "{heading}"')
    return rows


def gpu_bar(tables: Tables, name: str) -> Bar:
    measured = find_rows(tables, GPU_TABLE, name)[0][1]
    return Bar("gst-vc2, GPU", float(measured.removesuffix(" fps")), GPU_COLOUR)


def cpu_bars(tables: Tables, name: str) -> Iterator[Bar]:
    """Yields ours and then the peers', from the row with the most threads."""
    rows = find_rows(tables, CPU_TABLE, name)
    _, threads, fps, peers, *_ = max(rows, key=lambda row: int(row[1]))
    yield Bar(f"gst-vc2, {threads} threads", float(fps), CPU_COLOUR)
    rates = re.findall(r"(\w+) ([\d.]+)", peers)
    for peer, rate in sorted(rates, key=lambda pair: -float(pair[1])):
        yield Bar(f"{peer}, {threads} threads", float(rate), PEER_COLOUR)


def text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>'


def draw_bar(bar: Bar, baseline: int, scale: float) -> Iterator[str]:
    length = max(bar.fps * scale, 1)
    yield text(BAR_LEFT - 8, baseline, bar.label, 'text-anchor="end"')
    yield (
        f'<rect x="{BAR_LEFT}" y="{baseline - BAR_HEIGHT + 3}" width="{length:.1f}"'
        f' height="{BAR_HEIGHT}" fill="{bar.colour}"/>'
    )
    yield text(BAR_LEFT + length + 6, baseline, f"{bar.fps:,.0f}")


def draw(panels: dict[str, list[Bar]]) -> str:
    """All panels share one linear scale."""
    scale = LONGEST_BAR / max(bar.fps for bars in panels.values() for bar in bars)
    shapes = []
    y = 0
    for title, bars in panels.items():
        y += LINE_HEIGHT + 8
        heading = f"{title} UHD with the 13/5 wavelet, frames a second"
        shapes.append(text(MARGIN, y, heading, 'font-weight="bold"'))
        for bar in bars:
            y += LINE_HEIGHT
            shapes.extend(draw_bar(bar, y, scale))
    height = y + MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}"'
            f' height="{height}" viewBox="0 0 {WIDTH} {height}"'
            ' font-family="sans-serif" font-size="14" fill="#1f2328">',
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
            *shapes,
            "</svg>",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="output of make bench")
    tables = read_tables(parser.parse_args().markdown.read_text(encoding="utf-8"))
    panels = {
        title: [gpu_bar(tables, gpu_row), *cpu_bars(tables, cpu_row)]
        for title, gpu_row, cpu_row in PANELS
    }
    print(draw(panels))


if __name__ == "__main__":
    main()
