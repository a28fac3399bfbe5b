"""What a question means, in the variables of an arrangement's equations."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from nutsbolts.physics.arrangement.equations import Product, Solved, written
from nutsbolts.physics.arrangement.forces import Force
from nutsbolts.physics.arrangement.labels import likeness
from nutsbolts.physics.arrangement.laws import ARM, ROLES, SPRING_LETTERS, Laws
from nutsbolts.physics.arrangement.motion import Motion
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

WORKERS = {
    "work": ("applied",),
    "gravity_work": ("weight",),
    "normal_work": ("normal",),
    "energy_lost": ("friction",),
    "net_work": ("applied", "weight", "friction", "tension", "spring", "normal"),
}
"""The forces whose work each predicate measures."""
SIDES: dict[str, Callable[[Element], float]] = {
    "left": lambda rope: -rope.center[0],
    "right": lambda rope: rope.center[0],
    "upper": lambda rope: -rope.center[1],
    "lower": lambda rope: rope.center[1],
    "horizontal": lambda rope: -turn(rope.heading, 0, 180),
    "vertical": lambda rope: turn(rope.heading, 0, 180),
}
"""How well a rope suits each word that may single it out, in pixels or degrees."""
_ALIKE = 10
_SUPPORTS = "near_support", "far_support"


@dataclass(frozen=True)
class Answer:
    """A value in SI units, and a formula with a `{}` for each of the solved `parts`."""

    value: float
    formula: str
    parts: Sequence[Product]
    assumptions: tuple[str, ...] = ()


def answers(motion: Motion, state: Solved, asked: Statement, symbol: str) -> Iterator[Answer]:
    """One for each thing that the question may mean. Raises Unsolved if any is not determined."""
    laws, arrangement, predicate = motion.laws, motion.arrangement, asked.predicate
    subject = arrangement.depicting(asked.body)
    bodies = (
        [subject] if subject else [b for b in arrangement.bodies if b.kind in BODIES] or arrangement.bodies
    )
    if predicate in ("acceleration", "deceleration", "net_force"):
        for body in bodies:
            mass = [laws.mass(body)] * (predicate == "net_force")
            yield _size(state, *((*mass, laws.acceleration((body, way))) for way in "xy"))
    elif predicate in ("mass", "weight"):
        gravity = ["g"] * (predicate == "weight")
        yield from (_size(state, (laws.mass(b), *gravity)) for b in bodies if laws.mass(b) not in laws.known)
    elif predicate in SPRING_LETTERS:
        for spring in _named(arrangement.with_role("spring"), symbol):
            yield _size(state, (f"{SPRING_LETTERS[predicate]}[{spring.name}]",))
    elif predicate in ("static_coefficient", "kinetic_coefficient"):
        for force in laws.forces("resistance", asked.body):
            if force.normal and (normal := abs(_value(state, (force.normal.name,)))):
                parts = [(force.name,), (force.normal.name,)]
                yield Answer(abs(_value(state, parts[0])) / normal, "|{}| / {}", parts)
    elif predicate == "torque" and len(arrangement.levers) == 1:
        yield _size(state, ("τ",))
    elif predicate == "lever_arm" and laws.sought:
        yield _size(state, (ARM,))
    elif predicate in WORKERS:
        yield from (_work(motion, state, body, predicate, symbol) for body in bodies)
    else:
        yield from (_size(state, *((f.name,) for f in parts)) for parts in _forces(laws, asked, symbol))


def _forces(laws: Laws, asked: Statement, symbol: str) -> list[list[Force]]:
    """Each force that may be meant, as its parts at right angles."""
    arrangement, predicate = laws.arrangement, asked.predicate
    if predicate not in (*ROLES, *_SUPPORTS, "contact_force", "pivot_force"):
        return []
    if named := [f for f in arrangement.forces if symbol in f.symbols and f.name not in laws.known]:
        return [[force] for force in named]
    if predicate in ROLES:
        pulled = predicate == "applied_force"
        forces = laws.unknown_pulls(asked.body) if pulled else laws.forces(predicate, asked.body)
        held = arrangement.depicting(asked.body) if predicate == "tension" else None
        unknown = [
            f for f in forces if f.name not in laws.known or (f.on(held) and len(arrangement.bodies) > 1)
        ]
        return [[force] for force in _named(unknown, symbol)]
    if predicate == "contact_force":
        shared = [force for force in arrangement.with_role("normal") if len(force.pushes) == 2]
        own = [force for force in shared if force.on(arrangement.depicting(asked.body))]
        return [[force] for force in _named(own or shared, symbol)]
    if len(arrangement.levers) != 1:
        return []
    supports = [force for force, _ in arrangement.supports(next(iter(arrangement.levers)))]
    if predicate in _SUPPORTS:
        return [[supports[_SUPPORTS.index(predicate)]]] if len(supports) == 2 else []
    hinge = [force for force in arrangement.with_role("pivot") if force.source not in arrangement.bodies]
    return [hinge] if len(hinge) == 2 else [supports] if len(supports) == 1 else []


def _named(forces: list[Force], symbol: str) -> list[Force]:
    """Those that bear the question's symbol, or are on its side, or else all."""
    if side := SIDES.get(symbol):
        best = max((side(force.source) for force in forces), default=0)
        return [force for force in forces if side(force.source) > best - _ALIKE]
    return [force for force in forces if any(likeness(each, symbol) for each in force.symbols)] or forces


