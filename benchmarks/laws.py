"""Score the laws alone, on the model-labelled parses.

python benchmarks/laws.py PROBLEMS.jsonl [--errors]

An answer is right if its size is within 2.5% of the book's key, or else of the labeller's own answer. Parts
that hold `other(...)` are beyond the language, and are counted apart. `--errors` lists the rest that fail.
"""

import math
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median

from nutsbolts.datasets.parses import FOLDER, LabelledParse, read_parses
from nutsbolts.datasets.problems import read_problems
from nutsbolts.physics.language.statements import Quantity, Unknown
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.situation import Situation, situation
from nutsbolts.physics.mechanics.solution import Unsolved

TOLERANCE = 0.025
OUTCOMES = "right", "wrong", "unsolved", "other"


def parts(
    parse: LabelledParse, keys: Mapping[str, Quantity | str]
) -> Iterator[tuple[str, Quantity, Situation | None]]:
    """Each part with a numeric answer, and its situation unless the language can't state it."""
    order = sorted(dict.fromkeys(statement.part for statement in parse.statements), key=bool)
    for asked in parse.statements:
        key = keys.get(asked.part) or parse.answers.get(asked.part)
        if isinstance(asked.amount, Unknown) and isinstance(key, Quantity):
            earlier = order[: order.index(asked.part) + 1]
            so_far = [each for part in earlier for each in parse.statements if each.part == part]
            beyond = [s for s in so_far if s.predicate == "other" and not isinstance(s.amount, Unknown)]
            try:
                stated = not beyond and asked.predicate != "other"
                yield asked.part, key, situation(so_far, asked, standard_laws()) if stated else None
            except Unsolved:
                yield asked.part, key, None


def outcome(part: Situation | None, key: Quantity) -> str:
    if not part:
        return "other"
    if not (found := part.derive()):
        return "unsolved"
    return (
        "right" if math.isclose(abs(found.value), abs(key.si), rel_tol=TOLERANCE, abs_tol=1e-40) else "wrong"
    )


def main(problems: str, *options: str) -> None:
    keys = {record.problem.id: record.answers for record in read_problems(Path(problems))[0]}
    seconds = []
    print(f"{'':12}" + "".join(f"{name:>10}" for name in OUTCOMES))
    for file in [*sorted(FOLDER.glob("train-*.txt")), *sorted(FOLDER.glob("own-*.txt"))]:
        counts = Counter[str]()
        for name, parse in read_parses([file]).items():
            for letter, key, part in parts(parse, keys.get(name, {})):
                counts[result := outcome(part, key)] += 1
                if "--errors" in options and result in ("wrong", "unsolved"):
                    print(f"  {result}: {name} {letter}", file=sys.stderr)
                if part:
                    start = time.perf_counter()
                    part.derive(thorough=False)
                    seconds.append(time.perf_counter() - start)
        print(f"{file.stem:12}" + "".join(f"{counts[name]:10}" for name in OUTCOMES))
    print(f"A quick search takes a median of {median(seconds) * 1e3:.2f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
