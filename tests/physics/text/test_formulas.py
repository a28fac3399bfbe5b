import math

import pytest

from nutsbolts.physics.text.formulas import AXES, evaluate, read_formula, symbols_in
from nutsbolts.physics.text.plain import plain_text

m, g, h, v, t, θ, μ = 2.0, 9.8, 5.0, 3.0, 0.7, 0.4, 0.3
VALUES = {
    "m": m,
    "g": g,
    "h": h,
    "v": v,
    "t": t,
    "θ": θ,
    "μ_k": μ,
    "m_1": 3.0,
    "m_2": 1.0,
    "v_0": 4.0,
    "a": 6,
}


def parse_formula(text, names=()):
    """None unless the whole text is one."""
    written = read_formula(text, 0, names)
    return written.formula if written and written.end == len(text) else None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("√(2gh)", math.sqrt(2 * g * h)),
        ("√2gh", math.sqrt(2 * g * h)),
        ("√2v", math.sqrt(2) * v),
        ("2π√(h/g)", 2 * math.pi * math.sqrt(h / g)),
        ("(2gh)^(1/2)", math.sqrt(2 * g * h)),
        ("mg sin θ", m * g * math.sin(θ)),
        ("mgsinθ", m * g * math.sin(θ)),
        ("g(sin θ - μ_kcos θ)", g * (math.sin(θ) - μ * math.cos(θ))),
        ("μ_kmg", μ * m * g),
        ("v^2 sin 2θ/g", v**2 * math.sin(2 * θ) / g),
        ("v^2 sin^2 θ/2g", (v * math.sin(θ)) ** 2 / (2 * g)),
        ("tan^-1(h/v)", math.atan(h / v)),
        ("mg cot θ", m * g / math.tan(θ)),
        ("mg cos 60°", m * g / 2),
        ("3mv^2/2", 27),
        ("1/2mv^2", 9),
        ("½mv²", 9),
        ("1/2π", 0.5 / math.pi),
        ("-v^2", -9),
        ("(m_1 - m_2)g/(m_1 + m_2)", g / 2),
        ("m1g/(m1 + m2)", 0.75 * g),
        ("v_0t + at^2/2", 4 * t + 3 * t**2),
        ("5cos(2πt)", 5 * math.cos(2 * math.pi * t)),
        ("4e^-2t", 4 * math.exp(-2 * t)),
        ("1.5×10^3t^-2", 1500 / t**2),
        (r"$\frac{1}{2} m v_{0}^{2}$", 16),
        (r"$\sqrt{\frac{2 h}{g}}$", math.sqrt(2 * h / g)),
        (r"$\frac{v^{2}}{2 g}$", 9 / (2 * g)),
        (r"$\frac{m g}{2} \sin \theta$", m * g / 2 * math.sin(θ)),
        (r"$\sqrt{gh}$", math.sqrt(g * h)),
    ],
)
def test_a_formula_has_its_conventional_value(text, value):
    assert evaluate(parse_formula(plain_text(text)), VALUES) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "rest", "value"),
    [
        ("4.0t^2 - 2t m. Find", ". Find", 12),
        ("4.0t^2 - 2t cm at first", " at first", 0.12),
        ("3 m + (2 cm/s)t, where", ", where", 3.04),
        ("(5 cm)cos[(π rad/s)t + 60°] in air", " in air", 0.025),
        ("3t (in metres)", " (in metres)", 6),
        ("2(t + 50 cm) N, so", ", so", 5),
        ("3t and so on", " and so on", 6),
    ],
)
def test_a_formula_in_prose_ends_with_its_unit(text, rest, value):
    formula, end = read_formula(text, 0, units=True)
    assert (text[end:], evaluate(formula, {"t": 2})) == (rest, pytest.approx(value))


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("letter", "tdyughLxs")
@pytest.mark.parametrize("form", ["7{}{}", "7{}{}m", "7 {}{} m", "7{} {}"])
def test_a_variable_before_a_unit_vector_is_no_unit(form, letter, axis):
    formula, _ = read_formula(form.format(letter, axis), 0, ["s"], units=True)
    assert evaluate(formula, {letter: 2, axis: 3}) == pytest.approx(42)


def test_known_names_are_kept_whole():
    assert symbols_in(parse_formula("2v_topg", ["v_top"])) == {"v_top", "g"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2 +",
        "(v",
        "__import__('os')",
        "9^(9^9)",
        "((t^9)^9)^9",
        "(" * 500 + "t" + ")" * 500,
        "t+" * 500 + "t",
    ],
)
def test_what_is_no_formula_or_too_large_is_refused(text):
    assert parse_formula(text) is None


@pytest.mark.parametrize("text", ["1/(v - 3)", "√(1 - v)", "2q", "e^(999v)"])
def test_a_formula_without_a_value_says_so(text):
    with pytest.raises(ValueError):
        evaluate(parse_formula(text), VALUES)
