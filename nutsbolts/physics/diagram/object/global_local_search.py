"""Global and local search (Rantalankila, Kannala and Rahtu) over a graph of superpixels."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.maps import THUMBNAIL_SCALE, Array, superpixels, thumbnail
from nutsbolts.physics.diagram.object.objectness import window_objectness
from nutsbolts.physics.diagram.object.shapes import best_boxes
from nutsbolts.physics.scene import Element

_MAX_SUPERPIXELS = 400
_MAX_SEEDS = 16
_COLOUR_SCALE = 80
_SIZE_WEIGHT = 10
_FOREGROUND_BIASES = (0.0, 0.25)
_SMOOTHNESS = 4
_CERTAIN = 10**8


def global_local_search(figure: Figure) -> dict[Element, float]:
    """Regions from merging neighbours greedily, and from cutting the whole graph; objectness ranks them."""
    numbers = superpixels(figure)
    count = int(numbers.max()) + 1
    if not 1 < count <= _MAX_SUPERPIXELS:
        return {}
    areas = np.bincount(numbers.ravel())
    sums = [np.bincount(numbers.ravel(), channel) for channel in thumbnail(figure).reshape(-1, 3).T]
    colours = np.stack(sums, axis=1) / areas[:, None]
    borders = _shared_borders(numbers, count)
    on_frame = np.bincount(
        np.concatenate([numbers[0], numbers[-1], numbers[:, 0], numbers[:, -1]]), None, count
    )

    pieces = np.array([(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(numbers + 1)])
    groups = [*_merged(colours, areas, borders), *_cut(colours, areas, borders, on_frame)]
    unions = [(*pieces[group, :2].min(axis=0), *pieces[group, 2:].max(axis=0)) for group in groups]
    boxes = np.unique(np.vstack([pieces, *unions]), axis=0) / THUMBNAIL_SCALE
    return best_boxes(figure, boxes, window_objectness(figure, boxes))


def _shared_borders(numbers: Array, count: int) -> Array:
    """The length of the border between each two superpixels."""
    lengths = np.zeros((count, count))
    for a, b in ((numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1])):
        np.add.at(lengths, (a[a != b], b[a != b]), 1)
    return lengths + lengths.T


def _unlikeness(colours: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(colours - others, axis=-1) / _COLOUR_SCALE)


def _merged(colours: Array, areas: Array, borders: Array) -> Iterator[list[int]]:
    """Local search: join the smallest and most alike neighbours, until one region is left."""
    colours, shares, touching = colours.copy(), areas / areas.sum(), borders > 0
    members = [[i] for i in range(len(areas))]
    while touching.any():
        a, b = np.nonzero(touching)
        best = (_unlikeness(colours[a], colours[b]) + _SIZE_WEIGHT * (shares[a] + shares[b])).argmin()
        kept, gone = a[best], b[best]
        colours[kept] = np.average(colours[[kept, gone]], axis=0, weights=shares[[kept, gone]])
        shares[kept] += shares[gone]
        members[kept] = members[kept] + members[gone]
        touching[kept] = touching[:, kept] = touching[kept] | touching[gone]
        touching[gone] = touching[:, gone] = touching[kept, kept] = False
        yield members[kept]


def _cut(colours: Array, areas: Array, borders: Array, on_frame: Array) -> Iterator[list[int]]:
    """Global search: minimum cuts between one seed and the superpixel that lines most of the frame."""
    source, sink, ground = len(areas), len(areas) + 1, int(on_frame.argmax())
    apart = _unlikeness(colours[:, None], colours[None])
    capacity = np.pad(_SMOOTHNESS * borders * np.exp(-apart), (0, 2))
    seeds = [seed for seed in np.argsort(-areas, kind="stable") if seed != ground][:_MAX_SEEDS]
    for seed in seeds:
        for bias in _FOREGROUND_BIASES:
            liking = areas * (np.tanh(apart[ground]) - np.tanh(apart[seed]) + bias)
            capacity[source, :source] = liking.clip(0)
            capacity[:source, sink] = (-liking).clip(0)
            capacity[source, seed] = capacity[ground, sink] = _CERTAIN
            graph = csr_array(capacity.astype(np.int32))
            spare = (graph - maximum_flow(graph, source, sink).flow) > 0
            chosen = np.isin(np.arange(source), breadth_first_order(spare, source)[0])
            yield breadth_first_order(borders * np.outer(chosen, chosen), seed)[0].tolist()
