"""Text that never harms a terminal."""


def printable(value: object) -> str:
    """As text, with control characters and undecodable bytes spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


def one_line(value: object) -> str:
    r"""As `printable`, with its lines joined.

    >>> print(one_line("can't read\n  \x1b[2Jscan.png"))
    can't read \x1b[2Jscan.png
    """
    return printable(" ".join(map(str.strip, str(value).splitlines())))
