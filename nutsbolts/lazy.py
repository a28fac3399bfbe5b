"""Names that a package offers at once, and imports on first use, so that the command line starts fast."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module


def importer(package: str, modules: Mapping[str, Collection[str]]) -> Callable[[str], object]:
    """A package's `__getattr__`. `modules` has the names that each of its modules gives it."""
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find
