"""A board as SVG. It uses no ids and no style sheet, so any number can stand in one page."""

from __future__ import annotations

from tablesdsl._diagrams.drawing import Drawing, TablesDrawing
from tablesdsl._diagrams.grid import GridDrawing
from tablesdsl._diagrams.scene import Scene


def drawing_of(scene: Scene) -> Drawing:
    return GridDrawing(scene) if scene.is_grid else TablesDrawing(scene)


def draw_svg(scene: Scene, caption: str, captioned: bool = False) -> str:
    """The caption is always there for a screen reader, and is written under the board if `captioned`."""
    drawing = drawing_of(scene)
    pieces = "".join(drawing.pieces(place, stacks) for place, stacks in scene.stacks.items())
    label = " ".join(filter(None, [caption, scene.describe()])) or "The board"
    return drawing.frame(pieces, label, caption if captioned else "")
