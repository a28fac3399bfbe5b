"""What the texts near a candidate say of it."""

from collections.abc import Sequence

from nutsbolts.physics.diagram.high_level.captions import MEANINGS, meanings, within_text
from nutsbolts.physics.diagram.high_level.evidence import Features, at_ends
from nutsbolts.physics.diagram.high_level.grouping import box_distance, closeness, likely_bodies
from nutsbolts.physics.geometry import Point, box_center, heading, nearest_on_segment, turn
from nutsbolts.physics.matching import bisector
from nutsbolts.physics.scene import SEGMENTS, Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

_FAR = 200.0
_NEAR = 35.0
_NEAR_IN_SECTOR = 200.0
_SECTOR_SLACK = 10
_PLAUSIBLE_OWNER = 0.35
_AT_A_POINT = "axis", "length", "vector", "words"
_USUAL = {
    "arrow": "vector",
    "axis": "axis",
    "dimension": "length",
    "rope": "length",
    "spring": "stiffness",
    "point": "name",
}
_TELLING = frozenset({"vector", "axis", "length", "words"})


class Words:
    """A figure's texts, with what each may mean and how near it is to the nearest likely element."""

    def __init__(
        self, texts: Sequence[Text], elements: Candidates[Element], bodies: Candidates[Element]
    ) -> None:
        self._texts = texts
        self._meanings = [meanings(each.text) for each in texts]
        owners = [
            each for each in elements if each.kind in SEGMENTS and elements.support(each) >= _PLAUSIBLE_OWNER
        ]
        owners += [Element("point", (body.center,)) for body in likely_bodies(bodies)]
        self._to_owner = [min([_FAR, *(_gap(owner.points, text) for owner in owners)]) for text in texts]

    def features(self, element: Element) -> Features:
        if element.kind == "angle":
            return self._in_sector(element)
        gaps = [_gap(element.points, text) for text in self._texts]
        features = self._nearest(gaps, MEANINGS) | self._fit(element.kind, gaps)
        features["in_text"] = within_text(self._texts, *element.points)
        if element.kind in SEGMENTS:
            features |= at_ends(element, *map(self._at, element.points))
        return features | {f"middle_{name}": gap for name, gap in self._at(element.center).items()}

    def _fit(self, kind: str, gaps: Sequence[float]) -> Features:
        """Whether the texts that seem to be a candidate's own are usual for its kind, or for another."""
        fits, misfits = [0.0], [0.0]
        for gap, to_owner, meant in zip(gaps, self._to_owner, self._meanings, strict=True):
            own = closeness(gap, 2 * _NEAR) * closeness(max(0.0, gap - to_owner), _NEAR / 2)
            if _USUAL.get(kind) in meant:
                fits.append(own / len(meant & _TELLING or meant))
            elif meant & _TELLING:
                misfits.append(own)
        return {"label_fit": max(fits), "label_misfit": max(misfits), "label_lead": max(fits) - max(misfits)}

    def _at(self, point: Point) -> Features:
        return self._nearest([box_distance(point, text.box) for text in self._texts], _AT_A_POINT)

    def _nearest(self, gaps: Sequence[float], wanted: Sequence[str]) -> Features:
        nearest = dict.fromkeys(wanted, _FAR)
        for gap, meant in zip(gaps, self._meanings, strict=True):
            for meaning in meant.intersection(wanted):
                nearest[meaning] = min(nearest[meaning], gap)
        return {"to_text": min([_FAR, *gaps])} | {f"to_{name}_text": gap for name, gap in nearest.items()}

    def _in_sector(self, angle: Element) -> Features:
        first, vertex, _ = angle.points
        middle = bisector(angle)
        half = turn(heading(vertex, first), middle) + _SECTOR_SLACK
        inside = [
            box_distance(vertex, text.box)
            if turn(heading(vertex, box_center(text.box)), middle) <= half
            else 2 * _FAR
            for text in self._texts
        ]
        named = [gap for gap, meant in zip(inside, self._meanings, strict=True) if "angle" in meant]
        fit = closeness(min([2 * _FAR, *named]), _NEAR_IN_SECTOR)
        beside = [_gap(angle.points, text) for text in self._texts]
        return self._nearest(beside, ["angle"]) | {
            "to_text_in_sector": min([2 * _FAR, *inside]),
            "label_fit": fit,
            "label_lead": fit,
        }


def _gap(points: Sequence[Point], text: Text) -> float:
    """From a text to the segment between the first and the last of some points."""
    return box_distance(nearest_on_segment(box_center(text.box), points[0], points[-1]), text.box)
