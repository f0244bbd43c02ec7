"""Draws the ratios as bars on a logarithmic scale."""

import math
from html import escape
from pathlib import Path

from peers import Row

LEFT, DECADE, LINE = 380, 150, 22


def write_chart(rows: list[Row], path: Path) -> None:
    rows, height = sorted(rows, key=lambda row: row["work"]), LINE * len(rows) + 56
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {height}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="10" y="18" font-weight="bold">Times as fast as the peer</text>',
    ]
    for ratio in [1, 2, 10, 100]:
        x = LEFT + DECADE * math.log10(ratio)
        parts.append(f'<path d="M{x:.0f} 26V{height - 24}" stroke="#ccd"/>')
        parts.append(f'<text x="{x:.0f}" y="{height - 10}" text-anchor="middle">{ratio}x</text>')
    for index, row in enumerate(rows):
        ratio, y = row["other"] / row["own"], 30 + LINE * index
        width, label = DECADE * math.log10(ratio), escape(f"{row['work']}, {row['runtime']} against {row['peer']}")
        parts.append(f'<text x="{LEFT - 50}" y="{y + 12}" text-anchor="end">{label}</text>')
        parts.append(f'<path d="M{LEFT} {y}h{width:.0f}v16H{LEFT}z" fill="{"#2563eb" if ratio >= 1 else "#b3261e"}"/>')
        parts.append(f'<text x="{LEFT + max(width, 0) + 6:.0f}" y="{y + 12}">{ratio:.1f}x</text>')
    path.write_text("\n".join([*parts, "</svg>\n"]), "utf-8")
