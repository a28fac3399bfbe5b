"""A stage's values, and its polls, as JSON."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, ConfigDict, PlainSerializer, PydanticUserError, TypeAdapter
from pydantic_core import CoreConfig, SchemaSerializer
from pydantic_core.core_schema import plain_serializer_function_ser_schema

from nutsbolts.solver.pipeline.polling import Poll
from nutsbolts.solver.pipeline.stage import Stage

_EXACT = ConfigDict(ser_json_inf_nan="constants", ser_json_bytes="base64", val_json_bytes="base64")
_SPELLING = CoreConfig(ser_json_inf_nan="constants", ser_json_bytes="base64")
_IN_ORDER = plain_serializer_function_ser_schema(lambda members: sorted(map(repr, members)))


def _as_lists(value: object) -> object:
    if type(value) is tuple:
        return [_as_lists(part) for part in value]
    plain = value.item() if isinstance(value, np.generic) else value
    if type(plain) not in (str, int, float, bool, type(None)):
        raise ValueError(f"a {type(value).__name__} needs a type")
    return plain


def _as_tuples(value: object) -> object:
    if isinstance(value, dict):
        raise ValueError("a JSON object can't be a value unless the stage has a `value_type`")
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


_Untyped = Annotated[Any, PlainSerializer(_as_lists), AfterValidator(_as_tuples)]


class Codec:
    """Writes and reads the values of one stage as JSON, by its `value_type`."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        kind: Any = _Untyped if stage.value_type is Any else stage.value_type
        # Only a container of the type may be given a configuration.
        try:
            self._values: TypeAdapter[list[Hashable]] = TypeAdapter(list[kind], config=_EXACT)
            self._polls: TypeAdapter[list[Poll[Any]]] = TypeAdapter(list[Poll[kind]], config=_EXACT)
            self._proposals: TypeAdapter[list[tuple[Hashable, float]]] = TypeAdapter(
                list[tuple[kind, float]], config=_EXACT
            )
        except PydanticUserError as error:
            raise ValueError(
                f"the `value_type` of stage {stage.name!r} can't be stored as JSON; "
                "use a dataclass, a NamedTuple or a frozen pydantic model of plain fields"
            ) from error
        self._spelling = SchemaSerializer(_sorting_sets(self._values.core_schema), _SPELLING)

    def __reduce__(self) -> tuple[type["Codec"], tuple[Stage]]:
        return Codec, (self._stage,)

    def digest(self, values: Sequence[Hashable], support: Sequence[float] = ()) -> str:
        """Identifies some candidates, and their order."""
        spelt = self._spelling.to_json(list(values), warnings=False)
        return hashlib.sha256(spelt + np.array(support, float).tobytes()).hexdigest()

    def write(self, value: Hashable) -> str:
        return self._values.dump_json([value], warnings=False).decode()[1:-1]

    def read(self, text: str) -> Hashable:
        return self._values.validate_json(f"[{text}]")[0]

    def write_proposals(self, proposals: Mapping[Hashable, float]) -> bytes | None:
        """None if a value would not come back as it was."""
        try:
            content = self._proposals.dump_json(list(proposals.items()), warnings=False)
            return content if self.read_proposals(content) == proposals else None
        except (ValueError, TypeError):  # What came back may not even be hashable.
            return None

    def read_proposals(self, content: bytes) -> dict[Hashable, float]:
        return dict(self._proposals.validate_json(content))

    def write_poll(self, poll: Poll[Any]) -> bytes:
        return self._polls.dump_json([poll], warnings=False)

    def read_poll(self, content: bytes) -> Poll[Any]:
        (poll,) = self._polls.validate_json(content)
        return poll

    def round_trip(self, poll: Poll[Any]) -> tuple[bytes, Poll[Any]]:
        """A poll as JSON, and as read back. Raises ValueError if that changes a value."""
        try:
            content = self.write_poll(poll)
            if (back := self.read_poll(content)).values == poll.values:
                return content, back
        except ValueError:
            if all(map(self._survives, poll.values)):
                raise
        lost = next(value for value in poll.values if not self._survives(value))
        raise ValueError(
            f"the value {lost!r} of stage {self._stage.name!r} doesn't come back from JSON as it was; "
            f"give the stage a `value_type` that describes this {type(lost).__name__} and all that it holds"
        )

    def _survives(self, value: Hashable) -> bool:
        try:
            return self.read(self.write(value)) == value
        except ValueError:
            return False


def _sorting_sets(schema: Any) -> Any:
    """A pydantic schema that writes a set alike in every process, whose order of members is its own."""
    if isinstance(schema, list):
        return list(map(_sorting_sets, schema))
    if type(schema) is not dict:
        return schema
    rebuilt = {key: _sorting_sets(part) for key, part in schema.items()}
    return rebuilt | {"serialization": _IN_ORDER} if schema.get("type") in ("set", "frozenset") else rebuilt
