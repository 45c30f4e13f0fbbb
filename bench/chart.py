"""Draws groups of timings as horizontal bars, in SVG."""

from html import escape

COLOURS = ["#c5c9ce", "#8a919a", "#565e68", "#0969da"]
WIDTH, LEFT, BAR, GAP, TOP = 720, 70, 14, 12, 60


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{BAR - 2}" fill="{colour}"/>'


def bar_chart(title: str, series: list[str], groups: dict[str, list[float | None]]) -> str:
    """`groups` holds seconds, one for each series, or None where there is none."""
    longest = max(seconds or 0 for group in groups.values() for seconds in group)
    parts = [text(10, 20, f"{title}, in microseconds", ' font-weight="bold"')]
    for index, (name, colour) in enumerate(zip(series, COLOURS)):
        parts += [box(LEFT + 160 * index, 32, 12, colour), text(LEFT + 160 * index + 17, 42, name)]
    y = TOP
    for name, group in groups.items():
        parts.append(text(10, y + 11, name))
        for seconds, colour in zip(group, COLOURS):
            if seconds is not None:
                length = (WIDTH - LEFT - 50) * seconds / longest
                parts += [box(LEFT, y, length, colour), text(LEFT + length + 5, y + 11, f"{1e6 * seconds:.0f}")]
                y += BAR
        y += GAP
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect width="{WIDTH}" height="{y}" fill="white"/>', *parts, "</svg>", ""])
