"""The formulas in a text that give an amount in terms of time or position."""

import re
from typing import NamedTuple

from nutsbolts.physics.text.formulas import AXES, Formula, read_formula, symbols_in
from nutsbolts.physics.text.quantities.mention import before

LETTERS = {
    **dict.fromkeys("xyzsrhd", "position"), **dict.fromkeys("θφ", "angle"),
    **dict.fromkeys("Ll", "angular_momentum"),
    **dict.fromkeys("UV", "potential_energy"), **dict.fromkeys("Ff", "force"), "v": "velocity",
    "a": "acceleration", "ω": "angular_velocity", "α": "angular_acceleration", "p": "momentum", "P": "power",
    "τ": "torque", "μ": "friction", "W": "work", "K": "kinetic_energy", "t": "time",
}  # fmt: skip
"""What each letter usually stands for."""

NOUNS = {
    "angular_velocity": "angular (?:velocity|speed)", "angular_acceleration": "angular acceleration",
    "angular_momentum": "angular momentum", "angle": "angular (?:position|displacement)|angle",
    "kinetic_energy": "kinetic energy", "potential_energy": "potential(?: energy)?",
    "mechanical_energy": "(?:mechanical|total) energy", "position": "position|displacement|height|coordinate",
    "velocity": "velocity|speed", "acceleration": "acceleration", "force": "force|thrust",
    "momentum": "momentum", "torque": "torque", "power": "power", "work": "work",
}  # fmt: skip
NOUN = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{noun})" for name, noun in NOUNS.items()) + r")\b", re.I)

_MAX_CANDIDATES = 60
_CANDIDATE = re.compile(
    r"(?<![\w/^·+-])(?<![-+] )(?P<letter>[^\W\d_])(?:_(?P<index>\w{1,5}))? ?(?:\((?P<of>[txyr])\))? = "
    r"|\b(?:is|by|of|as|to|magnitude|force|velocity|acceleration) (?=[-(\[]{0,2}\d|\([tx])"
)
_INDEX_AXES = {"x": 0, "y": 1, "z": 2}


class Definition(NamedTuple):
    """`axis` is that of a component, such as `v_y`. `letter` is empty if only a noun names the function."""

    start: int
    end: int
    name: str
    letter: str
    axis: int | None
    variable: str
    formula: Formula


def definitions_in(plain: str) -> list[Definition]:
    """In the order of the text. One that is cut short by something unreadable is left out.

    >>> [(found.name, found.variable) for found in definitions_in("A force of (3x + 2) N acts at t = 0.")]
    [('force', 'x')]
    """
    found: list[Definition] = []
    for candidate in list(_CANDIDATE.finditer(plain))[:_MAX_CANDIDATES]:
        is_free = not found or candidate.start() >= found[-1].end
        if is_free and (definition := _definition(plain, candidate)):
            found.append(definition)
    return found


def _definition(plain: str, candidate: re.Match[str]) -> Definition | None:
    if not (written := read_formula(plain, candidate.end(), units=True)):
        return None
    letter, names = candidate["letter"] or "", symbols_in(written.formula) - set(AXES)
    variable = candidate["of"] or next((name for name in "txyr" if name in names), "")
    if (
        variable not in names
        or variable == letter
        or (variable in "yr" and not candidate["of"] and letter not in "FU")
    ):
        return None
    nouns = list(NOUN.finditer(before(plain, candidate.end(), 160).rpartition(". ")[2]))
    name = LETTERS.get(letter) if letter else nouns[0].lastgroup if nouns else None
    if letter == "V" and nouns and nouns[-1].lastgroup == "velocity":
        name = "velocity"
    if (
        not name
        or name == "time"
        or re.match(r" ?(?:[-+=^√\d]|\((?![A-Za-z]{2}|\w\)))|[^\s.,;:?)]", plain[written.end :])
    ):
        return None
    axis = _INDEX_AXES.get(candidate["index"] or (letter if name == "position" else ""))
    start = candidate.start() if letter else candidate.end()
    return Definition(start, written.end, name, letter, axis, variable, written.formula)
