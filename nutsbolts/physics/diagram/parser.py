"""Parsing images with a fitted diagram model."""

from pathlib import Path

from nutsbolts.physics.diagram.figure import Pixels, load_figure
from nutsbolts.physics.diagram.networks import BUNDLED
from nutsbolts.physics.diagram.parse import Parse
from nutsbolts.physics.diagram.pipeline import PROFILES, diagram_pipeline
from nutsbolts.physics.diagram.screening import why_not_parse
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.storage import pipeline_name


class DiagramParser:
    """Parses diagrams, offline.

    `model` is a folder that `nutsbolts run` wrote, or a `Model` of a changed `diagram_pipeline()`. Without
    one, the bundled model of `profile` is used.
    """

    def __init__(self, model: str | Path | Model | None = None, *, profile: str | None = None) -> None:
        if not isinstance(model, Model):
            if model is not None and profile is None:
                profile = pipeline_name(Path(model)).removeprefix("diagram-")
                if profile not in PROFILES:
                    raise ValueError(
                        f"{model} is a model of the pipeline {profile!r}, not of the diagram parser"
                    )
            pipeline = diagram_pipeline(profile or "default")
            model = pipeline.load_model(model or BUNDLED / pipeline.name)
        self.model = model

    def parse(self, image: str | Path | Pixels) -> Parse:
        """Parse an image file, or RGB pixels. Raises ValueError, naming the cause, if it can't be read."""
        figure = load_figure(image)
        return Parse(figure, None if why_not_parse(figure) else self.model.predict(figure))
