"""The laws that turn one function of time or of position into another."""

from collections.abc import Callable
from typing import NamedTuple

import sympy

from nutsbolts.physics.mechanics.calculus_numbers import Expression, primitive

Vector = tuple[Expression, ...]
"""A scalar, or a vector along the only line of motion, has one component."""

T, X = sympy.symbols("t x", real=True)
GRAVITY = 9.8

NOTATION = {
    "position": ("x", "m"), "velocity": ("v", "m/s"), "acceleration": ("a", "m/s^2"), "force": ("F", "N"),
    "momentum": ("p", "kg*m/s"), "impulse": ("J", "kg*m/s"), "work": ("W", "J"), "power": ("P", "W"),
    "kinetic_energy": ("K", "J"), "potential_energy": ("U", "J"), "mechanical_energy": ("E", "J"),
    "angle": ("θ", "rad"), "angular_velocity": ("ω", "rad/s"), "angular_acceleration": ("α", "rad/s^2"),
    "torque": ("τ", "N*m"), "angular_momentum": ("L", "kg*m^2/s"), "friction": ("μ", ""), "time": ("t", "s"),
    "centripetal_acceleration": ("a_c", "m/s^2"), "tangential_acceleration": ("a_t", "m/s^2"),
    "total_acceleration": ("a", "m/s^2"), "mass": ("m", "kg"), "inertia": ("I", "kg*m^2"),
    "radius": ("r", "m"), "angular_frequency": ("ω", "rad/s"), "amplitude": ("A", "m"),
    "period": ("T", "s"), "frequency": ("f", "Hz"),
    "spring_constant": ("k", "N/m"), "phase": ("Φ", "rad"), "phase_constant": ("φ", "rad"),
}  # fmt: skip
"""The symbol and the SI unit of each amount."""


class Law(NamedTuple):
    """`rule` takes the `sources`, and gives None if they don't suit it. An `open` law adds a constant."""

    target: str
    sources: str
    title: str
    equation: str
    rule: Callable[..., Vector | None]
    open: bool = False


def dot(first: Vector, second: Vector) -> Expression:
    return sum(a * b for a, b in zip(first, second, strict=False))


def _rate(vector: Vector) -> Vector:
    return tuple(component.diff(T) for component in vector)


def _summed(vector: Vector) -> Vector:
    return tuple(primitive(component, T) for component in vector)


def _times(vector: Vector, scalar: Vector) -> Vector:
    return tuple(component * scalar[0] for component in vector)


def _over(vector: Vector, scalar: Vector) -> Vector:
    return tuple(component / scalar[0] for component in vector)


def _energy(velocity: Vector, mass: Vector) -> Vector:
    return (mass[0] * dot(velocity, velocity) / 2,)


def _speed(energy: Vector, mass: Vector) -> Vector:
    return (sympy.sqrt(2 * energy[0] / mass[0]),)


def _moment(position: Vector, vector: Vector) -> Vector:
    return tuple(sympy.Matrix(position).cross(sympy.Matrix(vector)))


def _phase(position: Vector) -> Vector | None:
    """The argument of `A·cos(ωt + φ)`."""
    _, wave = position[0].as_independent(T, as_Add=True)
    _, wave = wave.as_independent(T, as_Add=False)
    if len(position) > 1 or wave.func not in (sympy.sin, sympy.cos) or wave.args[0].diff(T).has(T):
        return None
    return (wave.args[0],)


def _frequency(position: Vector) -> Vector | None:
    """Of any sum of sines and cosines that share it."""
    phases = [_phase((term,)) for term in sympy.Add.make_args(position[0]) if term.has(T)]
    rates = {abs(phase[0].diff(T)) if phase else None for phase in phases}
    return (rates.pop(),) if len(position) == len(rates) == 1 and None not in rates else None


def _amplitude(position: Vector, rate: Vector) -> Vector:
    if phase := _phase(position):
        return (abs(position[0].coeff(sympy.cos(phase[0])) + position[0].coeff(sympy.sin(phase[0]))),)
    speed, pull = (position[0].diff(T, order).subs(T, 0) / rate[0] ** order for order in (1, 2))
    return (sympy.sqrt(speed**2 + pull**2),)


