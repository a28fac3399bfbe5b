"""Scenes as JSON files. `docs/physics/scene-format.md` describes the format."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from nutsbolts.physics.geometry import Box, Point
from nutsbolts.physics.scene import (
    BODIES,
    HIGH_LEVEL,
    LOW_LEVEL,
    PREDICATES,
    ROUND,
    SEGMENTS,
    WORDS,
    Element,
    Label,
    Literal,
    Scene,
    Text,
)
from nutsbolts.solver.formats import check_format

FORMAT_VERSION = 1
_LITERAL = re.compile(r"\s*(\w+)\((.*)\)\s*", re.DOTALL)
_ARGUMENT = re.compile(r'"[^"]*"|[^,\s]+')
_QUOTING = frozenset({"symbol", "value"})


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Versioned(_Record):
    format_version: PositiveInt = 1


class _ElementRecord(_Record):
    id: str = ""
    kind: str
    points: tuple[Point, ...] = ()
    center: Point | None = None
    radius: float = 0.0
    box: Box | None = None
    name: str = ""

    def element(self) -> Element:
        points, needs = self.points, "3 or more points"
        if self.kind in ROUND:
            points, needs = (self.center,) if self.center else (), "a center"
        elif self.kind == "object":
            points, needs = (self.box[:2], self.box[2:]) if self.box else (), "a box"
        elif self.kind in SEGMENTS:
            points, needs = points if len(points) == 2 else (), "2 points"
        elif self.kind in ("angle", "arc"):
            points, needs = points if len(points) == 3 else (), "3 points"
        elif len(points) < 3:
            points = ()
        if not points:
            raise ValueError(f"the {self.kind} {self.id!r} needs {needs}")
        return Element(self.kind, points, self.radius, self.name)


class _TextRecord(_Record):
    text: str
    box: Box
    labels: str | None = None


class SceneRecord(_Versioned):
    """The keys of a scene file that are read; any others are passed over."""

    image: str | None = None
    producer: Any = None
    size: tuple[PositiveInt, PositiveInt]
    elements: list[_ElementRecord]
    texts: list[_TextRecord] = []
    literals: list[str] = []
    lines: list[_ElementRecord] | None = None
    corners: list[_ElementRecord] | None = None

    def scene(self) -> Scene:
        if twice := [name for name, uses in Counter(e.id for e in self.elements).items() if uses > 1]:
            raise ValueError(f"the id {twice[0]!r} is given to more than one element")
        known = {e.id: e.element() for e in self.elements if e.kind in HIGH_LEVEL | BODIES}
        declared = {e.id for e in self.elements}
        if strays := [t for t in self.texts if t.labels and t.labels not in declared]:
            raise ValueError(
                f"the text {strays[0].text!r} labels {strays[0].labels!r}, which is no element's id"
            )
        literals = (_read_literal(literal, known) for literal in self.literals)
        return Scene(
            size=self.size,
            elements=tuple(known.values()),
            texts=tuple(Text(t.text, t.box) for t in self.texts),
            labels=tuple(
                Label(Text(t.text, t.box), known[t.labels]) for t in self.texts if t.labels in known
            ),
            literals=tuple(dict.fromkeys(filter(None, literals))),
            lines=_low_level(self.lines),
            corners=_low_level(self.corners),
        )


def read_record(path: str | Path) -> SceneRecord:
    """A scene file's keys, with their types checked. Raises ValueError, naming the file and the cause."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"{path}: cannot be read as JSON: {error}") from error
    try:
        check_format(path, _Versioned.model_validate(document).format_version, FORMAT_VERSION)
        return SceneRecord.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        raise ValueError(f"{path}: not a scene file: {place}: {first['msg']}") from error


