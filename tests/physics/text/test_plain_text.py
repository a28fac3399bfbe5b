import pytest

from nutsbolts.physics.text.asked_unit import asked_unit
from nutsbolts.physics.text.parts import split_parts
from nutsbolts.physics.text.plain import plain_text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$2.5 \mathrm{~kg}$", "2.5 kg"),
        (r"$9.8\ m\ s^{-2}$", "9.8 m s^-2"),
        (r"\(3.0 \times 10^{3}\,\text{N}\)", "3.0×10^3 N"),
        (r"$4 \mathrm{~kg} \cdot \mathrm{m}^{2}$", "4 kg·m^2"),
        (r"$\theta=30^{\circ}$ and $\mu_{k}=0.2$", "θ = 30° and μ_k = 0.2"),
        (r"\SI{5}{\kilo\metre\per\hour}", "5 km/h"),
        (r"$1{,}200 \mathrm{~J}$", "1,200 J"),
        (r"$5 \mu \mathrm{m}$", "5 μm"),
        (r"$\sqrt{gh}$, $\frac{v}{gh}$", "√(gh), v/(gh)"),
        (r"$\vec{F}=3 \hat{i}$", "F = 3 î"),
        (r"\begin{enumerate}\item Go. \item Stop.\end{enumerate}", "(a) Go. (b) Stop."),
        ("It costs $5 or $6.", "It costs $5 or $6."),
        ("A 4.0-kg box, a 5-oz ball", "A 4.0 kg box, a 5 oz ball"),
        ("a 2.0-m-long rod", "a 2.0 m long rod"),
        ("3.0 x 10³ m/s²\n at v₀ = −2", "3.0×10^3 m/s^2 at v_0 = -2"),
    ],
)
def test_text_has_one_plain_form(typed, plain):
    assert plain_text(typed) == plain
    assert plain_text(plain) == plain


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("How far?", ""),
        ("Go. (a) How far? (b) How fast? (c) Repeat parts (a) and (b).", "a b c"),
        ("Find (a) the speed and (b) the time.", "a b"),
        ("Go. a) How far? b) How fast?", "a b"),
        ("Go. (i) Find v. (ii) Find t.", "i ii"),
        ("Go. How far is it? (b) How fast?", "a b"),
        ("Find v at (a) the top, (b) 1 m below the point in (a), and (c) the foot.", "a b c"),
        ("See Figure 3(a) and find f(a).", ""),
    ],
)
def test_parts_tile_the_text(text, letters):
    parts = split_parts(text)
    assert [part.letter for part in parts] == ["", *letters.split()]
    assert "".join(text[part.start : part.end] for part in parts) == text


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("What is its speed in miles per hour?", "mi/h"),
        ("Give the rate in rpm.", "rev/min"),
        ("How many feet does it go?", "ft"),
        ("Express the acceleration in multiples of g.", "g_0"),
        ("What percentage is lost?", "percent"),
        ("How far does it go in 5 s?", None),
        ("What is the force in the rope?", None),
    ],
)
def test_the_asked_unit(text, unit):
    assert asked_unit(text) == unit
