"""The laws that join vectors in a plane or in space."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.mechanics.solution import Step, Unsolved

Value = NDArray[np.float64]
"""A scalar, a vector of three components, or a row for each of several."""

_AXES = "î", "ĵ", "k\u0302"
_ROUNDING = 12
NOTATION = {
    "legs": ("d", "m"), "displacement": ("Δr", "m"), "position": ("r", "m"), "start": ("r_0", "m"),
    "end": ("r", "m"), "time": ("t", "s"), "mass": ("m", "kg"), "masses": ("m", "kg"), "forces": ("F", "N"),
    "force": ("F_net", "N"), "other_force": ("F", "N"), "acceleration": ("a", "m/s^2"),
    "acceleration_size": ("|a|", "m/s^2"), "velocity": ("v", "m/s"), "initial_velocity": ("v_0", "m/s"),
    "final_velocity": ("v", "m/s"), "velocity_change": ("Δv", "m/s"), "average_velocity": ("v_avg", "m/s"),
    "steady_velocity": ("v", "m/s"), "velocities": ("v", "m/s"), "velocity_sum": ("v", "m/s"),
    "own_velocity": ("v_own", "m/s"),
    "medium_velocity": ("v_w", "m/s"), "ground_velocity": ("v_g", "m/s"), "observed": ("v_A", "m/s"),
    "observer": ("v_B", "m/s"), "relative_velocity": ("v_AB", "m/s"), "centre_velocity": ("v_cm", "m/s"),
    "momentum": ("p", "kg*m/s"), "impulse": ("J", "kg*m/s"), "work": ("W", "J"), "power": ("P", "W"),
    "kinetic_energy": ("K", "J"), "kinetic_change": ("ΔK", "J"), "torque": ("τ", "N*m"),
    "angular_momentum": ("L", "kg*m^2/s"), "pair": ("A, B", ""), "angle_between": ("θ", "degree"),
}  # fmt: skip
"""The symbol of each amount, and the unit that it is shown in."""


class Law(NamedTuple):
    target: str
    sources: str
    title: str
    equation: str
    rule: Callable[..., Any]


def _total(rows: Value) -> Value:
    return np.asarray(rows.sum(axis=0))


def _angle(pair: Value) -> float:
    return math.atan2(np.linalg.norm(np.cross(*pair)), pair[0] @ pair[1])


_SECOND_LAW = "Newton's second law"
_STEADY = "Constant acceleration"
_FRAMES = "Relative velocity"
_LAWS = (
    Law("displacement", "legs", "Displacements add", "Δr = Σd", _total),
    Law("displacement", "end start", "Displacement", "Δr = r - r_0", np.subtract),
    Law(
        "displacement",
        "initial_velocity final_velocity time",
        _STEADY,
        "Δr = (v_0 + v)·t/2",
        lambda u, v, t: (u + v) * t / 2,
    ),
    Law("displacement", "steady_velocity time", "Constant velocity", "Δr = v·t", np.multiply),
    Law("end", "start displacement", "Displacement", "r = r_0 + Δr", np.add),
    Law("average_velocity", "displacement time", "Average velocity", "v_avg = Δr/t", np.divide),
    Law("force", "forces", "Forces add", "F_net = ΣF", _total),
    Law("force", "mass acceleration", _SECOND_LAW, "F_net = m·a", np.multiply),
    Law(
        "other_force",
        "mass acceleration forces",
        _SECOND_LAW,
        "F = m·a - ΣF",
        lambda m, a, f: m * a - _total(f),
    ),
    Law("acceleration", "velocity_change time", "Acceleration", "a = Δv/t", np.divide),
    Law("acceleration", "force mass", _SECOND_LAW, "a = F_net/m", np.divide),
    Law("acceleration_size", "acceleration", "The size of a vector", "|a|", np.linalg.norm),
    Law(
        "mass", "force acceleration_size", _SECOND_LAW, "m = |F_net|/|a|", lambda f, a: np.linalg.norm(f) / a
    ),
    Law(
        "velocity_change",
        "final_velocity initial_velocity",
        "Change of velocity",
        "Δv = v - v_0",
        np.subtract,
    ),
    Law("velocity_change", "acceleration time", _STEADY, "Δv = a·t", np.multiply),
    Law("velocity_change", "impulse mass", "Impulse is the change of momentum", "Δv = J/m", np.divide),
    Law("final_velocity", "initial_velocity velocity_change", "Change of velocity", "v = v_0 + Δv", np.add),
    Law("velocity_sum", "velocities", _FRAMES, "v = Σv", _total),
    Law("ground_velocity", "own_velocity medium_velocity", _FRAMES, "v_g = v_own + v_w", np.add),
    Law("own_velocity", "ground_velocity medium_velocity", _FRAMES, "v_own = v_g - v_w", np.subtract),
    Law("medium_velocity", "ground_velocity own_velocity", _FRAMES, "v_w = v_g - v_own", np.subtract),
    Law("relative_velocity", "observed observer", _FRAMES, "v_AB = v_A - v_B", np.subtract),
    Law("momentum", "masses velocities", "Momenta add", "p = Σm·v", np.matmul),
    Law("momentum", "mass velocity", "Momentum", "p = m·v", np.multiply),
    Law(
        "centre_velocity", "momentum masses", "Momentum is conserved", "v_cm = p/Σm", lambda p, m: p / m.sum()
    ),
    Law("impulse", "mass velocity_change", "Impulse is the change of momentum", "J = m·Δv", np.multiply),
    Law("impulse", "force time", "Impulse", "J = F_net·t", np.multiply),
    Law("kinetic_energy", "mass velocity", "Kinetic energy", "K = m·v^2/2", lambda m, v: m * (v @ v) / 2),
    Law(
        "kinetic_change",
        "mass initial_velocity final_velocity",
        "Kinetic energy",
        "ΔK = m·(v^2 - v_0^2)/2",
        lambda m, u, v: m * (v @ v - u @ u) / 2,
    ),
    Law("work", "force displacement", "The work of a constant force", "W = F_net·Δr", np.dot),
    Law("work", "kinetic_change", "The work-energy theorem", "W = ΔK", np.asarray),
    Law("power", "force velocity", "Power", "P = F_net·v", np.dot),
    Law("power", "work time", "Average power", "P = W/t", np.divide),
    Law("torque", "position force", "Torque about the origin", "τ = r × F_net", np.cross),
    Law("angular_momentum", "position momentum", "Angular momentum about the origin", "L = r × p", np.cross),
    Law("angle_between", "pair", "The scalar product", "cos θ = A·B/(|A|·|B|)", _angle),
)


class Derived(NamedTuple):
    """`used` are the names of the givens that it rests on."""

    value: Value
    steps: tuple[Step, ...]
    used: frozenset[str]


def derive(target: str, given: Mapping[str, Value]) -> Derived:
    """By the shortest chain of laws. Raises Unsolved if there is none.

    >>> derive("acceleration", {"forces": np.array([[6.0, 0, 0], [0, 8, 0]]), "mass": np.array(2.0)}).value
    array([3., 4., 0.])
    """
    known = {name: Derived(value, (), frozenset([name])) for name, value in given.items()}
    while target not in known:
        usable = [
            law for law in _LAWS if law.target not in known and known.keys() >= set(law.sources.split())
        ]
        if not usable:
            raise Unsolved(f"the {target.replace('_', ' ')} doesn't follow from the given vectors")
        known |= {law.target: _applied(law, known) for law in reversed(usable)}
    if not np.isfinite(known[target].value).all():
        raise Unsolved(f"the {target.replace('_', ' ')} has no finite value")
    return known[target]


def shown(value: Value, is_vector: bool = True) -> str:
    """`3î - 4ĵ`."""
    if value.ndim > is_vector:
        return ", ".join(shown(row, is_vector) for row in value)
    if not value.ndim:
        return f"{value:.4g}"
    parts = zip(value, _AXES, strict=True)
    terms = [f"{part:.4g}{axis}" for part, axis in parts if abs(part) > np.abs(value).max() / 10**_ROUNDING]
    return f"({' + '.join(terms).replace('+ -', '- ') or 0})"


def _applied(law: Law, known: Mapping[str, Derived]) -> Derived:
    sources = {name: known[name] for name in law.sources.split()}
    with np.errstate(all="ignore"):
        value = np.asarray(law.rule(*(source.value for source in sources.values())), float)
    given = "; ".join(
        f"{NOTATION[name][0]} = {shown(s.value, name != 'masses')}" for name, s in sources.items()
    )
    symbol, unit = NOTATION[law.target]
    result = f"{symbol} = {shown(np.degrees(value) if unit == 'degree' else value)} {unit}"
    steps = [step for source in sources.values() for step in source.steps]
    steps.append(Step(law.title, law.equation, given, result))
    return Derived(value, tuple(dict.fromkeys(steps)), frozenset().union(*(s.used for s in sources.values())))
