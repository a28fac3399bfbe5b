"""What the sentences of a document say of its entities, by the cues and by the learned wording."""

from collections.abc import Mapping
from functools import cached_property

from nutsbolts.relations.declaration import OBJECT, SUBJECT, RelationType, cue_pattern
from nutsbolts.relations.document import Mention, Pair
from nutsbolts.relations.layout import Entity, Layout, Meeting
from nutsbolts.relations.linear import hashed
from nutsbolts.relations.memory import PAIR, Memory
from nutsbolts.relations.passage import Passage
from nutsbolts.relations.wording import entity_bag, pair_bag

_MEETINGS_READ = 3
_MARGIN = 300  # The characters that a cue sees before and after the two mentions.


class Statements(Layout):
    def __init__(
        self, declared: RelationType, passage: Passage, belief: Mapping[Mention, float], memory: Memory
    ) -> None:
        super().__init__(declared, passage, belief)
        self._memory = memory

    @cached_property
    def supporting(self) -> dict[Pair, list[str]]:
        """The names of the cues that speak for each pair."""
        return self._matching(self.declared.supports)

    @cached_property
    def opposing(self) -> dict[Pair, list[str]]:
        return self._matching(self.declared.opposes)

    @cached_property
    def wording(self) -> dict[Pair, float]:
        """How likely each pair is, by its words alone. Empty if there were no labels to learn that from."""
        if not (model := self._memory.models.get(PAIR)):
            return {}
        votes = model.probability(hashed([pair_bag(self, pair) for pair in self.meetings]))
        return dict(zip(self.meetings, votes.tolist(), strict=True))

    def casting(self, role: str) -> dict[Entity, float]:
        """How likely each entity of its type is to be the subject, or the object, of any relation."""
        if not (model := self._memory.models.get(role)):
            return {}
        own = [entity for entity in self.entities if entity.type == getattr(self.declared, role)]
        votes = model.probability(hashed([entity_bag(self, entity) for entity in own]))
        return dict(zip(own, votes.tolist(), strict=True))

    def _matching(self, cues: Mapping[str, str]) -> dict[Pair, list[str]]:
        patterns = {name: cue_pattern(cue) for name, cue in cues.items()}
        return {
            pair: [name for name, pattern in patterns.items() if any(map(pattern.search, sentences))]
            for pair, sentences in self._marked.items()
        }

    @cached_property
    def _marked(self) -> dict[Pair, list[str]]:
        """A pair's sentence with placeholders, for each of its closest meetings."""
        marked = {}
        for pair, meetings in self.meetings.items():
            read = meetings[:_MEETINGS_READ]
            turned = [Meeting(m.object, m.subject) for m in read if self.declared.symmetric]
            marked[pair] = [self._mark(pair, meeting) for meeting in read + turned]
        return marked

    def _mark(self, pair: Pair, meeting: Meeting) -> str:
        (first, one), (second, other) = sorted(zip(meeting, (SUBJECT, OBJECT), strict=True))
        text = self.passage.text
        before = text[max(pair.start, first.start - _MARGIN) : first.start]
        after = text[second.end : min(pair.end, second.end + _MARGIN)]
        return " ".join(f"{before}{one}{text[first.end : second.start]}{other}{after}".split())
