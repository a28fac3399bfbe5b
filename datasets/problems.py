"""Read a problem file: JSON Lines, with one problem a line."""

import json
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from string import ascii_lowercase

from nutsbolts.datasets.folder import Skipped
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import size
from nutsbolts.physics.problem import LONGEST_TEXT, Problem

_AROUND_LETTER = "(). "


@dataclass(frozen=True)
class Record:
    """A problem with its key. `answers` are by part, and a string is an option's letter."""

    problem: Problem
    answers: Mapping[str, Quantity | str]
    source: str
    solution: str | None
    origin: str
    numeric_id: int | float | None = None

    @property
    def id(self) -> str | int | float:
        """The id to write in a result: a number if the file gave a number, so that the two files join."""
        return self.problem.id if self.numeric_id is None else self.numeric_id


def read_problems(path: Path) -> tuple[list[Record], list[Skipped]]:
    """The readable rows, each with an id of its own, and the others with their line numbers and causes.

    Raises ValueError if the file as a whole is not JSON Lines in UTF-8. An unreadable answer is left out
    and a repeated id is numbered, each with a warning.
    """
    records: dict[int, Record] = {}
    skipped: list[Skipped] = []
    bad_keys: list[str] = []
    for number, line in enumerate(_lines(path), start=1):
        if not line.strip():
            continue
        try:
            row = _row(line)
            record = _record(row, path, number)
        except ValueError as error:
            skipped.append(Skipped(path, f"line {number}: {error}"))
            continue
        answers, mistakes = _key(row.get("answers"))
        records[number] = replace(record, answers=answers)
        bad_keys += [f"{record.origin}: an answer in the key is left out: {each}" for each in mistakes]
    _warn(bad_keys)
    return _with_own_ids(records), skipped


def check_length(problem: Problem) -> None:
    """Raises ValueError if the problem is longer than any that a book would set."""
    length = len(problem.text) + sum(len(text) for _, text in problem.choices)
    if length > LONGEST_TEXT:
        raise ValueError(f"the text has {length:,} characters, and the limit is {LONGEST_TEXT:,}")


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8 ({error})") from error
    lines = text.split("\n")  # Not splitlines, which also breaks at U+2028 within a string.
    bare = text.strip()
    if not bare:
        raise ValueError(f"{path} is empty")
    if bare.startswith("[") and bare.endswith("]"):
        raise ValueError(f"{path} is a JSON array: write one object a line, with no brackets or commas")
    if bare.partition("\n")[0].strip() == "{":
        raise ValueError(f"{path} spreads an object over several lines: write one object a line")
    return lines


def _row(line: str) -> dict[str, object]:
    try:
        row = json.loads(line)
        json.dumps(row, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        hint = "; write each backslash twice" if "escape" in error.msg else ""
        raise ValueError(f"not valid JSON ({error.msg}: column {error.colno}){hint}") from error
    except UnicodeError as error:
        raise ValueError("a \\u escape is half of a surrogate pair") from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error
    if not isinstance(row, dict):
        raise ValueError('a row must be a JSON object, such as {"text": "..."}')
    return row


def _record(row: Mapping[str, object], path: Path, number: int) -> Record:
    """All but the key. A missing id is left empty."""
    if "text" not in row:
        raise ValueError(f'there is no "text"; its keys are {list(row)}')
    text, given, solution = row["text"], row.get("id"), row.get("solution")
    if not isinstance(text, str) or not text.strip():
        raise ValueError('"text" must be a string with the problem in it')
    name = "" if given is None else _scalar(given, '"id"')
    problem = Problem(text, _figures(row.get("figures"), path.parent), _choices(row.get("choices")), name)
    check_length(problem)
    return Record(
        problem,
        answers={},
        source=str(row.get("source") or path.stem),
        solution=None if solution is None else str(solution),
        origin=f"{path.name}, line {number}",
        numeric_id=given if isinstance(given, int | float) else None,
    )


def _scalar(value: object, what: str) -> str:
    if type(value) in (str, int) or (isinstance(value, float) and math.isfinite(value)):
        return str(value)
    raise ValueError(f"{what} must be a string or a number")


def _listed(value: object) -> Sequence[object]:
    """A lone value stands for a list of one."""
    return value if isinstance(value, list) else [] if value in (None, "", {}) else [value]


def _letter(label: str) -> str:
    return label.strip(_AROUND_LETTER).lower()


def _figures(given: object, folder: Path) -> tuple[Path, ...]:
    names = _listed(given)
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise ValueError('"figures" must be a list of paths')
    return tuple(folder / str(name).replace("\\", "/") for name in names)


def _choices(given: object) -> tuple[tuple[str, str], ...]:
    """A map's letters are kept as they are written. A list is lettered from a."""
    if isinstance(given, list) and len(given) <= len(ascii_lowercase):
        given = dict(zip(ascii_lowercase, given, strict=False))
    if given in (None, ""):
        return ()
    if not isinstance(given, dict):
        raise ValueError(f'"choices" must map letters to texts, or list at most {len(ascii_lowercase)} texts')
    return tuple((letter, _scalar(text, f"choice {letter!r}")) for letter, text in sorted(given.items()))


def _key(given: object) -> tuple[dict[str, Quantity | str], list[str]]:
    """The readable answers, and what is wrong with the rest."""
    answers: dict[str, Quantity | str] = {}
    mistakes = []
    for entry in _listed(given):
        try:
            part, answer = _answer(entry)
            if answers.setdefault(part, answer) != answer:
                raise ValueError(f"part {part!r} has an answer already")
        except (ValueError, OverflowError) as error:
            mistakes.append(str(error))
    return answers, mistakes


def _answer(entry: object) -> tuple[str, Quantity | str]:
    if not isinstance(entry, dict) or (entry.get("value") is None and not entry.get("choice")):
        raise ValueError('it must be an object with a "value" or a "choice"')
    part = _letter(_scalar(entry.get("part") or "", '"part"'))
    if entry.get("choice"):
        return part, _scalar(entry["choice"], '"choice"').strip()
    value = float(_scalar(entry["value"], '"value"'))
    if not math.isfinite(value):
        raise ValueError(f"{entry['value']!r} is not a finite number")
    unit = _scalar(entry.get("unit") or "", '"unit"').strip()
    size(unit)  # Refuses what is not a unit.
    return part, Quantity(value, unit)


def _with_own_ids(records: Mapping[int, Record]) -> list[Record]:
    """A given id stays with its first row. Other rows get that id, or their line number, and then -2, -3."""
    owners = {record.problem.id: number for number, record in reversed(list(records.items()))}
    suffixes: dict[str, Iterator[int]] = {}
    named, repeats = [], []
    for number, record in records.items():
        given = record.problem.id
        name = stem = given or str(number)
        while owners.setdefault(name, number) != number:
            name = f"{stem}-{next(suffixes.setdefault(stem, count(2)))}"
        if name != given:
            record = replace(record, problem=replace(record.problem, id=name), numeric_id=None)
        if name != stem:
            repeats.append(f"{record.origin}: line {owners[stem]} has the id {stem!r}, so this is {name!r}")
        named.append(record)
    _warn(repeats)
    return named


def _warn(messages: Sequence[str]) -> None:
    if messages:
        more = f" (and {len(messages) - 1} more like it)" if messages[1:] else ""
        warnings.warn(messages[0] + more, stacklevel=3)
