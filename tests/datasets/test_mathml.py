import pytest
from lxml import etree

from nutsbolts.datasets.mathml import plain


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<mn>3</mn><mo>×</mo><msup><mn>10</mn><mn>−4</mn></msup><mspace/><mtext>m</mtext>", "3×10^−4 m"),
        ("<msubsup><mi>v</mi><mn>0</mn><mn>2</mn></msubsup>", "v_0^2"),
        ("<msup><mi>v</mi><mo>′</mo></msup><msub><mi>r</mi><mrow/></msub>", "v′r"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
        ("<msqrt><mn>2</mn></msqrt><mroot><mi>x</mi><mn>3</mn></mroot>", "sqrt(2)(x)^(1/3)"),
        ("<mover><mi>F</mi><mo>→</mo></mover><mover><mi>i</mi><mo>^</mo></mover>", "Fi\u0302"),
        ("<mfenced open='[' close=']'><mn>1</mn><mn>2</mn></mfenced>", "[1,2]"),
        ("<semantics><mi>g</mi><annotation>size 12{g}</annotation></semantics>", "g"),
        ("<mfrac><mn>1</mn></mfrac><msub/>", "1"),
    ],
)
def test_notation(markup, text):
    assert (
        plain(etree.fromstring(f'<math xmlns="http://www.w3.org/1998/Math/MathML">{markup}</math>')) == text
    )
