import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nutsbolts.physics.meaning import fit, vector_types
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL

KINDS = sorted(BODIES | HIGH_LEVEL)
SUITED = {
    "arrow": ["F", "T", "N", "W", "u", "a", "mg sin θ", "μmg", "3g", "10 m/s", "F = 10 N", "Friction"],
    "block": ["m", "2m", "M", "A", "5kg", "m_1 = 2 kg", "Crate"],
    "angle": ["θ", "2α", "37°", "90° - θ"],
    "axis": ["x", "+y", "y'"],
    "dimension": ["h", "L/2", "4.0 m", "Δx"],
    "spring": ["k", "k = 200 N/m"],
    "ground": ["smooth", "μ = 0.2", "Wall"],
    "point": ["O", "CM", "Pivot"],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in SUITED for text in SUITED[kind]])
def test_a_text_suits_its_usual_kind_best(kind, text):
    fits = [fit(text, other) for other in KINDS]
    assert fit(text, kind) == max(fits) > min(fits)


@pytest.mark.parametrize(
    ("vector", "texts"),
    [
        ("force", ["R", "P", "f_k", "m_Ag", "mgcosθ", "ma", "kx", "50 lb", "Weight"]),
        ("velocity", ["u", "v_0", "5 ms^-1", "direction of motion"]),
        ("acceleration", ["a", "g", "3 ms^-2"]),
        ("displacement", ["d", "Δr", "2.5 m"]),
        ("momentum", ["p_1", "mv", "2 kg m/s"]),
    ],
)
def test_a_label_tells_what_its_arrow_stands_for(vector, texts):
    assert {text: list(vector_types(text)) for text in texts} == dict.fromkeys(texts, [vector])


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("mgFNθ°kxs012.,=()/^_- ", max_size=12) | st.text(max_size=100))
def test_any_text_has_weights_within_bounds(text):
    assert all(0 <= fit(text, kind) <= 1 for kind in KINDS)
    assert sum(vector_types(text).values()) <= 1 + 1e-9
