"""A prediction of the diagram pipeline, as a scene in the image's own pixels."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PIL import Image

from nutsbolts.physics.describe import describe
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.screening import why_no_diagram, why_not_parse
from nutsbolts.physics.graphs.graph import Graph
from nutsbolts.physics.graphs.tracing import read_graph
from nutsbolts.physics.overlay import overlay
from nutsbolts.physics.scene import Scene
from nutsbolts.physics.scene_file import content_checksum, element_ids, scene_document, write_scene, written
from nutsbolts.solver.pipeline.prediction import Explanation, Prediction


class Parse:
    """What was found in one image.

    `status` is "ok", or "no_diagram" with a `reason`, and then `scene` is empty. `confidence` gives the
    probability that each of the scene's elements, texts, labels and literals is right.
    """

    def __init__(self, figure: Figure, prediction: Prediction | None) -> None:
        self._image, self._prediction = figure.original, prediction
        self._origins: dict[Hashable, tuple[str, Hashable]] = {}
        self.confidence: dict[object, float] = {}
        self.scene = Scene(size=(figure.original.shape[1], figure.original.shape[0]))
        self.reason = why_not_parse(figure) or (why_no_diagram(figure, prediction) if prediction else None)
        self.status = "no_diagram" if self.reason else "ok"
        if prediction is None or self.reason:
            return

        def accepted(stage: str) -> tuple[Any, ...]:
            found, sure = (
                {value.scaled(1 / figure.scale): value for value in prediction[stage]},
                prediction.candidates(stage),
            )
            self._origins |= {shown: (stage, value) for shown, value in found.items()}
            self.confidence |= {shown: sure[value] for shown, value in found.items()}
            return tuple(found)

        elements = accepted("object") + accepted("high_level")
        self.scene = Scene(
            self.scene.size, elements, *map(accepted, ("text", "label", "literal", "line", "corner"))
        )

    @property
    def literals(self) -> dict[str, float]:
        """Each literal as a scene file spells it, with its confidence."""
        ids = element_ids(self.scene)
        return {written(literal, ids): self.confidence[literal] for literal in self.scene.literals}

    @cached_property
    def graph(self) -> Graph | None:
        """The curve that the image plots, if it has one, and numbered axes with units."""
        return read_graph(Figure(self._image), list(self._prediction["text"])) if self._prediction else None

    def explain(self, found: Hashable) -> Explanation:
        """What spoke for and against a member of the scene, or a key of `literals`."""
        spelt = dict(zip(self.literals, self.scene.literals, strict=True))
        shown = spelt.get(found, found) if isinstance(found, str) else found
        if self._prediction is None or shown not in self._origins:
            raise ValueError(f"{found!r} is not in this parse")
        stage, value = self._origins[shown]
        explanation, names = self._prediction.explain(value, stage), self._names()
        reasons = (
            replace(r, others=tuple(names.get(o, _rejected(o)) for o in r.others))
            for r in explanation.reasons
        )
        return replace(explanation, value=names[value], reasons=tuple(reasons))

    def describe(self) -> str:
        """The scene in sentences, as alt text."""
        return describe(self.scene)

    def overlay(self) -> Image.Image:
        """The scene drawn over the image."""
        return overlay(self._image, self.scene)

    def save(self, path: str | Path, image: str | Path | None = None) -> None:
        """Write a scene file. `image` is the file that was parsed."""
        origin = {"image": Path(image).name, "origin": {"file": str(Path(image).resolve())}} if image else {}
        header = {
            "producer": f"nutsbolts {version('nutsbolts')}",
            "status": self.status,
            "reason": self.reason,
        }
        checksum = content_checksum(scene_document(self.scene, self.confidence))
        write_scene(Path(path), self.scene, self.confidence, **origin, **header, checksum=checksum)

    def _names(self) -> dict[Hashable, str]:
        """Short names for the accepted candidates."""
        scene, ids = self.scene, element_ids(self.scene)
        names: dict[Hashable, str] = {low: low.kind for low in (*(scene.lines or ()), *(scene.corners or ()))}
        names.update(ids.items())
        names |= {text: text.text for text in scene.texts}
        names |= {label: f"{label.text.text} on {ids[label.element]}" for label in scene.labels}
        names |= {literal: written(literal, ids) for literal in scene.literals}
        return {self._origins[shown][1]: name for shown, name in names.items()}


def _rejected(candidate: object) -> str:
    what = getattr(candidate, "kind", None) or getattr(
        candidate, "predicate", type(candidate).__name__.lower()
    )
    return f"rejected {what}"
