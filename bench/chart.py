"""Draws a benchmark: one row for each kernel, with up to three ratios of cycles on a logarithmic scale."""

import math
from html import escape

COLOURS = ["#0b6e4f", "#c8553d", "#3d6fc8"]
LEFT, TOP, WIDTH, ROW = 230, 84, 560, 14


def mark(series: int, x: float, y: float) -> str:
    """The shapes differ as well as the colours, and do not hide one another."""
    colour = COLOURS[series]
    if series == 0:
        return f'<circle cx="{x:.1f}" cy="{y}" r="3.5" fill="{colour}"/>'
    path = "m-5 -5h10v10h-10z" if series == 1 else "m0 -6l6 6l-6 6l-6 -6z"
    return f'<path d="M{x:.1f} {y}{path}" fill="none" stroke="{colour}" stroke-width="1.3"/>'


def label(text: str, x: float, y: float, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def chart(title: str, names: list[str], ratios: dict[str, list[float]]) -> str:
    """`ratios` has, for each kernel, one number of at least 1 for each of `names`."""
    most = math.ceil(max(max(values) for values in ratios.values()))
    bottom = TOP + ROW * len(ratios)

    def place(ratio: float) -> float:
        return LEFT + 12 + WIDTH * math.log(ratio) / math.log(max(most, 2))

    parts = [label(title, 12, 22)]
    for series, name in enumerate(names):
        parts += [mark(series, LEFT + 12 + 120 * series, 44), label(name, LEFT + 24 + 120 * series, 48)]
    for tick in [1, 1.5, *range(2, most + 1)]:
        parts += [
            f'<path d="M{place(tick):.1f} {TOP - 8}V{bottom}" stroke="#ddd"/>',
            label(f"{tick}x", place(tick), TOP - 12, "middle"),
        ]
    for row, (name, values) in enumerate(sorted(ratios.items(), key=lambda item: -item[1][1] / item[1][0])):
        y = TOP + ROW * row
        parts += [
            label(name, LEFT - 6, y + 4, "end"),
            f'<path d="M{place(min(values)):.1f} {y}H{place(max(values)):.1f}" stroke="#bbb"/>',
        ]
        parts += [mark(series, place(value), y) for series, value in enumerate(values)]
    size = f'width="{LEFT + WIDTH + 40}" height="{bottom + 10}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>", ""])
