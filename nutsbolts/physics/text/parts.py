"""The lettered parts of a problem."""

import re
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

_SERIES = (
    tuple(ascii_lowercase),
    ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"),
    tuple(ascii_uppercase),
    tuple("123456789"),
)
_CONTEXT = 30
_LABEL = r"[a-zA-Z1-9]|[ivx]{2,4}"
_MARKER = re.compile(
    rf"(?<![\w)'])[(\[]({_LABEL})[)\]]"
    rf"|(?<![^ .?:])({_LABEL})\)"
    r"|(?:^|(?<=[.?:;!,)] ))(?:and )?([a-z]|[ivx]{2,4})\.(?= )"
    r"|(?<= )([a-h])\.(?= [A-Z])"
    r"|(?:^|(?<=[.?!] ))Part \(?([a-zA-Z])\b\)?[:.]?(?= [A-Z])"
)
_REFERRING = re.compile(
    r"(?:\b(?:parts?|questions?|problems?|panels?|figures?|figs?\.|eq\.|equation|answers? (?:to|in|for|from))"
    rf"(?: [\d.-]+\d)?|\((?:{_LABEL})\)(?:,|(?:, \(\w\),)? (?:and|or)| to| through|-)) ?$",
    re.IGNORECASE,
)
_REFERRED = re.compile(rf"[,;?)]|\.?$|(?: and | or | to | through |-)\((?:{_LABEL})\)")
_SENTENCE = re.compile(r"(?:^|(?<=[.?!] ))[A-Z]")
_ASKING = re.compile(r"What|How|Find|Calculate|Determine|Compute|Estimate|[^.?]{0,300}\?")


@dataclass(frozen=True)
class Part:
    """Parts tile the text, so each begins with its marker. `letter` is in lower case: `a`, or `ii`."""

    letter: str
    start: int
    end: int


def split_parts(plain: str) -> list[Part]:
    """The opening text, whose letter is empty, and then each part. Parts within parts are not split.

    >>> [(part.letter, part.start) for part in split_parts("Go. (a) How far? (b) Redo part (a).")]
    [('', 0), ('a', 4), ('b', 17)]
    """
    markers = [
        (match[match.lastindex or 0], match.start())
        for match in _MARKER.finditer(plain)
        if not _is_reference(plain, match)
    ]
    runs = (_run(plain, markers, series) for series in _SERIES)
    starts = [("", 0), *next(filter(None, runs), [])]
    ends = [start for _, start in starts[1:]] + [len(plain)]
    return [Part(letter.lower(), start, end) for (letter, start), end in zip(starts, ends, strict=True)]


def _is_reference(plain: str, marker: re.Match[str]) -> bool:
    before = plain[max(0, marker.start() - _CONTEXT) : marker.start()]
    closes_a_bracket = marker[2] and before.rfind("(") > before.rfind(")")
    return bool(closes_a_bracket or _REFERRING.search(before) or _REFERRED.match(plain, marker.end()))


def _run(plain: str, markers: list[tuple[str, int]], series: tuple[str, ...]) -> list[tuple[str, int]]:
    """The markers that count up through the series. The first may be missing, and then so may any one."""
    run: list[tuple[str, int]] = []
    for label, start in markers:
        reached = series.index(run[-1][0]) + 1 if run else 0
        opens_sentence = start == 0 or plain[:start].rstrip().endswith((".", "?"))
        if label in series[reached : reached + 1]:
            run.append((label, start))
        elif label in series[reached + 1 : reached + 2] and opens_sentence and label.islower() and start:
            run += [(label, start)] if run else [(series[0], _first_question(plain[:start])), (label, start)]
    is_lone = len(run) == 1 and not (
        plain.startswith("(a)", run[0][1]) and _SENTENCE.match(plain[run[0][1] + 4 :])
    )
    return [] if is_lone else run


def _first_question(opening: str) -> int:
    sentences = [match.start() for match in _SENTENCE.finditer(opening)] or [0]
    return next((start for start in sentences if _ASKING.match(opening, start)), sentences[-1])
