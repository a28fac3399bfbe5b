"""A document as one memory reads it: the work that several approximators share, done once."""

from functools import cached_property

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, Mention
from nutsbolts.relations.linear import hashed
from nutsbolts.relations.memory import Memory, tagger_name
from nutsbolts.relations.mention.abbreviations import Definition, definitions
from nutsbolts.relations.mention.tagger import likely_spans, word_bags
from nutsbolts.relations.pair.statements import Statements
from nutsbolts.relations.passage import Passage
from nutsbolts.solver.pipeline.candidates import Candidates
from nutsbolts.solver.psl.compiled import Floats


class Reading:
    """What every approximator takes. It holds no label of its document."""

    def __init__(self, declared: RelationType, document: Document, memory: Memory) -> None:
        self.declared, self.document, self.memory, self.text = declared, document, memory, document.text
        self._statements: Statements | None = None
        self._links: dict[tuple[str, str], tuple[str, float]] = {}

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.text)

    @cached_property
    def definitions(self) -> list[Definition]:
        return list(definitions(self.text))

    @cached_property
    def supplied(self) -> dict[Mention, float] | None:
        if self.document.supplied is None or not self.memory.supplied:
            return None
        return {m: 1.0 for m in self.document.supplied if m.type in self.declared.entity_types}

    @cached_property
    def listed(self) -> dict[Mention, float]:
        """The names that the lexicon has."""
        lexicon = self.memory.lexicon
        found = ((start, end, lexicon.entries[key]) for start, end, key in lexicon.matches(self.passage))
        return {Mention(start, end, e.type, e.concept): e.reliability for start, end, e in found}

    @cached_property
    def word_probabilities(self) -> dict[str, Floats]:
        """By entity type, how likely each word is to be in a name."""
        words = hashed(word_bags(self.passage))
        models = {type_: self.memory.models.get(tagger_name(type_)) for type_ in self.declared.entity_types}
        return {type_: model.probability(words) for type_, model in models.items() if model}

    @cached_property
    def tagged(self) -> dict[Mention, float]:
        """The names that the tagger finds."""
        return {
            self.linked(start, end, type_): vote
            for type_, probability in self.word_probabilities.items()
            for start, end, vote in likely_spans(self.passage, probability)
        }

    def name(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def link(self, name: str, type_: str) -> tuple[str, float]:
        """As `Lexicon.link`."""
        if (name, type_) not in self._links:
            self._links[name, type_] = self.memory.lexicon.link(name, type_)
        return self._links[name, type_]

    def linked(self, start: int, end: int, type_: str) -> Mention:
        """A span with its concept: the supplied one if there is one, else that of the likest known name."""
        name = self.text[start:end]
        concept = self._supplied_concepts.get((name.casefold(), type_)) or self.link(name, type_)[0]
        return Mention(start, end, type_, concept)

    def statements(self, mentions: Candidates[Mention]) -> Statements:
        """What the sentences say of these candidates."""
        belief = {mention: mentions.support(mention) for mention in mentions}
        if self._statements is None or self._statements.belief != belief:
            self._statements = Statements(self.declared, self.passage, belief, self.memory)
        return self._statements

    @cached_property
    def _supplied_concepts(self) -> dict[tuple[str, str], str]:
        return {(self.name(m).casefold(), m.type): m.concept for m in self.supplied or ()}
