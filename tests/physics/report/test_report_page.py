from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from lxml import html
from PIL import Image

from nutsbolts.physics import Problem
from nutsbolts.physics.report import as_page


def texts(page, path):
    return [element.text_content() for element in html.fromstring(page).xpath(path)]


def test_the_text_is_whole_and_its_quantities_are_marked(sled):
    page = as_page(sled)
    assert texts(page, "//p[@class='problem']") == [sled.text]
    assert texts(page, "//mark") == ["2.0 kg", "6.0 N"]
    assert texts(as_page(replace(sled, spans={})), "//mark") == ["2.0 kg", "6.0 N"]
    assert texts(page, "//mark[@title='mass of the sled']") == ["2.0 kg"]


def test_overlapping_quantities_repeat_no_text(sled):
    page = as_page(replace(sled, spans=dict(zip(sled.spans, [(2, 8), (4, 13)], strict=True))))
    assert texts(page, "//p[@class='problem']") == [sled.text]


def test_the_working_the_reasons_and_the_literals_are_shown(sled):
    page = as_page(sled)
    assert "<strong>3.00 m/s<sup>2</sup></strong>" in page and "F<sub>net</sub> = m&thinsp;·&thinsp;a" in page
    assert texts(page, "//p[@class='notice']")[0].startswith("It needs the time.")
    assert texts(page, "//td")[:2] == ["mass(sled, 2 kg)", "0.96"]


def test_the_chosen_option_stands_out(answering):
    assert texts(as_page(answering("B")), "//li[@class='chosen']") == ["(B) 3 m/s2"]


def test_a_figure_is_inside_the_page_with_its_alt_text(with_figure):
    page, (parse,) = as_page(with_figure), with_figure.figures.values()
    (image,) = html.fromstring(page).xpath("//*[@src or @href]")
    assert image.get("alt") == parse.describe()
    picture = Image.open(BytesIO(b64decode(image.get("src").removeprefix("data:image/webp;base64,"))))
    assert picture.size == parse.overlay().size
    assert "url(" not in page and "@import" not in page


def test_a_users_words_are_never_markup(with_figure):
    words = "\"'><script>alert(1)<script> &amp; x^(<i>) \udcff"
    (parse,) = with_figure.figures.values()
    result = replace(
        with_figure,
        problem=Problem(words, id=words),
        text=words * 2,
        choices=((words, words),),
        figures={Path(words): parse},
        warnings=(words,),
    )
    page = as_page(result, title=words)
    assert b"<script" not in page.encode() and "<i>" not in page
    assert texts(page, "//h1") == [words.replace("\udcff", r"\udcff")]
