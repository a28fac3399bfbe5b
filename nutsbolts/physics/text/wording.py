"""What a problem's own words rule out or settle, however likely the taggers find it.

The judges abstain on every other claim. The support of a claim that is ruled out goes to its heir.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Role
from nutsbolts.physics.text.directions import has_one_axis, runs_against_first
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities.mention import Mention, before
from nutsbolts.solver.pipeline.candidates import Candidates

_Subject = TypeVar("_Subject", Mention, Question)
_Claim = TypeVar("_Claim", Role, Ask)

_STATED = 0.9
"""The least support of a fact that is stated in so many words."""
_AFTER = 60  # characters in which the words after an amount are sought
_NEXT = 16  # characters from an `and its` to the measure that it names


@dataclass(frozen=True)
class _Rule(Generic[_Subject]):
    """Where it `holds`, the subject is none of the measures in `barred`, and likely one of the `heirs`."""

    barred: str
    heirs: str
    holds: Callable[[Passage, _Subject], object]


def _around(lead: str = "", tail: str = "", anywhere: str = "") -> Callable[[Passage, Mention], object]:
    """Whether an amount has these words just before it and just after it, and its text has the last."""
    leads, tails, texts = (re.compile(words, re.IGNORECASE) for words in (f"(?:{lead})$", tail, anywhere))
    return lambda passage, mention: (
        leads.search(before(passage.plain, mention.start))
        and tails.match(passage.plain, mention.end, mention.end + _AFTER)
        and texts.search(passage.plain)
    )


def _asking(words: str, anywhere: str = "") -> Callable[[Passage, Question], object]:
    """Whether a question starts with these words, and its text has the others."""
    own, texts = re.compile(words, re.IGNORECASE), re.compile(anywhere, re.IGNORECASE)
    return lambda passage, q: own.match(passage.plain, q.start, q.end) and texts.search(passage.plain)


_is_level = _around(
    tail=r" (?:horizontally|(?:along|across) (?:an?|the) (?:\w+,? )?(?:level|horizontal|flat))\b"
)
_OF = r" (?:of|is|was|=) "
_NATURAL_LENGTH = "(?:rest|natural|unstretched|relaxed) length"
_UP_THE_SLOPE = r"up (?:and parallel to |along )?the (?:slope|incline|ramp|hill|plane)"
_GOES_DOWN = r"\b(?:slides?|sliding|slid|moves?|moving|lowered|eased) down (?:an?|the)\b"
_PUSHED_UP = _around(tail=rf"(?: force)?(?: \w+){{0,2}} {_UP_THE_SLOPE}", anywhere=_GOES_DOWN)
_PUSHES_UP = _around(rf"(?:push|pull)\w* {_UP_THE_SLOPE} with (?:a force of )?", anywhere=_GOES_DOWN)
_HELD_BACK = rf"{_GOES_DOWN}(?:[^.]|\.\d){{0,80}} (?:while|under|against) .{{0,60}}{_UP_THE_SLOPE}"
_TALLY = r"(?:what|(?:find|calculate|determine|compute) (?:the|what)|what is the) "

_is_a_place = _around(r"\b(?:is|lies) ", tail=r" (?:east|west|north|south) of (?:an?|the|it)\b")

_ROLE_RULES: tuple[_Rule[Mention], ...] = (
    _Rule("cross_distance", "back_distance", lambda passage, _: has_one_axis(passage)),
    _Rule("cross_force", "resistance", lambda passage, _: has_one_axis(passage)),
    _Rule("speed", "reverse_speed", runs_against_first),
    _Rule("reverse_speed", "speed", lambda passage, speed: runs_against_first(passage, speed) is False),
    _Rule("reverse_speed", "speed", _around(tail=r",? in the same direction")),
    _Rule("rise drop height", "distance range", _is_level),
    _Rule(
        "drop",
        "rise",
        _around(tail=r" (?:above|higher than) (?:the (?:point|spot|level) where|where|its start)"),
    ),
    _Rule(
        "applied_force net_force", "resistance", _around(rf"(?:friction(?:al)? force|force of friction){_OF}")
    ),
    _Rule("applied_force resistance", "tension", lambda *place: _PUSHED_UP(*place) or _PUSHES_UP(*place)),
    _Rule("second_force", "cross_force", _around(tail=r" in the \+?y[ -]dir", anywhere=r"\bx[ -]dir")),
    _Rule("angular_acceleration", "angular_deceleration", _around(r"\b(?:slows|reduces)\b[^.,]* at [a-z ]*")),
    _Rule("stretch", "length", _around(_NATURAL_LENGTH + _OF)),
    _Rule("load_mass", OTHER, _around(tail=r" each\b")),
    _Rule("distance back_distance cross_distance displacement", OTHER, _is_a_place),
    _Rule("radius diameter", OTHER, _around(rf"circumference{_OF}")),
    _Rule(
        "stretch amplitude",
        OTHER,
        _around(
            r"(?:(?:compress|stretch|extend)\w* (?:it )?to (?:a length of )?|length (?:is|becomes) )",
            anywhere=_NATURAL_LENGTH,
        ),
    ),
    _Rule(
        "swing_angle", OTHER, _around(tail=r" (?:with respect to|with|to|from|above|below) the horizontal")
    ),
    _Rule("heading", OTHER, _around(tail=r" (?:with respect to|with|to|from) the vertical")),
)
_ASK_RULES: tuple[_Rule[Question], ...] = (
    _Rule(
        "displacement",
        "total_distance distance",
        _asking(r"(?!.*(?:displacement|\bfrom\b))(?:.*\btotal distance|what distance (?:does|did|has))"),
    ),
    _Rule(
        "displacement distance",
        "total_distance",
        _asking(r"(?!.*displacement).*\bdistance (?:travel|cover)", r"\bturns (?:a?round|back)"),
    ),
    _Rule("time", OTHER, _asking(r"how much (?:additional|extra|more|less) time|how much (?:longer|sooner)")),
    _Rule(
        "kinetic_energy rotational_energy",
        "kinetic_change",
        _asking(r"how much does .*kinetic energy (?:increase|decrease|change)"),
    ),
    _Rule("work", "net_work", _asking(r".{0,20}\bnet work\b")),
    _Rule(
        " ".join(name for name, measure in MEASURES.items() if measure.unit),
        OTHER,
        _asking(rf"{_TALLY}(?:percent(?:age)?|fraction|ratio) of\b"),
    ),
)

_ON_A_WALL = (
    r"^(?!.*\b(?:ladder|spring|leans?|leaning)\b)(?=.*\bfriction).*\b(?:"
    r"(?:held|holds?|press|push|stand|pin)\w* (?:\S+ ){0,5}against (?:\w+ ){1,3}wall"
    r"|(?:inside|interior|inner wall) of (?:\S+ ){1,4}(?:cylinder|drum))"
)
_LEVEL_START = (
    r"^(?=.*\b(?:released|let go)\b)(?=.*\b(?:swing|pendulum|lowest|bottom|vertical\b)).*\b(?:"
    r"(?:string|rope|cord|rod|stick|bar) (?:is )?(?:held |taut and )?horizontal\b"
    r"|(?:in|from) (?:an?|the) horizontal position)"
)
_BOTH_WAYS_ROUND = r"^(?=.*(?<!-)\bclockwise\b).*\b(?:counter|anti)-?clockwise"
_STATING = {
    "near:moon": r"\bon the (?:surface of the )?moon\b",
    "near:mars": r"\bon (?:the surface of )?mars\b",
    "near:space": r"\bfar from (?:any|all) (?:\w+ )?(?:celestial|planet|star|bod)",
    "rolls": r"\broll(?:s|ing|ed)? (?:\S+ ){0,6}without (?:slipping|sliding)",
    "downhill": _HELD_BACK,
    "lifted": r"\b(?:take|lift)-?off acceleration|\bblasts? off",
    "elastic": r"(?<!not )\belastic collision|\bcollides? elastically",
    "at_top": r"\bhow long\b[^.?]{0,50} reach\w* its (?:highest point|maximum height|peak)\?",
    "against_wall": _ON_A_WALL,
    "from_horizontal": _LEVEL_START,
    "counter_rotates": _BOTH_WAYS_ROUND,
}
_LIGHT_ROD = r"\b(?:light|massless|weightless),? (?:\w+ )?(?:rod|bar)\b|\b(?:rod|bar) of negligible mass"
_DENYING = {
    "rolls": r"\bwith slipping",
    "equal_masses": r"\b(?:twice|times) (?:as massive|more massive|as heavy|the mass)",
    "uphill": _HELD_BACK,
    "shape:rod": _LIGHT_ROD,
    "shape:rod_about_end": _LIGHT_ROD,
}
_BOTH_WORLDS = re.compile(r"\bearth\b", re.IGNORECASE)
_SECOND_QUESTION = re.compile(r",? and (?:its|their|his|her|the|what|how)\b", re.IGNORECASE)


def other_roles(passage: Passage, quantity: Iterable[Mention]) -> list[Role] | None:
    """The first heir of each rule that holds, since the taggers may have overlooked it."""
    found = [
        Role(mention, rule.heirs.split()[0])
        for mention in quantity
        for rule in _ROLE_RULES
        if _has_dimension(mention, rule.barred.split()[0]) and rule.holds(passage, mention)
    ]
    return found or None


def stated_facts(passage: Passage) -> list[Implied] | None:
    """Those that are stated in so many words, since the taggers may have overlooked them."""
    claims = (Implied(part.letter, fact) for part in passage.parts for fact in _STATING)
    return [claim for claim in claims if _is_stated(passage, claim)] or None


def judge_roles(passage: Passage, roles: Candidates[Role]) -> list[float | None]:
    return _votes(roles, {role: _heirs(_ROLE_RULES, passage, role.mention, role) for role in roles})


def judge_asks(passage: Passage, asks: Candidates[Ask]) -> list[float | None]:
    """Of two things that a question asks for, the first is answered."""
    heirs = {ask: _heirs(_ASK_RULES, passage, ask.question, ask) for ask in asks}
    for question in passage.questions:
        if first := first_of_two(passage, question):
            named = [ask for ask in asks if ask.question == question and not ask.relative]
            if any(ask.measure in first[0] for ask in named):
                heirs |= {ask: sorted(first[0]) for ask in named if ask.measure in first[1] - first[0]}
    return _votes(asks, heirs)


def judge_facts(passage: Passage, facts: Candidates[Implied]) -> list[float | None]:
    return [
        0.0 if _is_denied(passage, f) else max(_STATED, facts.support(f)) if _is_stated(passage, f) else None
        for f in facts
    ]


def first_of_two(passage: Passage, question: Question) -> tuple[set[str], set[str]] | None:
    """If it asks for one thing and another, the measures that are named before the `and`, and just after."""
    if not (joint := _SECOND_QUESTION.search(passage.plain, question.start, question.end)):
        return None
    named = [cue for cue in passage.cues if cue.name in MEASURES]
    first = {cue.name for cue in named if question.start <= cue.start < joint.start()}
    second = {
        cue.name for cue in named if joint.start() <= cue.start < min(joint.end() + _NEXT, question.end)
    }
    amounts = any(question.start <= m.start < question.end for m in passage.mentions)
    return (first, second) if first and second - first and not amounts else None


def _heirs(
    rules: Iterable[_Rule[_Subject]], passage: Passage, subject: _Subject, claim: Role | Ask
) -> list[str]:
    barring = (rule for rule in rules if not claim.relative and claim.measure in rule.barred.split())
    return next((rule.heirs.split() for rule in barring if rule.holds(passage, subject)), [])


def _votes(claims: Candidates[_Claim], heirs: Mapping[_Claim, Sequence[str]]) -> list[float | None]:
    votes: dict[_Claim, float] = {}
    for claim, measures in heirs.items():
        if measures:
            votes[claim] = 0.0
            if heir := _heir(claim, claims, heirs):
                votes[heir] = min(1.0, votes.get(heir, claims.support(heir)) + claims.support(claim))
    return [votes.get(claim) for claim in claims]


def _heir(claim: _Claim, claims: Candidates[_Claim], heirs: Mapping[_Claim, Sequence[str]]) -> _Claim | None:
    rivals = (replace(claim, measure=measure) for measure in (*heirs[claim], OTHER))
    standing = [rival for rival in rivals if rival in claims and not heirs[rival]]
    named = [rival for rival in standing if rival.measure != OTHER]
    return max(named or standing, key=claims.support, default=None)


def _is_denied(passage: Passage, claim: Implied) -> bool:
    """Nothing is at right angles on one axis, and nothing is lifted if its every length is level."""
    if claim.fact in ("lifted", "lowered"):
        lengths = [mention for mention in passage.mentions if _has_dimension(mention, "distance")]
        return bool(lengths) and all(_is_level(passage, mention) for mention in lengths)
    if claim.fact == "perpendicular":
        return has_one_axis(passage)
    return _says(passage, claim, _DENYING)


def _is_stated(passage: Passage, claim: Implied) -> bool:
    """A part that names two worlds is left to the taggers, as is a peak that later parts would inherit."""
    part = passage.part(claim.part)
    is_open = claim.fact.startswith("near:") and _BOTH_WORLDS.search(passage.plain, part.start, part.end)
    is_passed_on = claim.fact == "at_top" and part != passage.parts[-1]
    return not (is_open or is_passed_on) and _says(passage, claim, _STATING)


def _says(passage: Passage, claim: Implied, words: Mapping[str, str]) -> bool:
    part = passage.part(claim.part)
    own = passage.plain[part.start : part.end]
    return claim.fact in words and bool(re.search(words[claim.fact], own, re.IGNORECASE))


def _has_dimension(mention: Mention, measure: str) -> bool:
    amount = mention.amount
    return isinstance(amount, Quantity) and dimension(amount.unit) == dimension(MEASURES[measure].unit)
