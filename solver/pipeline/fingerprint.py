"""A digest of code and of all that it names, which is the same in every process.

Your own code and ours is followed name by name, so editing a helper changes the digest of its callers and of
nothing else. An installed library counts by name and version. The contents of files don't count.
"""

import copyreg
import dis
import hashlib
import inspect
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from nutsbolts.solver.pipeline.approximator import package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.polling import poll_stage

_ATOMS = (type(None), type(...), bool, int, float, complex, str)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_REDUCE_PROTOCOL = 4


@dataclass(frozen=True)
class Fingerprints:
    """Digests of the code of a pipeline's parts. Each covers `load`, and none covers a timeout.

    `stages` is of a stage's options. `voters`, by stage and name, is of an approximator and of the types that
    it is shown. A `fit` and a table are left out: they count by the state that they hand over.
    """

    stages: Mapping[str, str]
    voters: Mapping[tuple[str, str], str]

    @classmethod
    def of(cls, pipeline: Blueprint) -> "Fingerprints":
        digest = partial(fingerprint, packages=own_packages(pipeline))
        shared = digest((poll_stage, type(pipeline).load, pipeline._load))
        types = {name: digest((stage.value_type, stage.kind)) for name, stage in pipeline.stages.items()}
        stages = {name: digest((shared, replace(s, approximators={}))) for name, s in pipeline.stages.items()}
        voters = {}
        for stage, voter in pipeline.voters():
            shown = [types[name] for name in (stage, *voter.reads)]
            own = replace(voter, timeout=None, fit=None, table=None)
            voters[stage, voter.name] = digest((shared, shown, own))
        return cls(stages, voters)


def own_packages(pipeline: Blueprint) -> set[str]:
    """Those that hold its approximators, whose code is followed even if it is installed."""
    return {package_of(voter.function) for _, voter in pipeline.voters()}


def fingerprint(thing: object, packages: Collection[str] = ()) -> str:
    """SHA-256 of a thing and all that it reaches. `packages` are followed even if they are installed.

    >>> fingerprint(lambda x: x + 1) == fingerprint(lambda x: x + 1) != fingerprint(lambda x: x + 2)
    True
    """
    walk, digest, waiting = _Walk({"nutsbolts", *packages}), hashlib.sha256(), [thing]
    seen: dict[int, tuple[int, object]] = {}  # Holds each object, so that its id is not used again.
    while waiting:
        thing = waiting.pop()
        if type(thing) in _ATOMS:
            digest.update(f"{thing!a};".encode())
        elif type(thing) is bytes:
            digest.update(b"%d bytes;" % len(thing) + thing)
        elif id(thing) in seen:
            digest.update(b"as %d;" % seen[id(thing)][0])
        else:
            # Whether equal constants are one object is up to the compiler.
            if type(thing) not in (tuple, frozenset, CodeType):
                seen[id(thing)] = len(seen), thing
            parts = walk.parts(thing)
            digest.update(f"{type(thing).__name__} of {len(parts)};".encode())
            waiting += parts
    return digest.hexdigest()


