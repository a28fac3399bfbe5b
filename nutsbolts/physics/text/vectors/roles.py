"""What each stated vector is, and which of the laws' amounts a part wants."""

import re
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.vector_laws import Value
from nutsbolts.physics.text.sought import Sought
from nutsbolts.physics.text.vectors.arrows import Arrow, rows_of
from nutsbolts.physics.text.vectors.frames import of_frames

Givens = dict[str, Value]

_REACH = 200
_PLACE = re.compile(
    r"\b(?:position|located|location|coordinates?|point|(?:is|initially|acts|applied) at|from|to)\b"
)
_LEG = re.compile(
    r"\b(?:displace|through|walk|fl[iye]|dr[io]v|travel|sail|r[ua]n|hik|r[io]de|cycl|sw[ia]m|row|jog|crawl|go(?:es)?\b"
    r"|went|head|trek|ski|paddl|march|cover|leg\b|vector(?<!position vector)|mov(?:es?|ed) (?!from|to))"
)
_GOES_ON = re.compile(r"\b(?:then|and|next|finally|followed by|second|third|turns?)\b|, $")
_LIES = re.compile(r" (?:away|from|(?:due )?(?:north|south|east|west)(?:east|west)? of)\b")
_CHANGING = re.compile(r"accelerat|force|initial|stops|slows")
_COUNTED_FORCES = re.compile(r"\b(two|three|four) (?:\w+ ){0,2}forces", re.IGNORECASE)
_COUNTS = {"two": 2, "three": 3, "four": 4}
_STANDS = re.compile(r"\b(?:position|located|lies|stands|(?<!which )is)\b[^,]{0,12}$")
_IN_COMPONENTS = re.compile(r"[îĵ\u0302<,] ?(?!\d00)|[ijk]\b")
_STILL = re.compile(r"\b(?:from|at) rest|stationary", re.IGNORECASE)
_BALANCED = re.compile(
    r"equilibri|balanc|constant (?:velocity|speed)"
    r"|(?:remains?|stays?|keeps? \w+|held) (?:at rest|stationary|still)"
    r"|(?:not|n't) (?:move|accelerate)"
)
_JOINS = re.compile(
    r"\b(?:sticks?|stuck|coalesc|lock|entangl"
    r"|(?:perfectly|completely|totally) inelastic|embed|couple|jam|tackle)"
)
_SEVERAL = re.compile(
    r"\b(?:another|(?:second|other) (?!leg|force|displace|part|day|shot|stage|putt|vector)\w+"
    r"|apart|each other|collid|explo[ds]|wants)|\b[a-z]+ B\b|^Two (?!vectors|displace|legs)"
)
_AS_THE_CROW_FLIES = re.compile(
    r"straight-line|crow|displace|\bfrom (?:\w+ ){0,2}(?:start|origin|initial|home|camp|base|began|O\b|where)"
)
_PLAIN_TARGETS = "acceleration work power torque angular_momentum mass impulse angle_between centre_velocity"


def posed(plain: str, sought: Sought, found: Sequence[Arrow]) -> tuple[str, Givens]:
    """The name of the wanted amount, and the givens by theirs."""
    question = sought.wording
    facts = " ".join(span.of(plain) for span in sought.facts)
    kinds = {kind: [arrow for arrow in found if arrow.kind == kind] for kind in {a.kind for a in found}}
    velocities, masses = kinds.get("velocity", []), kinds.get("mass", [])
    if sought.name == "angle_between":
        if len(found) != 2 or not all(arrow.value.ndim for arrow in found):
            raise Unsolved("there aren't just two vectors")
        return sought.name, {"pair": rows_of(found)}
    if len(masses) > 1:
        return _of_several_bodies(facts, question, sought, masses, velocities)
    if sought.name in ("velocity", "speed", "resultant") and not sought.mode and len(velocities) > 1:
        return of_frames(plain, question, velocities)
    if (
        _SEVERAL.search(
            re.sub(r"\b(?:vector|force|point|displacement|leg|to|at|from|city|town|port) B\b", "", facts)
        )
        and "force" not in kinds
    ):
        raise Unsolved("the vectors are those of several bodies")
    givens = _of_one_body(plain, facts + question, sought, kinds)
    return _target(facts, question, sought, givens), givens


