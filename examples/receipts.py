"""The shop and the total of scanned receipts, by OCR and rules: the code of docs/pipelines/tutorial.md."""

import io
import re
import subprocess
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from PIL import Image, ImageFilter

from nutsbolts import Candidates, Example, Pipeline

TESSERACT = ["env", "OMP_THREAD_LIMIT=1", "tesseract", "stdin", "stdout", "--psm", "6"]
PRICE = re.compile(r"\d+\.\d\d")

pipeline = Pipeline(name="receipts", suffixes=[".png"])
line = pipeline.stage("line")
shop = pipeline.stage("shop", after=line, exactly_one=True)
total = pipeline.stage("total", after=line, exactly_one=True)


def ocr(scan: Path, zoom: int, blur: float) -> list[str]:
    image, png = Image.open(scan), io.BytesIO()
    image.resize((zoom * image.width, zoom * image.height)).filter(ImageFilter.BoxBlur(blur)).save(png, "PNG")
    read = subprocess.run(TESSERACT, input=png.getvalue(), capture_output=True, check=True)
    return [text for text in read.stdout.decode().splitlines() if text.strip()]


for name, zoom, blur in [("ocr_plain", 1, 0), ("ocr_zoomed", 2, 0), ("ocr_smoothed", 3, 3)]:
    line.proposer(partial(ocr, zoom=zoom, blur=blur), name=name, timeout=30)


@shop.proposer
def no_digits(scan: Path, line: Candidates[str]) -> dict[str, float]:
    return {text: line.support(text) for text in line if not re.search(r"\d", text)}


def shop_names(examples: list[Example]) -> set[str]:
    return {name for example in examples for name in example.true}


@shop.proposer(fit=shop_names)
def known_shop(scan: Path, line: Candidates[str], state: set[str]) -> list[str]:
    return [name for text in line for name in get_close_matches(text, state, n=1)]


@total.proposer
def prices(scan: Path, line: Candidates[str]) -> list[str]:
    return PRICE.findall(" ".join(line))


@total.judge
def largest(scan: Path, price: str, line: Candidates[str]) -> bool:
    return float(price) == max(map(float, prices(scan, line)))


@total.judge
def after_keyword(scan: Path, price: str, line: Candidates[str]) -> bool:
    return any(text.upper().startswith("TOT") and price in text.split() for text in line)


@pipeline.relation(line, total)
def states_total(text: str, price: str) -> bool:
    return text == f"TOTAL {price}"


pipeline.rule("Line(L) & StatesTotal(L, T) -> Total(T)")
pipeline.rule("Total(T) & StatesTotal(L, T) -> Line(L)")

if __name__ == "__main__":
    from make_receipts import write_receipts

    labels = write_receipts(Path("receipts"))
    model = pipeline.fit(list(labels), labels)
    print(model.trust.round(2), model.predict(Path("receipts/new/00.png")), sep="\n\n")
