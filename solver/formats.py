"""What every reader of a stored file asks first: whether it is from a later release."""

from pathlib import Path


class NewerFormatError(ValueError):
    """The file is sound, but only a later release can read it."""


def check_format(path: str | Path, found: int, newest: int) -> None:
    """
    >>> check_format("model.json", 3, 1)
    Traceback (most recent call last):
    nutsbolts.solver.formats.NewerFormatError: model.json has format 3, and this release reads up to 1; ...
    """
    if found > newest:
        raise NewerFormatError(
            f"{path} has format {found}, and this release reads up to {newest}; upgrade nutsbolts"
        )