def _of_one_body(plain: str, text: str, sought: Sought, kinds: dict[str, list[Arrow]]) -> Givens:
    givens = {kind: kinds[kind][0].value for kind in ("mass",) if kind in kinds}
    lengths, velocities, times = (kinds.get(kind, []) for kind in ("length", "velocity", "time"))
    if "force" in kinds:
        givens["forces"] = rows_of(kinds["force"])
    if "impulse" in kinds:
        givens["impulse"] = rows_of(kinds["impulse"]).sum(axis=0)
    if accelerations := kinds.get("acceleration"):
        if len(accelerations) > 1:
            raise Unsolved("there is more than one acceleration")
        givens["acceleration" if accelerations[0].value.ndim else "acceleration_size"] = accelerations[
            0
        ].value
    is_trip = (
        len(velocities) > 1
        and "mass" not in kinds
        and sought.name in ("displacement", "distance", "velocity")
        and sought.mode != "change"
    )
    if is_trip:
        return _of_trip(lengths, velocities, times)
    if times:
        givens |= _duration(plain, text, times, len(lengths))
    if lengths:
        givens |= _places(plain, lengths)
        if "position" in givens and "from the origin to" in text:
            givens |= {"start": np.zeros(3), "end": givens["position"]}
    if len(velocities) > 2:
        raise Unsolved("there are too many velocities")
    if len(velocities) == 2:
        givens |= dict(zip(("initial_velocity", "final_velocity"), rows_of(velocities), strict=True))
    elif velocities and _STILL.search(text):
        is_first = _STILL.search(plain, 0, velocities[0].start)
        moving = rows_of(velocities)[0]
        givens |= {"initial_velocity": moving * (not is_first), "final_velocity": moving * bool(is_first)}
    elif velocities:
        givens |= dict.fromkeys(("velocity", "initial_velocity"), rows_of(velocities)[0])
        if not kinds.keys() & {"force", "acceleration"} and not _CHANGING.search(text):
            givens["steady_velocity"] = givens["velocity"]
    elif _STILL.search(text):
        givens["initial_velocity"] = np.zeros(3)
    return givens


def _of_trip(lengths: list[Arrow], velocities: list[Arrow], times: list[Arrow]) -> Givens:
    """Each leg is a velocity that is kept for a time."""
    if lengths or len(times) != len(velocities):
        raise Unsolved("the legs of the trip are unclear")
    durations = np.array([time.value for time in times])
    return {"legs": rows_of(velocities) * durations[:, None], "time": np.asarray(durations.sum())}


def _duration(plain: str, text: str, times: list[Arrow], legs: int) -> Givens:
    clocks = [time for time in times if time.symbol.startswith("t")]
    if len(clocks) == len(times) == 2:
        return {"time": times[1].value - times[0].value}
    is_total = len(times) == 1 and (legs < 2 or not re.search(r"\beach\b", text))
    if is_total or (len(times) == legs and not clocks):
        return {"time": np.asarray(sum(time.value for time in times))}
    raise Unsolved("the duration is unclear")


def _places(plain: str, lengths: list[Arrow]) -> Givens:
    """Positions, and the legs between them."""
    rows, starts = rows_of(lengths), [0, *(arrow.end for arrow in lengths)]
    is_place = np.array(
        [_is_place(plain, start, arrow) for start, arrow in zip(starts, lengths, strict=False)]
    )
    places, legs = rows[is_place], rows[~is_place]
    givens = {"legs": legs} if len(legs) else {}
    if len(places) == 1 and (is_place[0] or not len(legs)):
        return givens | {"start": places[0]} | ({} if len(legs) else {"position": places[0]})
    if len(places) == 2 and not len(legs):
        return {"start": places[0], "end": places[1]}
    if len(places):
        raise Unsolved("the positions are unclear")
    return givens


