import pytest

from nutsbolts.datasets.cnxml import is_book, printed_key, read_book
from nutsbolts.physics.language.statements import Quantity

LETTERED = '<list list-type="enumerated" number-style="lower-alpha">{}</list>'
SIMPLE = '<exercise id="e"><problem><para>How far?</para></problem></exercise>'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def collection(book, slug, **titles):
    chapters = "".join(
        f'<subcollection><title>{title}</title><content><module document="{name}"/></content></subcollection>'
        for name, title in titles.items()
    )
    text = f'<collection xmlns="http://cnx.rice.edu/collxml"><content>{chapters}</content></collection>'
    write(book / f"collections/{slug}.collection.xml", text)


def module(book, name, content, doctype=""):
    spaces = 'xmlns="http://cnx.rice.edu/cnxml" xmlns:m="http://www.w3.org/1998/Math/MathML"'
    write(book / f"modules/{name}/index.cnxml", f"{doctype}<document {spaces}>{content}</document>")


def only(book, content, doctype=""):
    collection(book, "primer", m1="Sleds")
    module(book, "m1", content, doctype)
    (record,), skipped = read_book(book)
    assert not skipped
    return record


def test_an_exercise_with_parts_and_figures(tmp_path):
    write(tmp_path / "media/sled.png", "")
    parts = LETTERED.format("<item>Find its weight.</item><item>Why?</item>")
    record = only(
        tmp_path,
        '<figure id="f"><image src="../../media/sled.png"/><caption>Snow</caption></figure><exercise id="e">'
        '<problem><para>A sled (<link target-id="f"/>) has <m:math><m:msub><m:mi>m</m:mi><m:mn>1</m:mn>'
        '</m:msub></m:math> = 2 kg.</para><media><image src="../../media/absent.png"/></media>'
        f"{parts}</problem><solution>a. 19.6 N; b. Gravity.</solution></exercise>",
    )
    assert record.problem.text == "A sled (the figure) has m_1 = 2 kg. (a) Find its weight. (b) Why?"
    assert record.problem.figures == ((tmp_path / "media/sled.png").resolve(),)
    assert (record.id, record.source, record.answers) == ("m1-e", "primer", {"a": Quantity(19.6, "N")})


@pytest.mark.parametrize(("solution", "key"), [("<solution>(b)</solution>", {"": "b"}), ("", {})])
def test_choices(tmp_path, solution, key):
    options = LETTERED.format("<item>1 m/s<sup>2</sup></item><item>none</item>")
    problem = f"<problem><para>Which?</para>{options}</problem>"
    record = only(tmp_path, f'<exercise id="e" type="ap-test-prep">{problem}{solution}</exercise>')
    assert (record.problem.text, record.problem.choices) == ("Which?", (("a", "1 m/s^2"), ("b", "none")))
    assert record.answers == key


def test_a_worked_example(tmp_path):
    record = only(
        tmp_path,
        '<example id="x"><para><title>A Sled</title>How fast?</para><para><title>Solution</title>Divide.'
        "</para><para><title>Significance</title>Slow.</para></example>",
    )
    assert (record.problem.text, record.solution) == ("How fast?", "Solution Divide.")


def test_entities_and_files_outside_the_book_are_not_read(tmp_path):
    write(tmp_path / "outside.txt", "private")
    record = only(
        tmp_path / "book",
        SIMPLE.replace("How far?", 'How &x;far?<image src="../../../outside.txt"/>'),
        f'<!DOCTYPE document [<!ENTITY x SYSTEM "{(tmp_path / "outside.txt").as_uri()}">]>',
    )
    assert (record.problem.text, record.problem.figures) == ("How far?", ())


def test_a_bundle_gives_its_mechanics_and_reports_bad_modules(tmp_path):
    collection(tmp_path, "college-physics-2e", m1="Kinematics", m2="Optics", m4="Kinematics", m5="Kinematics")
    collection(tmp_path, "college-physics-ap-courses-2e", m1="Kinematics", m3="Kinematics")
    for name in ("m1", "m2", "m3"):
        module(tmp_path, name, SIMPLE)
    module(tmp_path, "m4", "<unclosed>")
    records, skipped = read_book(tmp_path)
    assert [(record.id, record.source) for record in records] == [("m1-e", "college-physics")]
    assert [each.path.parent.name for each in skipped] == ["m4", "m5"]


def test_another_folder_is_no_book(tmp_path):
    assert not is_book(tmp_path)
    with pytest.raises(ValueError, match="not an OpenStax book"):
        read_book(tmp_path)


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("−2.5 × 10^3 N·m", Quantity(-2500, "N*m")),
        ("v=d/t=1,200 km/h due north.", Quantity(1200, "km/h")),
        ("12%", Quantity(12, "percent")),
        ("0.3", Quantity(0.3)),
        ("3 N, 40°", None),
        ("x=3 m y=4 m", None),
        ("5 N θ=4°", None),
        ("3 times as far", None),
        ("2 g", None),
        ("a. 3 m; b. 4 m", None),
    ],
)
def test_only_a_plain_result_is_a_key(solution, answer):
    assert printed_key("What is it?", solution).get("") == answer


def test_two_questions_have_no_one_key():
    assert printed_key("How far? How long?", "3 m") == {}


def test_a_part_may_follow_minutes():
    key = printed_key("(a) How long? (b) How far?", "(a) 3 min (b) 40 m")
    assert key == {"a": Quantity(3, "min"), "b": Quantity(40, "m")}
