"""Reading the heat maps: their peaks, and their values at places in the figure."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.heat import ENDS, WAYS, heat, in_cells, in_pixels
from nutsbolts.physics.diagram.line.layers import Plane
from nutsbolts.physics.diagram.line.segments import Numbers, Places

_AROUND = np.arange(-1, 2)


def peaks(plane: Plane, least: float, most: int) -> tuple[Places, Numbers]:
    """The places and heights of a map's highest peaks, highest first."""
    is_peak = (plane >= cv2.dilate(plane, np.ones((3, 3), np.uint8))) & (plane >= least)
    cells = np.argwhere(is_peak[1:-1, 1:-1]) + 1
    rows, columns = cells[np.argsort(-plane[tuple(cells.T)], kind="stable")[:most]].T
    windows = plane[rows[:, None, None] + _AROUND[:, None], columns[:, None, None] + _AROUND] ** 2
    windows /= windows.sum(axis=(1, 2), keepdims=True)
    xs, ys = columns + windows.sum(axis=1) @ _AROUND, rows + windows.sum(axis=2) @ _AROUND
    return in_pixels(xs) + 1j * in_pixels(ys), plane[rows, columns].astype(float)


def read(plane: Plane, places: Places) -> Numbers:
    """A map's values at an array of places; 0 outside it."""
    if not places.size:
        return np.zeros(places.shape)
    xs, ys = (
        in_cells(part).astype(np.float32).reshape(len(places), -1) for part in (places.real, places.imag)
    )
    return cv2.remap(plane, xs, ys, cv2.INTER_LINEAR).reshape(places.shape).astype(float)


def end_heat(figure: Figure, places: Places, ways: Places) -> Numbers:
    """How likely a line is to start at each place, and run that way."""
    shares = [(ways / way).real.clip(0) for way in WAYS]
    heats = [share * read(plane, places) for share, plane in zip(shares, heat(figure)[ENDS], strict=True)]
    return np.asarray(np.sum(heats, axis=0)).clip(max=1)
