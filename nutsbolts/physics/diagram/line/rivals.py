"""How a line compares with the other candidates that claim its stroke."""

from collections.abc import Mapping

import numpy as np

from nutsbolts.physics.diagram.line.segments import Numbers, Segments, point_of

_ALONG = 4.0
_BESIDE = 12.0
_OVERLAPPING = 0.5  # of the shorter
_ALIKE = 0.65  # of the longer


def leads(chords: Segments, beliefs: Mapping[str, Numbers]) -> dict[str, Numbers]:
    """For each named belief, each chord's lead over its best rival of each sort.

    >>> chords = Segments([((0, 0), (100, 0)), ((0, 1), (40, 1))])
    >>> leads(chords, {"vote": np.array([0.75, 0.5])})["vote_lead_longer"].tolist()
    [0.75, -0.25]
    """
    along, beside = (
        np.array([chords.shared(point_of(start), point_of(end), within) for start, end in chords.ends])
        for within in (_ALONG, _BESIDE)
    )
    own, other = chords.lengths[:, None], chords.lengths
    overlapping, alike = _OVERLAPPING * np.minimum(own, other), _ALIKE * np.maximum(own, other)
    sorts = {
        "twin": along >= alike,
        "longer": (along >= overlapping) & (along < alike) & (other > own),
        "shorter": (along >= overlapping) & (along < alike) & (other <= own),
        "beside": (along < 0) & (beside >= alike),
    }
    np.fill_diagonal(sorts["twin"], False)
    return {
        f"{name}_lead_{sort}": belief - (belief * rivals).max(axis=1, initial=0)
        for name, belief in beliefs.items()
        for sort, rivals in sorts.items()
    } | {
        f"{name}_of_twins": np.maximum(belief, (belief * sorts["twin"]).max(axis=1, initial=0))
        for name, belief in beliefs.items()
    }
