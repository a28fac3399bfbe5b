"""Read the exercises and worked examples of an OpenStax book, with the keys that its solutions print."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from string import ascii_lowercase

from lxml import etree
from lxml.etree import _Element as Node

from nutsbolts.datasets.folder import Skipped
from nutsbolts.datasets.mathml import plain, script, tag
from nutsbolts.datasets.problems import Record, check_length
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import size
from nutsbolts.physics.problem import Problem

MECHANICS = {
    "university-physics-volume-1": (
        "university-physics",
        re.compile(
            r"Motion (Along|in Two)|Newton.s Laws|Kinetic Energy|Potential Energy|Momentum"
            r"|Fixed-Axis Rotation|Static Equilibrium|Gravitation|^Oscillations"
        ),
    ),
    "college-physics-2e": (
        "college-physics",
        re.compile(r"Kinematics|Newton.s Laws|Gravitation|Work, Energy|Momentum|Statics and Torque"),
    ),
}
"""By collection: its `source`, and what the titles of its mechanics chapters contain."""

_COLLECTION_SUFFIX = ".collection.xml"
_INLINE = frozenset({"emphasis", "term", "link", "span", "foreign"})
_UNREAD = frozenset({"figure", "media", "footnote", "label"})
_SCRIPTS = {"sub": "_", "sup": "^"}
_LINK_WORDS = "the figure"
_WORKING = re.compile(r"\s*(Strategy|Solution)\b")
_AFTERWORD = re.compile(r"\s*(Discussion|Significance)\b")
_ASKS_FOR_PARTS = re.compile(r".*(\b(Calculate|Describe|Determine|Explain|Find)\b|\?$|, use )")

_PART = re.compile(r"(?<!\S)(?<![Pp]art )(?<!\bin )(?:\(?([a-h])\)|([a-h])\.(?=[\s\d]))")
_CHOICE = re.compile(r"\(?([a-z])[).]?")
_FOLDS = str.maketrans("−–⋅·º", "--**°")
_DIGITS = r"[-+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)"
_NUMBER = rf"(?P<digits>{_DIGITS})(?: ?× ?10\^\(?(?P<power>-?\d\d?)\)?)?"
_FACTOR = r"(?:[A-Za-zμ]+|[%°])(?:\^-?\d)?"
_RESULT = re.compile(rf"{_NUMBER} ?(?P<unit>{_FACTOR}(?: ?[*/] ?{_FACTOR})*)?(?P<remark>,? [A-Za-z ,]+)?")
_PROSE = re.compile(r";|[,.] |,\D|\b(and|or|is|[Tt]he)\b")
_NEW_EQUATION = re.compile(r"\d.* (?:[^\W\d]\w*_\w+|\S+ [^\W\d]\w*) ?$")
_SEVERAL_ASKED = re.compile(r"\?.*\?|\b([Ww]hat are|Show that|Verify)\b")
_QUALIFIER = re.compile(r"\b(times|per|than|million|billion|thousand|or|and)\b")
_SPELLINGS = {"%": "percent", "°": "degree", "rev": "turn", "y": "year", "lb": "lbf"}
_UNITS = re.compile(
    r"[kcmμMG]?(m|s|N|J|W|Pa|Hz|L)|kg|h|min|rad|rpm|ft|mi|hp|kcal|turn|revolutions|percent|degree|years?|days"
)


def is_book(folder: Path) -> bool:
    return (folder / "modules").is_dir() and bool(_collections(folder))


def read_book(folder: Path) -> tuple[list[Record], list[Skipped]]:
    """The problems in the book's order, each with the id `<module>-<element>`, and what was unreadable.

    Of a bundle with a collection in `MECHANICS`, only those chapters are read. Any other book is read whole.
    """
    if not is_book(folder):
        raise ValueError(f"{folder} is not an OpenStax book: it needs the folders collections and modules")
    records: list[Record] = []
    skipped: list[Skipped] = []
    for module, source in _modules(folder, skipped).items():
        path = folder / "modules" / module / "index.cnxml"
        for node in _elements(path, skipped, "{*}exercise", "{*}example"):
            try:
                records.append(_record(node, path, source))
            except ValueError as error:
                skipped.append(Skipped(path, f"line {node.sourceline}: {error}"))
    return records, skipped


def printed_key(text: str, solution: str) -> dict[str, Quantity | str]:
    """The answer to each part that asks one question, and whose solution comes to one plain quantity.

    >>> printed_key("Find (a) the time and (b) the velocity.", "a. t=2.0 s; b. 3 m/s, 40°")
    {'a': Quantity(value=2.0, unit='s')}
    """
    asked, printed = _parts(text), _parts(solution)
    results = {part: _result(printed[part]) for part in printed if part in asked}
    return {
        part: result for part, result in results.items() if result and not _SEVERAL_ASKED.search(asked[part])
    }


def _collections(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.glob(f"collections/[!.]*{_COLLECTION_SUFFIX}"))
    return {path.name.removesuffix(_COLLECTION_SUFFIX): path for path in paths}


def _elements(path: Path, skipped: list[Skipped], *tags: str) -> list[Node]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        return list(etree.fromstring(path.read_bytes(), parser).iter(*tags))
    except (OSError, etree.XMLSyntaxError) as error:
        skipped.append(Skipped(path, f"unreadable: {error}"))
        return []


def _modules(folder: Path, skipped: list[Skipped]) -> dict[str, str]:
    """The source of each module to read."""
    collections = _collections(folder)
    modules: dict[str, str] = {}
    for slug in [slug for slug in collections if slug in MECHANICS] or collections:
        source, chapters = MECHANICS.get(slug, (slug, re.compile("")))
        for module in _elements(collections[slug], skipped, "{*}module"):
            chapter = next(module.iterancestors("{*}subcollection"), module)
            if chapters.search(chapter.findtext("{*}title", "")):
                modules.setdefault(Path(module.get("document", "")).name, source)
    return modules


def _record(node: Node, path: Path, source: str) -> Record:
    question, working = _example(node) if tag(node) == "example" else _exercise(node)
    solution = _text(working)
    options = _options(node, solution)
    choices = tuple(zip(ascii_lowercase, (_text([item]) for item in _items(options)), strict=False))
    if not (text := _text(question, without=options)):
        raise ValueError(f"the {tag(node)} has no text")
    module = path.parent.name
    name = f"{module}-{node.get('id') or node.getroottree().getpath(node)}"
    problem = Problem(text, _figures(question, path), choices, name)
    check_length(problem)
    answers: Mapping[str, Quantity | str] = {}
    if not choices:
        answers = printed_key(text, solution)
    elif (chosen := _CHOICE.fullmatch(solution)) and chosen[1] in dict(choices):
        answers = {"": chosen[1]}
    return Record(problem, answers, source, solution or None, f"{module}/{path.name}, line {node.sourceline}")


def _exercise(node: Node) -> tuple[list[Node], list[Node]]:
    return node.findall("{*}problem"), node.findall("{*}solution")


def _example(node: Node) -> tuple[list[Node], list[Node]]:
    """The blocks before its strategy or solution, and those from there to its discussion."""
    blocks = [block for block in node.iterchildren("{*}*") if tag(block) != "title"]
    question = list(takewhile(lambda block: not _WORKING.match(_heading(block)), blocks))
    return question, list(takewhile(lambda b: not _AFTERWORD.match(_heading(b)), blocks[len(question) :]))


def _heading(block: Node) -> str:
    """The title or emphasis that a block opens with."""
    opening = block.find("{*}*")
    if opening is None or tag(opening) not in ("title", "emphasis") or (block.text or "").strip():
        return ""
    return _content(opening, None)


def _options(node: Node, solution: str) -> Node | None:
    """A test question's last lettered list, unless its items are parts to answer."""
    lists = node.findall("{*}problem//{*}list[@number-style='lower-alpha']")
    if not lists or _CHOICE.fullmatch(solution):
        return lists[-1] if lists else None
    has_parts = any(_ASKS_FOR_PARTS.match(_text([item])) for item in _items(lists[-1]))
    return lists[-1] if node.get("type") == "ap-test-prep" and not solution and not has_parts else None


