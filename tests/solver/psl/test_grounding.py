import numpy as np
import pyarrow as pa
import pytest

from nutsbolts.solver.psl.factors import Shape
from nutsbolts.solver.psl.grounding import ground
from nutsbolts.solver.psl.language.parser import parse_rules


def table(*rows):
    columns = list(zip(*rows, strict=True))
    return pa.table(columns, names=["item", "second", "third"][: len(columns) - 1] + ["value"])


def rows(source, partitioned=False, **atoms):
    factors = ground(parse_rules(source), atoms, partitioned=partitioned)
    spans = map(slice, factors.start, factors.start[1:])
    terms = [dict(zip(factors.variable[span], factors.coefficient[span], strict=True)) for span in spans]
    return list(zip(terms, factors.constant, strict=True))


def test_variables_follow_the_tables_and_then_their_target_rows():
    b, a = table(("z", None), ("m", 0.5), ("a", None)), table(("a", None), ("z", None))
    assert rows("1: a(X) -> b(X)", B=b, A=a) == [({2: 1, 1: -1}, 0), ({3: 1, 0: -1}, 0)]


def test_shapes_and_rule_numbers():
    source = "1: !A(X)\n1: !A(X)\n1: A(X) = 0.5 ^2\nA(X) = 0.5 .\n2 * A(X) <= 1 .\nA(X) <= 1 ."
    factors = ground(parse_rules(source), {"A": table(("a", None))})
    assert factors.rule.tolist() == [0, 2, 2, 3, 4]
    assert factors.shape.tolist() == [Shape.LINEAR, Shape.SQUARED, Shape.SQUARED, Shape.EQUAL, Shape.AT_MOST]
    assert factors.scale.tolist() == [1] * 5


def test_a_weighted_equation_loses_a_side_that_its_lone_atom_cannot_break():
    found = rows("1: A(X) = 1\n1: A(X) = 0", A=table(("a", None)))
    assert found == [({0: -1}, 1), ({0: 1}, 0)]


def test_a_literal_that_is_written_twice_counts_once_unlike_two_that_meet():
    atoms = {"A": table(("a", None)), "B": table(("a", None))}
    assert rows("1: A(X) & B(X) -> !a(X)", **atoms) == [({0: 1, 1: 1}, -1)]
    assert rows("1: A(X) & B(X) -> !A(Y)", **atoms) == [({0: 2, 1: 1}, -2)]


def test_a_sum_over_nothing_is_zero_within_an_item():
    rope = table((0, "r", None), (1, "r", None), (2, "r", None))
    literal, attaches = table((0, "l", None), (1, "l", None)), table((0, "l", "r", 1.0))
    source = "1: Rope(R) <= Literal(+L) {L: Attaches(L, R)}"
    found = rows(source, True, Rope=rope, Literal=literal, Attaches=attaches)
    assert found == [({0: 1, 3: -1}, 0), ({1: 1}, 0), ({2: 1}, 0)]


def test_a_variable_of_a_filter_grounds_once_per_value():
    literal = table((0, "a", None), (0, "b", None), (0, "c", None))
    rival = table((0, "a", 1, 1.0), (0, "b", 1, 1.0), (0, "b", 2, 1.0), (0, "c", 2, 1.0), (0, "a", 2, 0.0))
    found = rows("Literal(+L) <= 1 {L: Rival(L, K)} .", True, Literal=literal, Rival=rival)
    assert found == [({0: 1, 1: 1}, -1), ({1: 1, 2: 1}, -1)]


def test_a_filter_is_joined_where_a_cross_product_would_not_fit_in_memory():
    ids = np.arange(100_000)
    unknown = pa.table({"id": ids, "value": pa.nulls(len(ids))})
    reads = pa.table({"label": ids, "text": ids, "value": np.ones(len(ids))})
    rules = parse_rules("Label(+L) <= Text(T) {L: Reads(L, T)} .")
    assert len(ground(rules, {"Label": unknown, "Text": unknown, "Reads": reads}).variable) == 2 * len(ids)


def test_integers_compare_as_numbers_and_strings_as_text():
    assert rows("1: A(X, Y) -> !(X % Y)", A=table((9, 10, None), (10, 9, None))) == [({0: 1}, 0)]
    assert rows("1: A(X, Y) -> !(X % Y)", A=table(("9", "10", None), ("10", "9", None))) == [({1: 1}, 0)]
    assert rows("1: A(X) -> X % '10'", A=table((-3, None), (9, None), (11, None))) == [({2: 1}, 0)]


def test_constants_are_data():
    assert rows(r"1: !A('\'; DROP TABLE t0; --')", A=table(("", None), ("'; DROP TABLE t0; --", None))) == [
        ({1: 1}, 0)
    ]


def test_an_integer_is_the_same_constant_as_its_text():
    assert rows("1: A(X) & A('7') -> B(X)", A=table((7, 1.0)), B=table(("7", None))) == [({0: -1}, 1)]


def test_an_empty_table_needs_no_types():
    assert rows("1: A(X) -> B(X)", A=table(("a", None)), B=pa.table({"x": [], "value": []})) == [({0: 1}, 0)]


@pytest.mark.parametrize(
    ("source", "b", "message"),
    [
        ("1: A(X) -> B(X)", table(("b", None)), r"rule `1: A\(X\) -> B\(X\)`: B\('a'\) is neither"),
        ("1: !C(X)", table(("b", None)), r"no table for C \(known predicates: a, b\)"),
        ("1: !B(X, Y)", table(("b", None)), "B has 1 argument columns"),
        ("A(+X) = 1 {X: B(X)} .", table(("b", None)), "B has targets"),
        ("", table(("b", 0.5), ("b", 1.0)), r"row 2 of B: B\('b'\) is listed twice: see row 1 of B"),
        ("", table(("b", None), ("b", 1.0)), "is both observed and a target"),
        ("", table(("b", 1.5)), r"row 1 of B: .* outside \[0, 1\]"),
        ("", table(("b", float("nan"))), r"outside \[0, 1\]"),
        ("", table(("b", 1.0), (None, 1.0)), "row 2 of B: the argument 'item' is empty"),
        ("", pa.table({"x": ["b"]}), "last column of B must be 'value'"),
    ],
)
def test_bad_data_is_named(source, b, message):
    with pytest.raises(ValueError, match=message):
        rows(source, A=table(("a", None)), B=b)
