import pytest

from nutsbolts.physics.notation import MAX_LENGTH, Notation, read_notation


@pytest.mark.parametrize(
    ("text", "symbols", "values"),
    [
        ("F_1 = 10 N", ["F_1"], ["10 N"]),
        ("m_A=2.0kg", ["m_A"], ["2.0kg"]),
        ("T_3 = w = 200 N", ["T_3"], ["200 N"]),
        ("F = ?", ["F"], []),
        ("w = mg", ["w"], []),
        ("μ = 0.2", ["μ"], []),
        ("mg sin θ", ["mg sin θ"], []),
        ("2M", ["2M"], []),
        ("2m kg", ["2m kg"], []),
        ("F_{net}", ["F_net"], []),
        ("Block 1", ["Block 1"], []),
        ("d (30 m)", ["d"], ["30 m"]),
        ("B 3 kg", ["B"], ["3 kg"]),
        ("1 kg, 20 cm radius", [], ["1 kg", "20 cm"]),
        ("1,200 kg", [], ["1,200 kg"]),
        ("−2.0i N", [], ["-2.0 N"]),
        ("v = (10 m/s)east", ["v"], ["10 m/s"]),
        ("v = -(4.0×10^6 m/s)i", ["v"], ["-4.0×10^6 m/s"]),
        ("v = (3 m/s)i - (9 m/s)j", ["v"], []),
        ("37º", [], ["37°"]),
        ("N cos θ = w", [], []),
    ],
)
def test_a_label_splits_into_symbols_and_values(text, symbols, values):
    said = read_notation(text)
    assert (list(said.symbols), [measure.text for measure in said.measures]) == (symbols, values)


@pytest.mark.parametrize(
    ("text", "quantity"),
    [
        ("5 m", "length"),
        ("5 ms^-1", "velocity"),
        ("90 km/h", "velocity"),
        ("2 m s^-2", "acceleration"),
        ("2 m/s²", "acceleration"),
        ("2 kg m/s", "momentum"),
        ("200 N/m", "stiffness"),
        ("50 lb", "force"),
        ("300 g", "mass"),
    ],
)
def test_a_unit_tells_its_quantity(text, quantity):
    assert [measure.quantity for measure in read_notation(text).measures] == [quantity]


@pytest.mark.parametrize(
    "text", ["", "?", "(a)", "ii)", "Fig. 2", "Free-body diagram", "F" * (MAX_LENGTH + 1)]
)
def test_a_caption_gives_nothing(text):
    assert read_notation(text) == Notation()
