"""Alt text for a diagram: what is in it, what holds what, and then its arrows and measurements."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nutsbolts.physics.geometry import project, turn
from nutsbolts.physics.scene import BODIES, MOTIONS, Element, Scene, direction

NOTHING_FOUND = "No mechanics diagram was recognised."

_LEVEL_WITHIN = 10
_HANGS_WITHIN = 60
"""Degrees from the vertical."""
_OFF_AXLE = 0.5
"""A rope whose line misses a pulley's centre by this share of its radius runs round the pulley."""
_RADIUS_WITHIN = 0.25
"""How far a radius marker's ends may be from the centre and the rim, as a share of the radius."""
_PEAK_AT_SIDE = 0.1
"""As a share of an incline's width."""
_THINGS = (*sorted(BODIES), "wedge", "pulley", "point", "ground")
_NOUNS = {"wedge": "incline", "dotted_line": "dashed line"}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SPOKEN = {r"\^2(?!\d)": " squared", r"\^": " to the power ", "_": " sub "}
_WAYS = {"left": "to the left", "right": "to the right", "up": "up", "down": "down"}


def describe(scene: Scene) -> str:
    """A paragraph for a screen reader. It says only what the scene holds.

    >>> describe(Scene((90, 90), (Element("arrow", ((10, 80), (80, 10))),)))
    'An arrow points up and to the right.'
    """
    story = _Story(scene)
    topics = (story.things, story.contacts, story.links, story.vectors, story.measurements, story.remarks)
    sentences = Counter(_spoken(sentence) for topic in topics for sentence in topic())
    told = (
        text + (f" (drawn {_number(times)} times)" if times > 1 else "") for text, times in sentences.items()
    )
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in told) or NOTHING_FOUND


