"""Which way an arrangement moves: each way is tried, and those that nature forbids are dropped."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

from nutsbolts.physics.arrangement.drawing import DOWN, PARALLEL, UP, cos
from nutsbolts.physics.arrangement.equations import Contradiction, Equation, Solved
from nutsbolts.physics.arrangement.forces import Force
from nutsbolts.physics.arrangement.laws import Freedom, Laws
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

Slips = Mapping[Force, int]
"""For each rough contact: 1 if it slides the way that its friction is counted, −1 if not, 0 if it holds."""

HEADINGS = {"right": 0, "up": UP, "left": 180, "down": DOWN}
SMALL = 1e-9
_STEADY = {"constant_velocity", "about_to_slip", "balanced", "on_two_ropes"}
_VERTICAL = {"uphill": UP, "lifted": UP, "downhill": DOWN, "lowered": DOWN}
_COEFFICIENTS = "static_coefficient", "kinetic_coefficient"
_ABOUT_FRICTION = {"resistance", "energy_lost", *_COEFFICIENTS}
_MAX_ROUGH = 4
"""Each rough contact triples the cases to try."""


def _across(freedom: Freedom) -> Freedom:
    return freedom[0], "y" if freedom[1] == "x" else "x"


class Motion:
    """How an arrangement can move. `moves` is the heading of `subject`, if the text tells it."""

    def __init__(self, laws: Laws, subject: Element | None, moves: float | None) -> None:
        self.laws, self.arrangement, self.drawing = laws, laws.arrangement, laws.drawing
        self.steady = bool(self.drawing.facts & _STEADY or self.arrangement.levers)
        self.rough = [force for force in self.arrangement.with_role("friction") if self._is_rough(force)]
        if len(self.rough) > _MAX_ROUGH:
            raise Unsolved(f"more than {_MAX_ROUGH} surfaces have friction")
        self.lead, self.sense = self._leader(subject, moves)

    def states(self, steady: bool = False) -> list[Solved]:
        """Every physical solution. Raises Unsolved, with the last objection, if there is none."""
        drawing, steady, rate = self.drawing, steady or self.steady, self._rate()
        steady = steady and not rate
        cases: list[tuple[Slips, list[Equation]]]
        if steady and not self._slides():
            cases = [(dict.fromkeys(self.rough, 0), self._rest())]
        elif steady or rate or (self.sense and self._slides() and "from_rest" not in drawing.facts):
            senses = [self.sense] if self.sense else [1, -1]
            cases = [(self._slips(s), self._rest() if steady else self._driven(s * rate)) for s in senses]
        else:
            cases = [(slips, []) for slips in self._breakaways()]
        found, objection = [], Unsolved("friction can neither hold the bodies nor let them slide")
        for slips, given in cases:
            try:
                found.append(self._checked(self._solve(slips, given), slips))
            except Unsolved as error:
                objection = error
        if not found:
            raise objection
        return found

    def is_free(self, body: Element) -> bool:
        """Whether no rope, spring or surface guides it."""
        return not any(f.on(body) for f in self.arrangement.forces if f.binding or f.role == "spring")

    def speed_change(self, states: Sequence[Solved]) -> str:
        """`acceleration` or `deceleration`; empty unless that is steady, and along any motion there is."""
        if self.arrangement.with_role("spring"):
            return ""
        speeds = [s for s in self.drawing.text if s.predicate == "speed" and s.state == "initial"]
        if not (speeds or self.sense or "to_rest" in self.drawing.facts) or "from_rest" in self.drawing.facts:
            return "acceleration"
        along, across = (states[0].value(self.laws.acceleration(f)) for f in (self.lead, _across(self.lead)))
        if not (self.sense and along) or across:
            return ""
        return "acceleration" if along * self.sense > 0 else "deceleration"

    def _rate(self) -> float:
        """The leader's given acceleration along its motion, or 0."""
        drawing, body = self.drawing, self.lead[0]
        rate = drawing.stated("acceleration") or -(drawing.stated("deceleration") or 0)
        for arrow in drawing.motions(body, ["acceleration"]):
            if part := self._follow(body, arrow.heading)[1] * self.sense:
                return part * (abs(rate) or drawing.amount(arrow, "m/s^2") or 0)
        return rate

    def _is_rough(self, friction: Force) -> bool:
        laws, body = self.laws, friction.pushes[0].body
        if friction.name in laws.known or self._limit(friction) or friction.symbols or body.kind == "rod":
            return True
        if any(self.drawing.says(predicate, self.arrangement.name(body)) for predicate in _COEFFICIENTS):
            return True
        if laws.asked.predicate in _ABOUT_FRICTION and friction in laws.forces("resistance", laws.asked.body):
            return True
        if "frictionless" not in self.drawing.facts:
            if self.drawing.facts & {"surfaces", *_ABOUT_FRICTION}:
                raise Unsolved(f"the friction on {self.arrangement.name(body)} is not given")
            laws.assumptions.append(f"no friction acts on {self.arrangement.name(body)}")
        return False

    def _limit(self, friction: Force) -> float | None:
        return self.laws.coefficient(friction, "static") or self.laws.coefficient(friction, "kinetic")

    def _slides(self) -> bool:
        """Whether friction is at a limit, and not merely what holds a body still."""
        facts, asked = self.drawing.facts, self.laws.asked.predicate
        limits = {"kinetic_coefficient", "about_to_slip"} | {"resistance"} - {asked}
        return asked != "static_coefficient" and bool(facts & limits)

    def _leader(self, subject: Element | None, moves: float | None) -> tuple[Freedom, int]:
        """The freedom that the given motion is along, and its sense; 0 if that is not told."""
        arrangement, drawing = self.arrangement, self.drawing
        bodies = [body for body in arrangement.bodies if body.kind in BODIES] or arrangement.bodies
        first = subject or next((body for body in bodies if arrangement.seats[body] is not None), bodies[0])
        alone = len({said.body for said in drawing.text}) == len(bodies) == 1
        said = [(first if alone else arrangement.depicting(s.body), s.predicate) for s in drawing.text]
        told = [(first, moves)] if moves is not None else []
        told += [(body, _VERTICAL[predicate]) for body, predicate in said if body and predicate in _VERTICAL]
        told += [(body, arrow.heading) for body in bodies for arrow in drawing.motions(body)]
        rated = [body for body, predicate in said if body and predicate in ("acceleration", "deceleration")]
        followed = (self._follow(body, way) for body, way in told)
        return next((each for each in followed if each[1]), (self._follow([*rated, first][0], UP)[0], 0))

    def _follow(self, body: Element, way: float) -> tuple[Freedom, int]:
        """The freedom and the sense in which a body can go in this direction."""
        seat = self.arrangement.seats[body]
        upright = seat is None and (not self.is_free(body) or abs(cos(way - UP)) > abs(cos(way)))
        part = cos(way - (UP if upright else seat or 0))
        return (body, "y" if upright else "x"), 0 if abs(part) < cos(UP - PARALLEL) else 1 if part > 0 else -1

    def _driven(self, rate: float) -> list[Equation]:
        """The leader's acceleration, if that is given."""
        along, across = map(self.laws.acceleration, (self.lead, _across(self.lead)))
        law = f"The acceleration of {self.arrangement.name(self.lead[0])} is given"
        if rate and not self.sense and self.is_free(self.lead[0]):
            raise Unsolved("the direction of the acceleration is not given")
        return [Equation(law, {(along,): 1}, {(): rate}), Equation(law, {(across,): 1})] if rate else []

    def _rest(self) -> list[Equation]:
        freedoms = product([*self.arrangement.bodies, *self.arrangement.heavy], ("x", "y", "turn"))
        return [Equation("Equilibrium", {(self.laws.acceleration(freedom),): 1}) for freedom in freedoms]

    def _slips(self, sense: int) -> Slips:
        """How the ropes and contacts make each surface slide, when the leader moves."""
        lead, slips = self.laws.acceleration(self.lead), dict.fromkeys(self.rough, 0)
        for friction in self.rough:
            slide = Equation("", {("slide",): 1}, self.laws.motion(friction))
            with suppress(Contradiction):
                found = Solved([*self.laws.constraints, slide], {lead: sense}).value("slide")
                if found is None and (friction.source not in self.arrangement.bodies or self.steady):
                    found = sense * (self.laws.pulls[friction].get((friction.pushes[0].body, "x")) or 0)
                slips[friction] = 0 if not found else 1 if found > 0 else -1
        return slips

    def _breakaways(self) -> Iterator[Slips]:
        """From rest: the slips that go on even against the greatest static friction, or else none."""
        started = False
        for signs in product((0, 1, -1), repeat=len(self.rough)):
            slips = dict(zip(self.rough, signs, strict=True))
            with suppress(Unsolved):
                state = self._checked(self._solve(slips, [], starting=True), slips)
                slides = [(sign, self._slide(state, f)) for f, sign in slips.items() if sign]
                if slides and all(slide is None or sign * slide > SMALL for sign, slide in slides):
                    started = True
                    yield slips
        if not started:
            yield dict.fromkeys(self.rough, 0)

    def _slide(self, state: Solved, friction: Force) -> float | None:
        parts = [(part, state.value(*name)) for name, part in self.laws.motion(friction).items()]
        return None if any(v is None for _, v in parts) else sum(part * (v or 0) for part, v in parts)

    def _solve(self, slips: Slips, given: Sequence[Equation], starting: bool = False) -> Solved:
        laws, known = self.laws, dict(self.laws.known)
        friction = []
        for force in self.arrangement.with_role("friction"):
            size, sign, mu = known.pop(force.name, None), slips.get(force), f"μ[{force.name}]"
            if sign is None:
                friction.append(Equation("No friction", {(force.name,): 1}))
            elif not sign:
                friction.append(Equation(f"Static friction holds ({force.name})", laws.motion(force)))
            elif force.normal:
                at_limit = starting or "about_to_slip" in self.drawing.facts
                coefficient = self._limit(force) if at_limit else laws.coefficient(force, "kinetic")
                known |= {mu: coefficient} if coefficient else {}
                known |= {force.name: -sign * size} if size else {}
                law = "Friction opposes the sliding"
                friction.append(Equation(law, {(force.name,): 1}, {(mu, force.normal.name): -sign}))
        return Solved([*given, *laws.constraints, *friction, *laws.equations], known)

    def _checked(self, state: Solved, slips: Slips) -> Solved:
        """Raises Unsolved if a rope pushes, a surface pulls or grips too hard, or a body swings or falls."""
        laws, arrangement = self.laws, self.arrangement
        sizes = [force.name for force in arrangement.with_role("tension", "normal", "applied", "weight")]
        for name in [*sizes, *(f"μ[{force.name}]" for force in slips)]:
            if (state.value(name) or 0) < -SMALL:
                raise Unsolved(f"{name} would be negative")
        for force in (force for force, sign in slips.items() if not sign):
            limit, grip = self._limit(force), state.value(force.name)
            normal = state.value(force.normal.name) if force.normal else None
            if limit and grip and normal is not None and abs(grip) > limit * normal + SMALL:
                raise Unsolved("static friction cannot hold")
        for body in arrangement.bodies:
            hung = arrangement.seats[body] is None and not self.is_free(body)
            sideways, upwards = (state.value(laws.acceleration((body, way))) or 0 for way in "xy")
            downwards = -(sideways if arrangement.seats[body] == UP else upwards)
            falls = not self.is_free(body) and math.isclose(downwards, laws.known["g"])
            if body.kind in BODIES and (falls or (hung and abs(sideways) > SMALL)):
                name = arrangement.name(body)
                raise Unsolved(f"nothing in the figure keeps {name} from swinging or falling")
        return state
