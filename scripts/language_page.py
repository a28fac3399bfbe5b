"""Write the reference page of the formal language, from its declarations.

python scripts/language_page.py > docs/physics/language.md
"""

from collections.abc import Iterable, Sequence

from nutsbolts.physics.language.predicates import FACTS, MEASURES, RELATIONS, predicates

OPENING = """\
# The formal language

<!-- Generated: python scripts/language_page.py > docs/physics/language.md -->

A problem is parsed into typed first-order statements, and [the laws](laws.md) answer from those. There are
{count} predicates, declared in `nutsbolts/physics/language/`.

```
mass(car, 950 kg); speed(car, initial, 90 km/h); to_rest(car)
a: distance(car, 120 m); a: resistance(car, ? kN)
```

A statement that is not well typed is refused, with the cause.
A letter and a colon before a statement give it to that part of the problem.

| Type | Written as |
|---|---|
| body, element, word | A name: `car`, `block_2` |
| state | `initial` or `final`; `now` where the problem has no before and after |
| amount | A constant in pint's spelling, `9.8 m/s^2`; a symbol, `m` or `2*m`; the unknown, `?` or `? km/h` |
| measure, choice | One of those listed below |
| text | A JSON string |

An amount must have its measure's dimension. Angles count as a dimension, so `rev/s` is never `Hz`."""


def table(title: str, note: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))
    return f"## {title}\n\n{note}\n\n" + "\n".join(lines)


def signature(name: str, types: Sequence[str]) -> str:
    return f"`{name}({', '.join(types)})`"


def page() -> str:
    measures = (
        (signature(m.name, m.types), m.symbol, m.unit and f"`{m.unit}`", m.meaning) for m in MEASURES.values()
    )
    facts = ((signature(f.name, f.types), f.meaning, ", ".join(f.choices)) for f in FACTS.values())
    relations = ((signature(r.name, r.types), r.meaning) for r in RELATIONS)
    sections = (
        OPENING.format(count=len(predicates())),
        table(
            "Measures",
            "Each gives a body an amount.",
            ("Predicate", "Symbol", "SI unit", "Meaning"),
            measures,
        ),
        table("Facts", "These decide which laws hold.", ("Predicate", "Meaning", "Choices"), facts),
        table(
            "Relations",
            "Those of elements describe [a figure](scene-format.md).",
            ("Predicate", "Meaning"),
            relations,
        ),
    )
    return "\n\n".join(sections)


if __name__ == "__main__":
    print(page())
