"""What is particular to one relation: its entity types, and the rules written for it."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

BUNDLED = Path(__file__).with_name("types")
SUBJECT, OBJECT = "⟨subject⟩", "⟨object⟩"
"""What stands for the two mentions in the sentence that a cue reads."""


def cue_pattern(cue: str) -> re.Pattern[str]:
    return re.compile(cue.replace("{subject}", SUBJECT).replace("{object}", OBJECT), re.IGNORECASE)


def _compiles(pattern: str) -> str:
    if strange := re.search(r"(?<!\\)\{(?!subject\}|object\})[A-Za-z]+\}", pattern):
        raise ValueError(f"{strange[0]} is no placeholder; there are {{subject}} and {{object}}")
    try:
        cue_pattern(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error.msg}") from None
    return pattern


_Name = Annotated[str, StringConstraints(min_length=1)]
_Pattern = Annotated[_Name, AfterValidator(_compiles)]


class RelationType(BaseModel):
    """A relation from entities of the type `subject` to those of the type `object`.

    name: As in the relation lines of a PubTator file.
    symmetric: Whether the order of the two doesn't matter.
    supports, opposes: Named cues: regular expressions that are searched for in a sentence, whatever its case.
        In them, `{subject}` and `{object}` stand for the two mentions.
    morphology: By entity type, a regular expression for names that their spelling gives away.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name
    subject: _Name
    object: _Name
    symmetric: bool = False
    supports: dict[_Name, _Pattern] = {}
    opposes: dict[_Name, _Pattern] = {}
    morphology: dict[_Name, _Pattern] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.symmetric and self.subject != self.object:
            raise ValueError("a symmetric relation needs one type as both subject and object")
        if strange := self.morphology.keys() - set(self.entity_types):
            raise ValueError(f"morphology has {min(strange)!r}, but the types are {list(self.entity_types)}")
        return self

    @property
    def entity_types(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.subject, self.object)))

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """Read a TOML file of these fields, or a bundled type by its name.

        >>> RelationType.load("chemical-disease").entity_types
        ('Chemical', 'Disease')
        """
        bundled = {path.stem: path for path in sorted(BUNDLED.glob("*.toml"))}
        path = bundled.get(str(source), Path(source))
        if not path.is_file():
            raise ValueError(
                f"{source} is neither a TOML file nor a bundled relation type, of {list(bundled)}"
            )
        try:
            return cls.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValidationError as error:
            raise ValueError(f"{path}: {first_fault(error)}") from None
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None


def first_fault(error: ValidationError) -> str:
    """The field, if there is one, and what is wrong with it."""
    fault = error.errors()[0]
    field, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    return f"{field}: {message}" if field else message
