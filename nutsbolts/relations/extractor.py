"""The public way to learn a relation, and to find it in new documents."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, LabelledDocument
from nutsbolts.relations.memory import Memories, Memory, memorise
from nutsbolts.relations.pipeline import relation_pipeline
from nutsbolts.relations.storage import read_memory, write_memory
from nutsbolts.relations.supervision import stage_labels
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.prediction import Prediction


class RelationExtractor:
    """Made by `fit` or `load`. `model` is the joint model, with its `trust` and `weights`."""

    def __init__(self, relation: RelationType, memory: Memory, model: Model) -> None:
        self.relation, self.model, self._memory = relation, model, memory

    @classmethod
    def fit(
        cls,
        relation: RelationType,
        examples: Iterable[LabelledDocument],
        *,
        mode: str = "default",
        seed: int = 0,
    ) -> Self:
        """Learn from labelled and unlabelled examples. Some need mentions, labelled or supplied."""
        examples = list(examples)
        memories = memorise(relation, examples, seed)
        pipeline, labels = (
            relation_pipeline(relation, memories),
            [stage_labels(relation, e) for e in examples],
        )
        by_stage = {stage: [given.get(stage) for given in labels] for stage in pipeline.stages}
        model = pipeline.fit([example.document for example in examples], by_stage, mode=mode, seed=seed)
        return cls(relation, memories.whole, model)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read what `save` or `nutsbolts relations learn` wrote."""
        relation, memory = read_memory(Path(folder))
        return cls(relation, memory, relation_pipeline(relation, Memories(memory)).load_model(folder))

    def save(self, folder: str | Path) -> None:
        """Write JSON and safetensors files. They hold no code, but do hold the names that were learned."""
        write_memory(Path(folder), self.relation, self._memory)
        self.model.save(folder)

    @property
    def needs_supplied(self) -> bool:
        """Whether it was fitted with another tagger's mentions. If not, it ignores them."""
        return self._memory.supplied

    def predict(self, document: Document | str) -> Prediction:
        """The accepted values of the stages "mention", "pair" and "relation"."""
        return self.predict_all([document])[0]

    def predict_all(self, documents: Iterable[Document | str]) -> list[Prediction]:
        """As `predict` on each, but faster."""
        if isinstance(documents, str):
            raise TypeError("give a list of documents, not one text")
        given = [Document(each) if isinstance(each, str) else each for each in documents]
        if strange := [type(each).__name__ for each in given if not isinstance(each, Document)]:
            raise TypeError(f"give a Document or a str, not a {strange[0]}")
        if self.needs_supplied and any(document.supplied is None for document in given):
            raise ValueError(
                "the model was fitted with a tagger's mentions, and relies on them; "
                "supply them for these documents too, or fit a model without them"
            )
        if not self.needs_supplied and any(document.supplied for document in given):
            warnings.warn(
                "the supplied mentions are ignored, as the model was fitted without any", stacklevel=2
            )
        return self.model.predict_all(given)