class _Story:
    """A scene's sentences by topic. None starts with a symbol, whose case a capital would change."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def things(self) -> Iterator[str]:
        kinds = Counter(
            (self._noun(thing), self._labelled(thing) + _rise(thing)) for thing in self._of(*_THINGS)
        )
        if kinds:
            yield f"the diagram shows {_listed(_counted(n, noun) + tag for (noun, tag), n in kinds.items())}"

    def contacts(self) -> Iterator[str]:
        for literal in self._scene.literals:
            verb = {"rests_on": "rests on", "touches": "touches"}.get(literal.predicate)
            if verb:
                yield f" {verb} ".join(map(self._name, literal.elements))
        for rod in self._of("rod"):
            if ends := self._related("attached", rod):
                yield f"{self._name(rod)} is attached to {_listed(map(self._name, ends))}"

    def links(self) -> Iterator[str]:
        left = self._of("rope", "spring")
        while left:
            runs, stops = self._follow(min(left, key=lambda run: len(self._wheels(run))), left)
            left = [run for run in left if run not in runs]
            yield from self._link(runs, stops)

    def vectors(self) -> Iterator[str]:
        groups: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for arrow in self._of("arrow"):
            owners = self._related("acts_on", arrow) + self._related("motion_of", arrow)
            groups[self._noun(arrow), _listed(map(self._name, owners))].append(arrow)
        for (noun, owner), arrows in sorted(groups.items(), key=lambda group: group[0][0] != "force"):
            if noun == "force" and arrows[1:]:
                each = "; ".join(f"{self._tag(arrow) or 'one'} pointing {_way(arrow)}" for arrow in arrows)
                yield f"{_counted(len(arrows), noun)} {f'act on {owner}' if owner else 'are shown'}: {each}"
                continue
            for arrow in arrows:
                phrase = _counted(1, noun) + self._labelled(arrow)
                owned = f"{phrase} acts on {owner}" if noun == "force" else f"{owner} has {phrase}"
                yield f"{owned}, pointing {_way(arrow)}" if owner else f"{phrase} points {_way(arrow)}"

    def measurements(self) -> Iterator[str]:
        for angle in self._of("angle"):
            sides = [self._name(side) for side in self._arguments("between", angle)]
            where = f"lies between {_listed(sides)}" if sides else "is marked"
            yield f"an angle{self._labelled(angle)} {where}"
        for span in filter(self._tag, self._of("dimension")):
            if body := next((body for body in self._of("ball", "pulley") if _is_radius(span, body)), None):
                yield f"{self._name(body)} has a radius{self._labelled(span)}"
            else:
                yield f"a {_slant(span)} distance is{self._labelled(span)}"
        for axis in self._of("axis"):
            yield f"{f'the {self._tag(axis)}' if self._tag(axis) else 'an'} axis points {_way(axis)}"

    def remarks(self) -> Iterator[str]:
        used = {label.text for label in self._scene.labels if label.element.kind != "dotted_line"}
        texts = sorted((text for text in self._scene.texts if text not in used), key=lambda t: t.box[1])
        if quoted := [f"“{text.text}”" for text in texts]:
            yield f"{'other text' if used else 'the text'} reads {_listed(quoted)}"

    def _link(self, runs: Sequence[Element], stops: Sequence[Element]) -> Iterator[str]:
        wheels = {wheel for run in runs for wheel in self._wheels(run)}
        ends = [stop for stop in stops if stop not in wheels]
        tags = _listed(dict.fromkeys(filter(None, map(self._tag, runs))))
        link = _counted(1, runs[0].kind) + (tags and f" labelled {tags}")
        hung = [end for end in ends if any(self._hangs(end, run) for run in runs)]
        if wheels:
            words = ["round" if stop in wheels else "to" if i else "from" for i, stop in enumerate(stops)]
            route = (f"{word} {self._name(stop)}" for word, stop in zip(words, stops, strict=True))
            yield f"{link} runs {', '.join(route)}"
            if hung:
                yield f"{_listed(map(self._name, hung))} {'hang' if hung[1:] else 'hangs'} from it"
        elif len(hung) == 1:
            holders = _listed(self._name(end) for end in ends if end not in hung)
            yield f"{self._name(hung[0])} hangs from {f'{holders} by {link}' if holders else link}"
        elif ends:
            yield f"{link} {'joins' if ends[1:] else 'is attached to'} {_listed(map(self._name, ends))}"
        else:
            yield f"there is {link}"

    def _follow(self, run: Element, free: Sequence[Element]) -> tuple[list[Element], list[Element]]:
        """The runs of one rope from this one on, and what it meets, in order."""
        runs, stops = [run], list[Element]()
        for each in runs:
            wheels = self._wheels(each)
            met = [end for end in self._related("attached", each) if end not in stops or end not in wheels]
            stops += sorted(met, key=wheels.__contains__)
            runs += [
                other for other in free if other not in runs and {*met} & {*wheels} & self._wheels(other)
            ][:1]
        return runs, stops

    def _wheels(self, run: Element) -> set[Element]:
        """The pulleys that a run of rope goes round."""
        pulleys = (
            end for end in self._related("attached", run) if (run.kind, end.kind) == ("rope", "pulley")
        )
        return {p for p in pulleys if abs(project(p.center, *run.points)[1]) > _OFF_AXLE * p.radius}

    def _hangs(self, body: Element, link: Element) -> bool:
        """Whether a body that rests on nothing is at the foot of a steep link."""
        return (
            body.kind in BODIES - {"rod"}
            and body in self._related("attached", link)
            and not self._related("rests_on", body)
            and turn(link.heading, 90, period=180) <= _HANGS_WITHIN
            and body.center[1] > link.center[1]
        )

    def _of(self, *kinds: str) -> list[Element]:
        """By kind, and then from left to right."""
        found = (element for element in self._scene.elements if element.kind in kinds)
        return sorted(found, key=lambda element: (kinds.index(element.kind), element.center))

    def _arguments(self, predicate: str, first: Element) -> list[Element | str]:
        literals = (each for each in self._scene.literals if each.predicate == predicate)
        return [other for each in literals if each.arguments[0] == first for other in each.arguments[1:]]

    def _related(self, predicate: str, first: Element) -> list[Element]:
        return [other for other in self._arguments(predicate, first) if isinstance(other, Element)]

    def _tag(self, element: Element) -> str:
        """Its labels as they are written, or else its symbols and values."""
        texts = [label.text.text for label in self._scene.labels if label.element == element]
        texts = texts or [str(a) for name in ("symbol", "value") for a in self._arguments(name, element)]
        distinct = (text for text in texts if not any(other.startswith(f"{text} =") for other in texts))
        return ", ".join(distinct).replace("=,", "=")

    def _labelled(self, element: Element) -> str:
        return f" labelled {tag}" if (tag := self._tag(element)) else ""

    def _noun(self, element: Element) -> str:
        if element.kind == "arrow":
            stated = {each.predicate for each in self._scene.literals if each.arguments == (element,)}
            return next((noun for noun in ("force", *MOTIONS) if noun in stated), "arrow")
        if element.kind != "ground":
            return element.name or _NOUNS.get(element.kind, element.kind)
        if (slant := _slant(element)) != "horizontal":
            return "wall" if slant == "vertical" else "slope"
        near = [each.elements[0] for each in self._scene.literals if element in each.elements[1:]]
        near = near or self._of(*sorted(BODIES), "pulley")
        is_above = near and all(other.center[1] > element.center[1] for other in near)
        return "ceiling" if is_above else "horizontal surface"

    def _name(self, element: Element | str) -> str:
        """The shortest phrase that tells it from the others: by noun, label or place."""
        if isinstance(element, str):
            return f"the {element}"
        noun = self._plain_name(element)
        twins = [other for other in self._of(element.kind) if self._plain_name(other) == noun]
        if twins[1:]:
            return _placed(element, twins, noun)
        return noun if self._arguments("symbol", element) else f"the {noun}"

    def _plain_name(self, element: Element) -> str:
        noun = self._noun(element)
        for symbol in map(str, self._arguments("symbol", element)):
            return symbol if symbol.lower().startswith(noun) else f"{noun} {symbol}"
        for value in self._arguments("value", element):
            return f"{value} {noun}"
        has_rivals = any(
            self._noun(e) == noun and self._tag(e) for e in self._of(element.kind) if e != element
        )
        return f"unlabelled {noun}" if has_rivals and not self._tag(element) else noun


def _placed(element: Element, twins: Sequence[Element], noun: str) -> str:
    xs, ys = zip(*(twin.center for twin in twins), strict=True)
    is_row = max(xs) - min(xs) >= max(ys) - min(ys)
    place = sorted(twins, key=lambda twin: twin.center[0 if is_row else 1]).index(element)
    if len(twins) == 2:
        return f"the {(('left', 'right') if is_row else ('upper', 'lower'))[place]} {noun}"
    ranked = f"the {_ORDINALS[place]} {noun}" if place < len(_ORDINALS) else f"{noun} number {place + 1}"
    return f"{ranked} from the {'left' if is_row else 'top'}"


def _rise(thing: Element) -> str:
    """Which way an incline rises, if its top is at one side."""
    if thing.kind != "wedge":
        return ""
    left, _, right, _ = thing.box
    top = min(thing.points, key=lambda point: point[1])[0]
    if min(top - left, right - top) > _PEAK_AT_SIDE * (right - left):
        return ""
    return f" rising to the {'left' if top < thing.center[0] else 'right'}"


def _is_radius(span: Element, body: Element) -> bool:
    near, far = sorted(math.dist(end, body.center) for end in span.points)
    return max(near, abs(far - body.radius)) <= _RADIUS_WITHIN * body.radius


def _way(arrow: Element) -> str:
    return " and ".join(_WAYS[word] for word in direction(arrow).split("_"))


def _slant(segment: Element) -> str:
    tilt = turn(segment.heading, 0, period=180)
    return "horizontal" if tilt <= _LEVEL_WITHIN else "vertical" if tilt >= 90 - _LEVEL_WITHIN else "slanting"


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def _counted(count: int, noun: str) -> str:
    if count == 1:
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    return f"{_number(count)} {'people' if noun == 'person' else f'{noun}s'}"


def _listed(phrases: Iterable[str]) -> str:
    *most, last = list(phrases) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def _spoken(text: str) -> str:
    """Screen readers skip or spell out `_` and `^`."""
    for written, said in _SPOKEN.items():
        text = re.sub(written, said, text)
    return text