def _items(listing: Node | None) -> list[Node]:
    return [] if listing is None else listing.findall("{*}item")


def _figures(question: Sequence[Node], path: Path) -> tuple[Path, ...]:
    """The book's files for the images in a question, and in the figures of its module that it links to."""
    book = path.parents[2].resolve()
    sources = (image.get("src", "") for block in question for image in _images(block))
    files = dict.fromkeys((path.parent / source).resolve() for source in sources)
    return tuple(file for file in files if file.is_relative_to(book) and file.is_file())


def _images(block: Node) -> Iterator[Node]:
    yield from block.iter("{*}image")
    for target in (link.get("target-id") for link in block.iter("{*}link") if not link.get("document")):
        for figure in block.getroottree().iter("{*}figure"):
            if target and figure.get("id") == target:
                yield from figure.iter("{*}image")


def _text(blocks: Sequence[Node], without: Node | None = None) -> str:
    return " ".join("".join(_written(block, without) for block in blocks).split())


def _written(node: Node, without: Node | None) -> str:
    name = tag(node)
    if node is without or name in _UNREAD or (name == "title" and _names_example(node)):
        return " "
    if name == "math":
        return plain(node)
    if name == "list" and node.get("list-type") == "enumerated":
        items = zip(ascii_lowercase, _items(node), strict=False)
        return "".join(f" ({letter}) {_content(item, without)} " for letter, item in items)
    text = _content(node, without)
    if name in _SCRIPTS:
        return script(_SCRIPTS[name], text)
    if name == "link":
        return text or _LINK_WORDS
    return text if name in _INLINE else f" {text} "