def _work(motion: Motion, state: Solved, body: Element, predicate: str, symbol: str) -> Answer:
    laws, drawing, arrangement = motion.laws, motion.drawing, motion.arrangement
    distance, name = drawing.stated("distance") or drawing.stated("displacement"), arrangement.name(body)
    lead, sense = motion.lead[0], motion.sense
    assumptions: tuple[str, ...] = ()
    if distance is None or lead != body or arrangement.levers or arrangement.with_role("spring"):
        raise Unsolved(f"it is not given how far {name} moves under steady forces")
    if not sense:
        push = state.value(laws.mass(body), laws.acceleration(motion.lead))
        if not push or drawing.facts & {"speed", "to_rest"} or motion.is_free(body):
            raise Unsolved(f"it is not given which way {name} moves")
        sense, assumptions = 1 if push > 0 else -1, (f"{name} moves the way that it accelerates",)
    forces = [force for force in arrangement.with_role(*WORKERS[predicate]) if force.on(body)]
    if predicate == "work":
        forces = _named(forces or [f for f in arrangement.with_role("tension") if f.on(body)], symbol)
    if not forces or (predicate == "work" and len(forces) > 1):
        raise Unsolved("it is not clear which force's work is meant")
    sense *= -1 if predicate == "energy_lost" else 1
    parts = {(f.name,): sense * part for f in forces if (part := laws.pulls[f].get(motion.lead))}
    total = sum(part * _value(state, force) for force, part in parts.items())
    formula = written({(f"{{{n}}}",): round(part, 12) for n, part in enumerate(parts.values())}, {})
    return Answer(total * distance + 0.0, f"({formula})·{distance:.4g}", [*parts], assumptions)


def _value(state: Solved, product: Product) -> float:
    if (value := state.value(*product)) is None:
        names = dict.fromkeys(name for equation in state.equations for name in equation.names)
        lacking = [n for n in names if n[0] in "mFμkx" and n not in product and state.value(n) is None]
        without = f" without {', '.join(lacking)}" if lacking else ""
        raise Unsolved(f"{'·'.join(product)} is not determined{without}")
    return value


def _size(state: Solved, *parts: Product) -> Answer:
    """The magnitude of a vector, from its parts at right angles."""
    shown = [part for part in parts if _value(state, part)] or parts[:1]
    formula = "|{}|" if len(shown) == 1 else "√(({})² + ({})²)"
    return Answer(math.hypot(*(_value(state, part) for part in shown)), formula, shown)