def read_scene(path: str | Path) -> Scene:
    """Raises ValueError, naming the file and the cause, if it holds no scene."""
    record = read_record(path)
    try:
        return record.scene()
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def scene_document(scene: Scene, confidence: Mapping[object, float] | None = None) -> dict[str, Any]:
    """A scene as JSON values. `confidence` is keyed by the scene's elements, texts and literals."""
    confidence = confidence or {}
    ids = element_ids(scene)
    named = {label.text: ids[label.element] for label in scene.labels}

    def sure(thing: object) -> dict[str, float]:
        return {"confidence": round(confidence[thing], 3)} if thing in confidence else {}

    document: dict[str, Any] = {
        "size": list(scene.size),
        "elements": [{"id": ids[e], **_element_document(e), **sure(e)} for e in scene.elements],
        "texts": [
            {"text": t.text, "box": _rounded(t.box), "labels": named.get(t), **sure(t)} for t in scene.texts
        ],
        "literals": [written(literal, ids) for literal in scene.literals],
    }
    if confidence:
        document["literal_confidence"] = {
            written(literal, ids): round(confidence[literal], 3) for literal in scene.literals
        }
    for key, elements in (("lines", scene.lines), ("corners", scene.corners)):
        if elements is not None:
            document[key] = [_element_document(element) for element in elements]
    return document


def write_scene(
    path: Path, scene: Scene, confidence: Mapping[object, float] | None = None, **header: object
) -> None:
    """Write a scene file, with `header` (such as `image` or `producer`) after its version."""
    document = {"format_version": FORMAT_VERSION} | header | scene_document(scene, confidence)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, ensure_ascii=False) + "\n", encoding="utf-8", errors="replace")


def content_checksum(document: Mapping[str, Any]) -> str:
    """Changes when a scene file's elements, texts or literals are edited."""
    content = json.dumps([document.get(key) for key in ("elements", "texts", "literals")], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def element_ids(scene: Scene) -> dict[Element, str]:
    """Names such as `arrow2`, numbered within each kind."""
    seen: Counter[str] = Counter()
    ids = {}
    for element in scene.elements:
        seen[element.kind] += 1
        ids[element] = f"{element.kind}{seen[element.kind]}"
    return ids


def written(literal: Literal, ids: Mapping[Element, str]) -> str:
    """A literal as a scene file spells it. The format has no escape for `"`, so that becomes `″`."""

    def spelt(argument: Element | str) -> str:
        if isinstance(argument, Element):
            return ids[argument]
        return '"' + argument.replace('"', "″") + '"' if literal.predicate in _QUOTING else argument

    return f"{literal.predicate}({', '.join(map(spelt, literal.arguments))})"


def _read_literal(source: str, elements: Mapping[str, Element]) -> Literal | None:
    """None for a predicate that we don't know, or an argument that is no known element."""
    parts = _LITERAL.fullmatch(source)
    if parts is None:
        raise ValueError(f"the literal {source!r} is not of the form predicate(argument, ...)")
    arguments: list[Element | str] = []
    for word in _ARGUMENT.findall(parts[2]):
        if word in elements:
            arguments.append(elements[word])
        elif word.startswith('"') or word in WORDS:
            arguments.append(word.strip('"'))
        else:
            return None
    return Literal(parts[1], tuple(arguments)) if parts[1] in PREDICATES else None


def _low_level(records: list[_ElementRecord] | None) -> tuple[Element, ...] | None:
    return None if records is None else tuple(r.element() for r in records if r.kind in LOW_LEVEL)


def _element_document(element: Element) -> dict[str, Any]:
    kind = element.kind
    if kind == "object":
        return {"kind": kind, "box": _rounded(element.box), "name": element.name or kind}
    if kind in ROUND:
        radius = {"radius": round(element.radius, 1)} if kind in ("ball", "pulley") else {}
        return {"kind": kind, "center": _rounded(element.points[0]), **radius}
    return {"kind": kind, "points": [_rounded(point) for point in element.points]}


def _rounded(numbers: tuple[float, ...]) -> list[float]:
    return [round(number, 1) for number in numbers]