def _is_place(plain: str, start: int, arrow: Arrow) -> bool:
    lead = plain[start : arrow.start].rpartition(". ")[2][-_REACH:]
    place, leg = (max((match.end() for match in cue.finditer(lead)), default=0) for cue in (_PLACE, _LEG))
    if _IN_COMPONENTS.search(plain, arrow.start, arrow.end):
        return arrow.symbol.startswith("r") or place > leg
    if _LIES.match(plain, arrow.end) or lead.endswith(("to a point ", "to a position ")):
        raise Unsolved("a length gives a place, and not a move")
    if leg or (start and _GOES_ON.search(lead)):
        return False
    if not _STANDS.search(lead):
        raise Unsolved("a length is neither a move nor a place")
    return True


def _target(facts: str, question: str, sought: Sought, givens: Givens) -> str:
    name, mode = sought.name, sought.mode
    if mode in ("most", "least", "initial"):
        raise Unsolved("the vectors give no extreme or earlier value")
    counted = _COUNTED_FORCES.search(facts)
    unread = _COUNTS[counted[1].lower()] - len(givens.get("forces", ())) if counted else 0
    if name == "force" and "forces" in givens and not re.search(r"\b(?:net|resultant|total)\b", question):
        if unread > 1:
            raise Unsolved("more than one force is unknown")
        if _BALANCED.search(facts + question):
            givens |= {"acceleration": np.zeros(3), "mass": np.ones(())}
        return "other_force"
    if "forces" in givens and name != "mass" and ("acceleration" in givens or unread > 0):
        del givens["forces"]  # They may not be all.
    if name == "resultant":
        return "force" if "forces" in givens else "displacement"
    if name == "distance" and not (sought.aspect or _AS_THE_CROW_FLIES.search(question)):
        raise Unsolved("a distance along the path is no vector")
    if name in ("distance", "displacement", "position"):
        is_position = name == "position" or "origin" in question
        return "end" if "start" in givens and is_position else "displacement"
    if mode == "change" and name in ("velocity", "momentum", "kinetic_energy"):
        return {"velocity": "velocity_change", "momentum": "impulse"}.get(name, "kinetic_change")
    if name == "velocity" and mode == "average":
        return "average_velocity"
    if name in ("velocity", "speed") and not mode and "before" not in question:
        return (
            "final_velocity" if givens.keys() & {"time", "forces", "acceleration", "impulse"} else "velocity"
        )
    if (
        name in ("momentum", "kinetic_energy")
        and givens.keys() & {"forces", "acceleration"}
        and "time" in givens
    ):
        raise Unsolved("the moment is unclear")
    if "impulse" in givens and name in ("momentum", "kinetic_energy"):
        raise Unsolved("the moment is unclear")
    if name in ("force", "momentum", "kinetic_energy", *_PLAIN_TARGETS.split()):
        return name
    raise Unsolved("the vectors don't give what is asked")


def _of_several_bodies(
    facts: str, question: str, sought: Sought, masses: list[Arrow], velocities: list[Arrow]
) -> tuple[str, Givens]:
    is_common = sought.name in ("velocity", "speed") and _JOINS.search(facts + question)
    is_total = sought.name == "momentum" and re.search(r"total|system|combined", question)
    if len(masses) != len(velocities) or sought.mode not in ("", "initial" * bool(is_total)):
        raise Unsolved("not every body has a mass and a velocity")
    if not (is_common or is_total or sought.name == "centre_velocity"):
        raise Unsolved("the vectors don't give what is asked")
    return "momentum" if is_total else "centre_velocity", {
        "masses": rows_of(masses),
        "velocities": rows_of(velocities),
    }