_SECOND_LAW = "Newton's second law"
_HARMONIC = "Simple harmonic motion"
_CIRCLE = "Motion on a circle"
OF_TIME = (
    Law("velocity", "position", "Velocity is the rate of change of position", "v = dx/dt", _rate),
    Law("velocity", "momentum mass", "Momentum", "v = p/m", _over),
    Law("velocity", "acceleration", "Velocity is the integral of acceleration", "v = ∫a dt", _summed, True),
    Law("velocity", "angular_velocity radius", _CIRCLE, "v = ω·r", _times),
    Law("velocity", "kinetic_energy mass", "Kinetic energy", "v = √(2K/m)", _speed),
    Law("acceleration", "velocity", "Acceleration is the rate of change of velocity", "a = dv/dt", _rate),
    Law("acceleration", "force mass", _SECOND_LAW, "a = F/m", _over),
    Law("position", "velocity", "Position is the integral of velocity", "x = ∫v dt", _summed, True),
    Law("force", "acceleration mass", _SECOND_LAW, "F = m·a", _times),
    Law("force", "momentum", _SECOND_LAW, "F = dp/dt", _rate),
    Law("momentum", "velocity mass", "Momentum", "p = m·v", _times),
    Law("momentum", "force", _SECOND_LAW, "p = ∫F dt", _summed, True),
    Law("impulse", "force", "Impulse", "J = ∫F dt", _summed),
    Law("kinetic_energy", "velocity mass", "Kinetic energy", "K = m·v^2/2", _energy),
    Law("kinetic_energy", "angular_velocity inertia", "Kinetic energy of turning", "K = I·ω^2/2", _energy),
    Law("kinetic_energy", "power", "The work-energy theorem", "K = ∫P dt", _summed, True),
    Law("work", "kinetic_energy", "The work-energy theorem", "W = ΔK", lambda energy: energy),
    Law("power", "force velocity", "Power", "P = F·v", lambda force, velocity: (dot(force, velocity),)),
    Law("power", "work", "Power is the rate of work", "P = dW/dt", _rate),
    Law("angular_velocity", "angle", "Angular velocity is the rate of turning", "ω = dθ/dt", _rate),
    Law("angular_velocity", "angular_momentum inertia", "Angular momentum", "ω = L/I", _over),
    Law("angular_velocity", "angular_acceleration", "Angular acceleration", "ω = ∫α dt", _summed, True),
    Law("angular_velocity", "velocity radius", _CIRCLE, "ω = v/r", _over),
    Law("angular_acceleration", "angular_velocity", "Angular acceleration", "α = dω/dt", _rate),
    Law("angular_acceleration", "torque inertia", f"{_SECOND_LAW} for turning", "α = τ/I", _over),
    Law("angle", "angular_velocity", "Angle is the integral of its rate", "θ = ∫ω dt", _summed, True),
    Law("angular_momentum", "angular_velocity inertia", "Angular momentum", "L = I·ω", _times),
    Law("angular_momentum", "position momentum", "Angular momentum about the origin", "L = r × p", _moment),
    Law("angular_momentum", "torque", f"{_SECOND_LAW} for turning", "L = ∫τ dt", _summed, True),
    Law("torque", "angular_momentum", f"{_SECOND_LAW} for turning", "τ = dL/dt", _rate),
    Law("tangential_acceleration", "acceleration radius", _CIRCLE, "a_t = dv/dt", lambda a, _: a),
    Law(
        "centripetal_acceleration",
        "velocity radius",
        _CIRCLE,
        "a_c = v^2/r",
        lambda v, r: (dot(v, v) / r[0],),
    ),
    Law(
        "total_acceleration",
        "tangential_acceleration centripetal_acceleration",
        _CIRCLE,
        "a = √(a_t^2 + a_c^2)",
        lambda along, inward: (sympy.sqrt(along[0] ** 2 + inward[0] ** 2),),
    ),
    Law("phase", "position", _HARMONIC, "Φ = ω·t + φ", _phase),
    Law("phase_constant", "phase", _HARMONIC, "φ = Φ(0)", lambda phase: (phase[0].subs(T, 0),)),
    Law("angular_frequency", "position", _HARMONIC, "ω = dΦ/dt", _frequency),
    Law("amplitude", "position angular_frequency", _HARMONIC, "x = A·cos(ω·t + φ)", _amplitude),
    Law("period", "angular_frequency", _HARMONIC, "T = 2π/ω", lambda rate: (2 * sympy.pi / rate[0],)),
    Law("frequency", "period", _HARMONIC, "f = 1/T", lambda period: (1 / period[0],)),
    Law(
        "spring_constant", "angular_frequency mass", _HARMONIC, "k = m·ω^2", lambda w, m: (m[0] * w[0] ** 2,)
    ),
    Law("mechanical_energy", "amplitude spring_constant", _HARMONIC, "E = k·A^2/2", _energy),
    Law(
        "potential_energy",
        "mechanical_energy kinetic_energy",
        _HARMONIC,
        "U = E - K",
        lambda e, k: (e[0] - k[0],),
    ),
)
OF_POSITION = (
    Law("force", "potential_energy", "Force from potential energy", "F = -dU/dx", lambda u: (-u[0].diff(X),)),
    Law("force", "acceleration mass", _SECOND_LAW, "F = m·a", _times),
    Law("force", "friction mass", "Sliding friction", "F = -μ·m·g", lambda mu, m: (-GRAVITY * mu[0] * m[0],)),
    Law("acceleration", "force mass", _SECOND_LAW, "a = F/m", _over),
    Law("acceleration", "velocity", "The chain rule", "a = v·dv/dx", lambda v: (v[0] * v[0].diff(X),)),
    Law("work", "force", "The work of a varying force", "W = ∫F dx", lambda f: (primitive(f[0], X),)),
    Law("potential_energy", "work", "Potential energy", "ΔU = -W", lambda work: (-work[0],), True),
    Law("kinetic_energy", "velocity mass", "Kinetic energy", "K = m·v^2/2", _energy),
    Law("kinetic_energy", "work", "The work-energy theorem", "ΔK = W", lambda work: work, True),
    Law("velocity", "kinetic_energy mass", "Kinetic energy", "v = √(2K/m)", _speed),
    Law(
        "mechanical_energy",
        "kinetic_energy potential_energy",
        "Energy",
        "E = K + U",
        lambda k, u: (k[0] + u[0],),
    ),
    Law("power", "force velocity", "Power", "P = F·v", _times),
)
