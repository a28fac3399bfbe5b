"""A small pipeline for the tests of workers and faults, which copy this file into a project of their own.

It notes all that it does in `log`. A file named `hang` or `die` makes its proposer do so, once.
"""

import os
import signal
import time
from pathlib import Path

from PIL import Image

from nutsbolts import Pipeline

HOME = Path(__file__).parent


def note(*words):
    with (HOME / "log").open("a") as log:
        print(*words, os.getpid(), file=log)


def ordered(fault):
    try:
        (HOME / fault).rename(HOME / f"{fault}.done")
    except FileNotFoundError:
        return False
    return True


def draw(text, prediction):
    note("draw", text.split()[0])
    return Image.new("L", (2, 2))


pipeline = Pipeline(Path.read_text, name="market", suffixes=".txt", draw=draw)
word = pipeline.stage("word")
price = pipeline.stage("price", after=word, at_most_one=True)


@word.proposer
def words(text):
    if ordered("hang"):
        time.sleep(50)
    if ordered("die"):
        os.kill(os.getpid(), signal.SIGKILL)
    note("words", text.split()[0])
    return text.split()


@word.judge
def digits(text, candidate):
    return candidate.isdigit()


@word.learner
def shape(text, candidate):
    return {"length": len(candidate), "last": ord(candidate[-1])}


@price.proposer
def numbers(text, word):
    return {int(each): word.support(each) for each in word if each.isdigit()}


@price.judge
def dear(text, candidate):
    return candidate > 50


@pipeline.relation(price, word, batch=True)
def spelt(prices, words):
    note("gather", min(each for each in words if each.startswith("#")))
    return [(each, str(each)) for each in prices]


pipeline.rule("Price(P) & Spelt(P, W) -> Word(W)")
