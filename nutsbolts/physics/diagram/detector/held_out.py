"""Out-of-fold detections: what was found in each training figure by a network that never saw it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse.csgraph import connected_components

from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.scene import Element

_THUMBNAIL = 24
_ALIKE = 0.55  # the correlation of two thumbnails
_RUNS_EACH = 8

_DETECTION = pa.struct(
    {
        "kind": pa.string(),
        "points": pa.list_(pa.list_(pa.float32())),
        "radius": pa.float32(),
        "name": pa.string(),
        "score": pa.float32(),
    }
)
_SCHEMA = pa.schema({"digest": pa.string(), "detections": pa.list_(_DETECTION)}, {"format_version": "1"})


def assign_folds(images: Sequence[Pixels], folds: int) -> list[int]:
    """A fold for each image. Near copies share one, and so do most neighbours, which are often variants."""
    small = [cv2.resize(image, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA) for image in images]
    thumbnails = np.array(small).reshape(len(images), _THUMBNAIL**2, 3).mean(axis=2)
    thumbnails -= thumbnails.mean(axis=1, keepdims=True)
    thumbnails /= np.linalg.norm(thumbnails, axis=1, keepdims=True).clip(min=1)
    _, groups = connected_components(thumbnails @ thumbnails.T > _ALIKE)
    _, firsts = np.unique(groups, return_index=True)
    run = max(1, len(images) // (_RUNS_EACH * folds))
    return [int(firsts[group] // run % folds) for group in groups]


def write_held_out(path: Path, by_digest: Mapping[str, Mapping[Element, float]]) -> None:
    rows = [
        {"digest": digest, "detections": [asdict(thing) | {"score": score} for thing, score in found.items()]}
        for digest, found in by_digest.items()
    ]
    pq.write_table(pa.Table.from_pylist(rows, _SCHEMA), path, compression="zstd")


def read_held_out(path: Path) -> dict[str, dict[Element, float]]:
    return {
        row["digest"]: {
            Element(d["kind"], d["points"], d["radius"], d["name"]): d["score"] for d in row["detections"]
        }
        for row in pq.ParquetFile(path).read().to_pylist()
    }