def _content(node: Node, without: Node | None) -> str:
    """An entity is left out."""
    pieces = ((_written(c, without) if isinstance(c.tag, str) else "") + (c.tail or "") for c in node)
    return (node.text or "") + "".join(pieces)


def _names_example(title: Node) -> bool:
    """Whether a title opens an example that has its name in its first paragraph."""
    paragraph = title.getparent()
    example = None if paragraph is None else paragraph.getparent()
    return example is not None and tag(example) == "example" and example[0] is paragraph


def _parts(text: str) -> dict[str, str]:
    """The text by part, or all of it under "". A letter out of turn only refers to a part."""
    marks: list[re.Match[str]] = []
    for mark in _PART.finditer(text):
        if (mark[1] or mark[2]) == ascii_lowercase[len(marks)]:
            marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    return {m[1] or m[2]: text[m.end() : end] for m, end in zip(marks, ends, strict=False)} or {"": text}


def _result(printed: str) -> Quantity | None:
    """What a lone quantity, or one chain of equalities, comes to."""
    *steps, last = printed.translate(_FOLDS).strip(" .;,").split("=")
    if any(map(_PROSE.search, steps)) or any(map(_NEW_EQUATION.search, steps)):
        return None
    if not (found := _RESULT.fullmatch(last.strip())) or _QUALIFIER.search(found["remark"] or ""):
        return None
    unit = re.sub(r"[^\W\d]+|[%°]", lambda word: _SPELLINGS.get(word[0], word[0]), found["unit"] or "")
    if not all(map(_UNITS.fullmatch, re.findall(r"[^\W\d]+", unit))):
        return None
    try:
        size(unit := unit.replace(" ", ""))
    except ValueError:
        return None
    return Quantity(float(f"{found['digits'].replace(',', '')}e{found['power'] or 0}"), unit)
