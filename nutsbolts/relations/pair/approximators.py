"""The proposer, judges and learner of pairs."""

from collections import defaultdict

from nutsbolts.relations.document import Mention, Pair
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

_FAR = 120  # characters


def same_sentence(reading: Reading, mention: Candidates[Mention]) -> dict[Pair, float]:
    return {
        pair: max(min(map(mention.support, meeting)) for meeting in meetings)
        for pair, meetings in reading.statements(mention).meetings.items()
    }


def supporting_cue(
    cue: str, reading: Reading, pairs: Candidates[Pair], mention: Candidates[Mention]
) -> list[bool | None]:
    found = reading.statements(mention).supporting
    return [True if cue in found.get(pair, ()) else None for pair in pairs]


def opposing_cue(
    cue: str, reading: Reading, pairs: Candidates[Pair], mention: Candidates[Mention]
) -> list[bool | None]:
    found = reading.statements(mention).opposing
    return [False if cue in found.get(pair, ()) else None for pair in pairs]


def far_apart(reading: Reading, pairs: Candidates[Pair], mention: Candidates[Mention]) -> list[bool | None]:
    gaps = {pair: meetings[0].gap for pair, meetings in reading.statements(mention).meetings.items()}
    return [False if pair in gaps and gaps[pair][1] - gaps[pair][0] > _FAR else None for pair in pairs]


def wording(reading: Reading, pairs: Candidates[Pair], mention: Candidates[Mention]) -> list[float | None]:
    return list(map(reading.statements(mention).wording.get, pairs))


def features(
    reading: Reading, pairs: Candidates[Pair], mention: Candidates[Mention]
) -> list[dict[str, float] | None]:
    said, passage = reading.statements(mention), reading.passage
    by_sentence = defaultdict(list)
    for pair in said.meetings:
        by_sentence[pair.start].append(pair)

    def row(pair: Pair) -> dict[str, float]:
        meeting = said.meetings[pair][0]
        between, wording = said.words(*meeting.gap), said.wording
        rivals = [p for p in by_sentence[pair.start] if p in wording and p != pair]
        return {
            "gap": len(between),
            "forward": meeting.subject.start < meeting.object.start,
            "subjects_between": between.count(f"<{meeting.subject.type}>"),
            "objects_between": between.count(f"<{meeting.object.type}>"),
            "commas_between": between.count(","),
            "sentence": passage.sentence_at(pair.start),
            "sentences_left": len(passage.sentences) - passage.sentence_at(pair.start),
            "length": pair.end - pair.start,
            "crowd": len(by_sentence[pair.start]),
            "for": len(said.supporting[pair]),
            "against": len(said.opposing[pair]),
            "other_subject": max((wording[p] for p in rivals if p.object == pair.object), default=0),
            "other_object": max((wording[p] for p in rivals if p.subject == pair.subject), default=0),
        }

    return [row(pair) if pair in said.meetings else None for pair in pairs]