@dataclass(frozen=True)
class _Walk:
    packages: Collection[str]

    def parts(self, thing: Any) -> list[object]:
        """What a thing is made of."""
        if type(thing) in (tuple, list):
            return list(thing)
        if type(thing) in (set, frozenset):
            return sorted(thing, key=repr)
        if type(thing) in (dict, MappingProxyType):
            return list(thing.items())
        if isinstance(thing, CodeType):
            signature = thing.co_argcount, thing.co_kwonlyargcount, thing.co_varnames
            return [thing.co_code, thing.co_exceptiontable, thing.co_consts, thing.co_names, signature]
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, ModuleType):
            return _members(thing) if self._follows(thing.__name__) else _release(thing.__name__)
        if isinstance(thing, type):
            own = self._follows(thing.__module__)
            return [
                thing.__qualname__,
                *((thing.__bases__, *_members(thing)) if own else _release(thing.__module__)),
            ]
        if isinstance(thing, property):
            return [thing.fget]
        if isinstance(thing, staticmethod | classmethod):
            return [thing.__func__]
        wrapped = inspect.getattr_static(thing, "__wrapped__", None)
        if wrapped is not None and not self._follows(type(thing).__module__):
            return [type(thing), wrapped]
        return [type(thing), *_state(thing)]

    def _function(self, function: FunctionType) -> list[object]:
        held: list[object] = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The variable is not yet assigned.
                held.append(cell.cell_contents)
        home, code = function.__globals__, function.__code__
        if not self._follows(home.get("__name__", "")):
            return [code.co_qualname, *_release(home["__name__"]), *held]
        held += [home[name] for name in _globals(code) if name in home]
        for name, names, level in _imports(code):
            if level or self._follows(name):
                with suppress(ImportError):
                    held.append(__import__(name, home, None, names, level))
        named = [part for thing in held for part in self._narrowed(thing, _words(code))]
        return [code, function.__defaults__, function.__kwdefaults__, vars(function), *named]

    def _narrowed(
        self, thing: object, words: Collection[str], within: tuple[object, ...] = ()
    ) -> Iterator[object]:
        """Of a module, only the members that the code mentions."""
        if not (isinstance(thing, ModuleType) and self._follows(thing.__name__)):
            yield thing
        elif thing not in within:
            for word in words:
                if word in vars(thing):
                    yield from self._narrowed(vars(thing)[word], words, (*within, thing))

    def _follows(self, module: str) -> bool:
        package = module.partition(".")[0]
        return package not in sys.stdlib_module_names and (
            package in self.packages or not is_installed(package)
        )


@cache
def is_installed(package: str) -> bool:
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):  # A script or a notebook.
        return False
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(_LIBRARY_FOLDERS.intersection(Path(place).parts) for place in places if place)


def _release(module: str) -> list[object]:
    package = sys.modules.get(module.partition(".")[0])
    return [module, str(inspect.getattr_static(package, "__version__", ""))]


def _members(owner: type | ModuleType) -> list[object]:
    """Attributes, less the records that Python and libraries keep under special names."""
    members: Mapping[str, object] = vars(owner)
    return [
        (name, member)
        for name, member in members.items()
        if isinstance(member, FunctionType | staticmethod | classmethod) or not name.startswith("__")
    ]


def _state(thing: Any) -> list[object]:
    """What `copy` would rebuild an object from; nothing for such things as locks and open files."""
    try:
        if hasattr(type(thing), "__array__") and not hasattr(type(thing), "keys"):
            array = np.asarray(thing.detach().cpu() if hasattr(thing, "detach") else thing)
            return [
                str(array.dtype),
                array.shape,
                array.tolist() if array.dtype.hasobject else array.tobytes(),
            ]
        reduce = copyreg.dispatch_table.get(type(thing))
        recipe = reduce(thing) if reduce else thing.__reduce_ex__(_REDUCE_PROTOCOL)
        if isinstance(recipe, str):
            return [recipe]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]
    except Exception:  # An object may refuse with any error.
        return []


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


@cache
def _steps(code: CodeType) -> list[tuple[str, Any]]:
    steps = (step for part in _nested(code) for step in dis.get_instructions(part))
    return [(step.opname, step.argval) for step in steps if step.opname != "EXTENDED_ARG"]


def _globals(code: CodeType) -> list[str]:
    return sorted({name for operation, name in _steps(code) if operation in ("LOAD_GLOBAL", "LOAD_NAME")})


def _words(code: CodeType) -> list[str]:
    """Every name and string in the code."""
    return sorted({word for _, word in _steps(code) if isinstance(word, str)})


def _imports(code: CodeType) -> list[tuple[str, tuple[str, ...], int]]:
    """The module, the names taken from it, and the number of leading dots, of each import statement."""
    steps = _steps(code)
    return [
        (name, steps[i - 1][1] or (), steps[i - 2][1])
        for i, (operation, name) in enumerate(steps)
        if operation == "IMPORT_NAME"
    ]
