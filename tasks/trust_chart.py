"""One picture of every approximator's trust, round by round. Matplotlib would add seconds to each run."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from PIL import Image, ImageDraw, ImageFont

Curves = Mapping[str, Sequence[float]]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9", "#6a3d9a", "#555555")
_INK, _GRID = "#222222", "#dddddd"
_LEVELS = {0.0: "0", 0.5: "chance", 1.0: "1"}
_COLUMNS = 2
_LONGEST_NAME = 22
# In pixels:
WIDEST = 780
"""MLflow cuts off a wider picture in a description, on a laptop's screen."""
_TYPE, _LINE, _STROKE = 13, 17, 2
_MARGIN, _PLOT_WIDTH, _LEAST_HEIGHT, _PANEL_WIDTH = 54, 140, 140, WIDEST // _COLUMNS


def trust_chart(stages: Mapping[str, Curves]) -> Image.Image:
    """A panel per stage. Its key lists the approximators from the most trusted down."""
    height = max(_LEAST_HEIGHT, _LINE * max(map(len, stages.values())))
    columns, rows = min(_COLUMNS, len(stages)), -(-len(stages) // _COLUMNS)
    chart = Image.new("RGB", (columns * _PANEL_WIDTH, rows * (height + 4 * _LINE)), "white")
    for number, (stage, curves) in enumerate(stages.items()):
        panel = _panel(stage, curves, height)
        row, column = divmod(number, columns)
        chart.paste(panel, (column * panel.width, row * panel.height))
    return chart


def _panel(stage: str, curves: Curves, height: int) -> Image.Image:
    panel = Image.new("RGB", (_PANEL_WIDTH, height + 4 * _LINE), "white")
    pen, font = ImageDraw.Draw(panel), ImageFont.load_default(_TYPE)
    left, right, top = _MARGIN, _MARGIN + _PLOT_WIDTH, 2 * _LINE
    rounds = max(map(len, curves.values()))
    pen.text((left, _LINE), f"Trust in stage {stage}", _INK, font, "lm")
    pen.text((left, top + height + _LINE), f"learning round, 1 to {rounds}", _INK, font, "lm")
    for level, words in _LEVELS.items():
        y = top + height * (1 - level)
        pen.line([(left, y), (right, y)], _GRID)
        pen.text((left - _TYPE / 2, y), words, _INK, font, "rm")
    ordered = sorted(curves, key=lambda name: -curves[name][-1])
    for place, (name, colour) in enumerate(zip(ordered, cycle(_COLOURS))):
        values, step = curves[name], _PLOT_WIDTH / max(1, rounds - 1)
        points = [(left + number * step, top + height * (1 - value)) for number, value in enumerate(values)]
        pen.line(points, colour, _STROKE, "curve")
        words = f"{values[-1]:.2f}  {' '.join(name.split())[:_LONGEST_NAME]}"
        pen.text((right + _TYPE, top + place * _LINE), words, colour, font, "lm")
    return panel
