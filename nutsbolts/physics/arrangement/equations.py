"""Equations between sums of products, solved by elimination, with a record of what each value rests on."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from nutsbolts.physics.mechanics.solution import Unsolved

Product = tuple[str, ...]
Sum = Mapping[Product, float]
"""The coefficient of each product of variables."""
_Values = dict[Product, tuple[float, frozenset[int]]]
"""Each value, with the numbers of the equations that it rests on."""

_CANCELLED = 1e-9
_ROUNDING = 0.005
"""Givens that say the same twice may differ by this share."""


class Contradiction(Unsolved):
    """The equations can't all hold."""


@dataclass(frozen=True)
class Equation:
    law: str
    left: Sum
    right: Sum = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for product in (*self.left, *self.right) for name in product))

    def written(self, values: Mapping[str, float]) -> str:
        """With these values in place of their names.

        >>> Equation("", {("T",): 1, ("m", "g"): -0.5}).written({"m": 2})
        'T − 0.5·2·g = 0'
        """
        return f"{written(self.left, values)} = {written(self.right, values)}"


def written(terms: Sum, values: Mapping[str, float]) -> str:
    text = ""
    for product, times in terms.items():
        factors = [f"{values[name]:.4g}" if name in values else name for name in product]
        factors = [f"{abs(times):.4g}"] * (abs(times) != 1 or not product) + factors
        text += (" − " if times < 0 else " + ") + "·".join(f"({f})" if f[0] == "-" else f for f in factors)
    return "−" + text[3:] if text.startswith(" − ") else text[3:] or "0"


@dataclass
class _Row:
    """`terms` sum to 0. `scale` is the size of the numbers that went into its constant."""

    terms: dict[Product, float]
    used: frozenset[int]
    scale: float

    def eliminate(self, pivot: Product, other: "_Row") -> None:
        if times := self.terms.get(pivot, 0.0) / other.terms[pivot]:
            for product, coefficient in other.terms.items():
                before = self.terms.pop(product, 0.0)
                if abs(after := before - times * coefficient) > _CANCELLED * abs(before):
                    self.terms[product] = after
            self.used |= other.used
            self.scale += abs(times) * other.scale


class Solved:
    """All that some equations determine. Raises Contradiction.

    A product of unknowns counts as one unknown, until all but one of its factors are found.

    >>> Solved([Equation("", {("m", "a"): 1}, {(): 6}), Equation("", {("a",): 1}, {(): 2})], {}).value("m")
    3.0
    """

    def __init__(self, equations: Sequence[Equation], known: Mapping[str, float]) -> None:
        self.equations, self.known = equations, known
        self._found: _Values = {(name,): (value, frozenset()) for name, value in known.items()}
        while found := self._eliminate():
            self._found |= found

    def value(self, *product: str) -> float | None:
        times, rest, _ = self._reduced(product)
        return None if rest and times else times

    def support(self, products: Iterable[Product]) -> list[Equation]:
        """The equations that these values rest on."""
        return [self.equations[i] for i in sorted({i for p in products for i in self._reduced(p)[2]})]

    def _reduced(self, product: Product) -> tuple[float, Product, frozenset[int]]:
        """The product of the factors that are found, the other factors, and the equations used."""
        rest = tuple(name for name in product if (name,) not in self._found)
        found = [self._found[name,] for name in product if name not in rest]
        if rest in self._found:
            found, rest = [*found, self._found[rest]], ()
        return math.prod(v for v, _ in found), rest, frozenset[int]().union(*(used for _, used in found))

    def _eliminate(self) -> _Values:
        rows: dict[Product, _Row] = {}
        for number, equation in enumerate(self.equations):
            row = self._row(number, equation)
            for pivot, other in rows.items():
                row.eliminate(pivot, other)
            if unknowns := [product for product in row.terms if product]:
                pivot = max(unknowns, key=lambda product: abs(row.terms[product]))
                for other in rows.values():
                    other.eliminate(pivot, row)
                rows[pivot] = row
            elif abs(row.terms.get((), 0.0)) > _ROUNDING * row.scale:
                raise Contradiction(f"the givens are inconsistent, at “{equation.law}”")
        return {
            pivot: (-row.terms.get((), 0.0) / row.terms[pivot] + 0.0, row.used)
            for pivot, row in rows.items()
            if row.terms.keys() <= {pivot, ()}
        }

    def _row(self, number: int, equation: Equation) -> _Row:
        parts: dict[Product, list[float]] = {(): []}
        used = frozenset({number})
        for sign, side in ((1, equation.left), (-1, equation.right)):
            for product, coefficient in side.items():
                times, rest, why = self._reduced(product)
                parts.setdefault(rest, []).append(sign * coefficient * times)
                used |= why
        sizes = {product: sum(map(abs, each)) for product, each in parts.items()}
        return _Row(
            {p: sum(e) for p, e in parts.items() if abs(sum(e)) > _CANCELLED * sizes[p]}, used, sizes[()]
        )
