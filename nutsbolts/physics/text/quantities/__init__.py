"""The amounts that a plain text mentions. Each finder is a proposer, and their spans may overlap."""

from nutsbolts.physics.text.quantities.in_digits import bare_numbers, with_units
from nutsbolts.physics.text.quantities.in_letters import symbols
from nutsbolts.physics.text.quantities.mention import Mention
from nutsbolts.physics.text.quantities.number_words import in_words

__all__ = ["FINDERS", "Mention", "bare_numbers", "in_words", "mentions", "symbols", "with_units"]

FINDERS = with_units, in_words, bare_numbers, symbols


def mentions(plain: str) -> list[Mention]:
    """What any finder finds, in the order of the text.

    >>> [str(found.amount) for found in mentions("Two carts of mass m go from 5 to 10 m/s with μ = 0.2.")]
    ['2', 'm', '5 m/s', '10 m/s', '0.2']
    """
    found = dict.fromkeys(mention for finder in FINDERS for mention in finder(plain))
    return sorted(found, key=lambda mention: (mention.start, mention.end))
