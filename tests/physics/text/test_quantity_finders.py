import pytest

from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.quantities import mentions


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        (r"a $2.5 \mathrm{~kg}$ box at $9.8\ m\ s^{-2}$", "2.5 kg; 9.8 m/s^2"),
        ("A 4.0-kg log feels 3.0×10^3 N.", "4 kg; 3000 N"),
        ("at 12 ms^-1 for 12 ms", "12 m/s; 12 ms"),
        ("1,200 kg·m^2 and 5 N m", "1200 kg*m^2; 5 N*m"),
        ("60 mph over 200 ft, with 150 lb and 2 hp", "60 mi/h; 200 ft; 150 lbf; 2 hp"),
        ("a mass of 150 lb", "150 lbf; 150 lb"),
        ("5 ft 6 in tall", "66 inch"),
        ("from 5 to 10 m/s", "5 m/s; 10 m/s"),
        ("for 1 h 20 min", "80 min"),
        ("33 1/2 rpm at 30°", "33.5 rev/min; 30 degree"),
        ("twenty-five metres in half an hour", "25 m; 0.5 h"),
        ("two hundred and fifty newtons", "250 N"),
        ("It is doubled, then cut to three quarters.", "2; 0.75"),
        ("It burns 8 kg of gas per second.", "8 kg; 8 kg/s"),
        ("It feels 3 times the acceleration due to gravity.", "3; 3 g_0"),
        ("At t = 0 it falls.", "0 s; 0"),
        ("Hold the meter stick.", "1 m"),
        ("a mass 2m at speed v_0 on a slope θ", "2 m; 2*m; v_0; θ"),
        ("In Figure 3, block 2 moves as x = 4t^2 - 2t.", ""),
    ],
)
def test_amounts_are_found(text, amounts):
    assert "; ".join(str(found.amount) for found in mentions(plain_text(text))) == amounts


@pytest.mark.parametrize("text", ["(3î - 4ĵ) N", "(3 N)î + (-4 N)ĵ", "(3i - 4j) N", "<3, -4> N"])
def test_a_vector_is_one_mention(text):
    [found] = mentions(f"F_1 = {text}")
    assert (str(found.amount), found.components, found.symbol) == ("5 N", (3, -4), "F_1")


def test_a_mention_knows_its_place():
    text = "A cart with m1 = 2.0 kg rolls."
    [found] = mentions(text)
    assert (text[found.start : found.end], found.symbol) == ("2.0 kg", "m_1")
