"""Write blurred, speckled receipts for receipts.py: `python examples/make_receipts.py FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SHOPS = ["Corner Deli", "Mill Bakery", "Olive & Fig", "Quill Books"]
GOODS = ["Tea", "Soup", "Bread", "Apples", "Pencils", "Cheese"]
SIZE, MARGIN, FONT_SIZE = (170, 170), 12, 13
MOST_TILT, BLURS, SPECKLE = 2, (0.3, 0.8), 16
TRAIN, TEST, NEW = "data/train", "data/test", "new"
COUNTS = {TRAIN: 30, TEST: 20, NEW: 3}


def receipt(rng: np.random.Generator) -> tuple[Image.Image, dict[str, str]]:
    """A scan, and its labels."""
    shop, prices = str(rng.choice(SHOPS)), rng.integers(50, 1500, 3) / 100
    total = f"{prices.sum():.2f}"
    rows = [shop, *(f"{rng.choice(GOODS)}  {price:.2f}" for price in prices), f"TOTAL  {total}"]
    rows.append(rng.choice(["Cash  50.00", "Thank you"]))
    image = Image.new("L", SIZE, "white")
    ImageDraw.Draw(image).text((MARGIN, MARGIN), "\n".join(rows), font_size=FONT_SIZE, spacing=MARGIN)
    image = image.rotate(rng.uniform(-MOST_TILT, MOST_TILT), Image.Resampling.BICUBIC, fillcolor="white")
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(rng.uniform(*BLURS))))
    speckled = rng.normal(pixels, SPECKLE).clip(0, 255).astype(np.uint8)
    return Image.fromarray(speckled), {"shop": shop, "total": total}


def write_receipts(folder: Path, counts: dict[str, int] = COUNTS) -> dict[Path, dict[str, str] | None]:
    """Half of the train receipts get labels, as do all the test ones. Returns those of the train ones."""
    rng, written = np.random.default_rng(0), {}
    for part, count in counts.items():
        (folder / part).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            path, (image, labels) = folder / part / f"{number:02}.png", receipt(rng)
            image.save(path)
            if known := part == TEST or (part == TRAIN and number % 2 == 0):
                path.with_suffix(".json").write_text(json.dumps(labels))
            if part == TRAIN:
                written[path] = labels if known else None
    return written


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else "receipts")
    write_receipts(target)
    print(f"Wrote {sum(COUNTS.values())} receipts to {target}")
