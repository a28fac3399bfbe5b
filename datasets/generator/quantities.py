"""What labels say, and the sentences that say the same in the word problem."""

from typing import NamedTuple

from nutsbolts.datasets.generator.plane import along, unit
from nutsbolts.datasets.generator.sketch import Note, Part, Sketch, Spot

_BOTH = 0.25  # of labels with a number, those that also have a symbol
_LEGEND = 0.3  # of those, the ones whose number stands apart
_BRACKETED = 0.15  # of vectors with both, those with the value in brackets
_UNKNOWN = 0.025


class Role(NamedTuple):
    """A use of a quantity. One with no unit is only ever a symbol; `vector` is an arrow's predicate."""

    noun: str
    symbols: str
    unit: str = ""
    most: float = 0
    vector: str = ""


ROLES = {
    "mass": Role("mass", "m m m M M m_1 m_2 m_A M_1 2m 2M 3m", "kg", 40),
    "name": Role("name", "A B C 1 2 P Q"),
    "point": Role("point", "A B C O O P P Q S CM CG D"),
    "length": Role("length", "L L d l x a b h H r D y 2L L/2 Δx x_0 d_1 r_1", "m", 12),
    "height": Role("height", "h h H y y_1 h_1 d Δy 2R", "m", 20),
    "radius": Role("radius", "R R r r_1 a", "cm", 50),
    "angle": Role("angle", "θ θ θ θ θ α β φ θ_1 θ_2 θ_0", "°"),
    "stiffness": Role("spring constant", "k k k K k_1 k_2 2k", "N/m", 900),
    "applied": Role("force", "F F F F F_1 F_2 F_3 P F_A F_B F_app F_net F_ext F_0", "N", 200, "force"),
    "x part": Role("component", "F_x F_x T_x F_1x F~cos~θ T~cos~θ", vector="force"),
    "y part": Role("component", "F_y F_y T_y F_1y F~sin~θ T~sin~θ", vector="force"),
    "weight along": Role("component", "w_x F_gx mg~sin~θ mg~sin~θ", vector="force"),
    "weight across": Role("component", "w_y F_gy mg~cos~θ mg~cos~θ", vector="force"),
    "weight": Role("weight", "w w mg mg W F_g Mg m_1g m_2g w_1 F_G", vector="force"),
    "normal": Role("normal force", "N N N F_N n R N_1 N_2 F_n", vector="force"),
    "friction": Role("friction", "f f f_k f_s F_f F_fr μN f_1", "N", 40, "force"),
    "tension": Role("tension", "T T T T_1 T_2 T_3 F_T T_A", vector="force"),
    "velocity": Role("speed", "v v v_0 v_1 v_2 v_i v_f u V v_A v_CM", "m/s", 30, "velocity"),
    "acceleration": Role("acceleration", "a a a a_1 a_2 a_x a_c", "m/s^2", 9, "acceleration"),
    "displacement": Role("displacement", "d d s Δx Δr r", "m", 30, "displacement"),
    "momentum": Role("momentum", "p p_1 p_2 p_i p_f", "kg·m/s", 60, "momentum"),
}


def label(sketch: Sketch, part: Part, role: str, spots: list[Spot], amount: float | None = None) -> Note:
    """Give a part a symbol, a value or both. Without `amount`, the number is made up."""
    dice, kind = sketch.dice, ROLES[role]
    symbol = _fresh_symbol(sketch, kind)
    note = Note(symbol, spots, part, [("symbol", symbol)], vector=bool(kind.vector) and sketch.style.accents)
    sketch.notes.append(note)
    simple = symbol[0].isalpha() and not {" ", "/"} & set(symbol)
    note.vector &= simple and symbol[0] not in "mMΔμ"
    if not kind.unit:
        return note
    value = _value(sketch, kind, amount)
    given = f"{symbol} = {value}"
    if dice.chance(_UNKNOWN) and simple:
        note.text = f"{symbol} = ?"
        return note
    if dice.chance(max(sketch.style.numeric, 0.45 * (role == "angle"))):
        both = f"{symbol} = {value}", [("symbol", symbol), ("value", value)]
        if not (simple and dice.chance(_BOTH)):
            note.text, note.says, note.vector = value, [("value", value)], False
            given = value
        elif dice.chance(_LEGEND):
            sketch.legend.append(Note(both[0], [], part, both[1]))
        else:
            note.text, note.says = both
            if kind.vector and dice.chance(_BRACKETED):
                note.text = dice.pick(f"{symbol} ({value})", f"{symbol} = ({value})i")
    if simple or note.text == value:
        sketch.givens.append(_sentence(part, kind, given))
    return note


def beside(sketch: Sketch, start: complex, end: complex, gap: float, *shares: float) -> list[Spot]:
    """Spots on either side of a segment, at each share of its length in turn."""
    side = 1j * unit(end - start)
    side *= 1 if (side.imag + 0.3 * side.real > 0) == sketch.dice.chance(0.75) else -1
    return [Spot(along(start, end, share) + gap * way, way) for share in shares for way in (side, -side)]


def around(sketch: Sketch, part: Part, gap: float = 0.0) -> list[Spot]:
    """Spots just outside a body or point, the four sides before the corners."""
    ways = sketch.dice.shuffled([1j, 1j, 1, -1, -1j]) + sketch.dice.shuffled(
        [1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]
    )
    return [Spot(part.edge(way) + gap * way, way) for way in map(unit, ways)]


def _fresh_symbol(sketch: Sketch, role: Role) -> str:
    symbols = [symbol.replace("~", " ") for symbol in role.symbols.split()]
    spare = f"{symbols[0][0]}_{len(sketch.symbols)}"
    symbol = sketch.dice.pick(*[symbol for symbol in symbols if symbol not in sketch.symbols] or [spare])
    sketch.symbols.add(symbol)
    return symbol


def _sentence(part: Part, role: Role, given: str) -> str:
    if part.kind in ("arrow", "angle", "dimension"):
        return f"The figure marks {_a(role.noun)} of {given}."
    return f"{_a(part.name or part.kind).capitalize()} has {_a(role.noun)} of {given}."


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def _value(sketch: Sketch, role: Role, amount: float | None) -> str:
    dice = sketch.dice
    if role.unit == "°":
        return f"{amount:.0f}°" if dice.chance(0.92) else f"{amount:.0f}.0°"
    if amount is None:
        amount = max(1, role.most * dice.between(0.2, 1) ** 2)
        amount = dice.pick(round(amount), round(amount, 1), 5 * round(amount / 5) or 2)
        return f"{amount:.{dice.pick(0, 1, 1, 2) if amount < 10 else dice.pick(0, 0, 1)}f} {role.unit}"
    return f"{amount:.1f} {role.unit}"
