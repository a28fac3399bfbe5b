"""Pictures that are drawn where MLflow may be out of reach, and that later runs log again."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from nutsbolts.tasks.store import safe_name
from nutsbolts.tasks.tracking import Tracker


@dataclass(frozen=True)
class Album(Tracker):
    """Takes a tracker's pictures, and its `scratch` files, into a folder. It belongs to no run."""

    @classmethod
    def at(cls, folder: Path) -> "Album":
        return cls(uri="", experiment_id="", run_id="", scratch=folder / "scratch")

    def image(self, picture: Image.Image, *path: str) -> str:
        file = self._pictures / f"{safe_name('/'.join(path))}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        picture.save(file, compress_level=1)
        return str(file)

    def hand_to(self, tracker: Tracker) -> None:
        for file in sorted(self._pictures.rglob("*.png")):
            with Image.open(file) as picture:
                tracker.image(picture, *file.relative_to(self._pictures).with_suffix("").parts)
        if self.scratch.is_dir():
            shutil.copytree(self.scratch, tracker.scratch, dirs_exist_ok=True)

    @property
    def _pictures(self) -> Path:
        return self.scratch.with_name("pictures")
