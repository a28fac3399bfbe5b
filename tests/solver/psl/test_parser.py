import random
import re

import pytest

from nutsbolts.solver.psl.language.parser import RuleError, parse_atom, parse_rules

SPELLINGS = {
    "1.5 : A(X) && ~B(X,Y) && C(Y) >> D(X) || D(Y) ^2": "1.5: A(X) & !B(X, Y) & C(Y) -> D(X) | D(Y) ^2",
    "1: B(X) << A(X) ^1": "1: A(X) -> B(X)",
    "1e-3: B(X) <- A(X)": "0.001: A(X) -> B(X)",
    "!(A(X) & B(X)).": "!A(X) | !B(X) .",
    "1: !!A(X) -> !A(X)|B(X)|C(X)": "1: A(X) -> !A(X) | B(X) | C(X)",
    "1: A(X,Y) & (X - Y) & X ~= Y -> B(X)": "1: A(X, Y) & (X != Y) & (X != Y) -> B(X)",
    "1: A(X,Y) & (X ^ Y) -> X == 'a' ^2": "1: A(X, Y) & (X % Y) -> (X == 'a') ^2",
    r"""1: !A("it's # // \\ \n", 'θ')""": r"1: !A('it\'s # // \\ \n', 'θ')",
    "A(X,+C) = 1.": "A(X, +C) = 1 .",
    "-A(X) >= -.5 - (B(X) - 2*C(X)) / 2 .": "-1 * A(X) >= -0.5 - (B(X) - 2 * C(X)) / 2 .",
    "2: A(+X) / @max[1,|X|,2] <= 1 ^2 {X: B(X)}": "2: A(+X) / @Max[@Max[1, |X|], 2] <= 1 {X: B(X)} ^2",
    "A(+X) <= 1 .\n  {X: B(X) & (C(X) | !D(X))}": "A(+X) <= 1 {X: B(X) & C(X) | B(X) & !D(X)} .",
    "|X| * A(+X) == 1 /* why */ . // note": "|X| * A(+X) = 1 .",
    "1: A(X) &\n  B(X) # why\n  -> C(X)\n  ^2": "1: A(X) & B(X) -> C(X) ^2",
    "2 A(X) + 0.5 B$(X) <= 1 .": "2 * A(X) + 0.5 * B$(X) <= 1 .",
}


@pytest.mark.parametrize(("source", "canonical"), SPELLINGS.items())
def test_a_rule_has_one_spelling_that_parses_back(source, canonical):
    [rule] = parse_rules(source)
    assert str(rule) == canonical
    assert parse_rules(canonical) == [rule]
    assert parse_rules(rule.text, default_weight=1)[0].text == rule.text


def test_the_default_weight_makes_only_bare_rules_squared():
    rules = parse_rules("!A(X)\n!A(X) ^1\n3: !A(X)\n!A(X) .", default_weight=2)
    assert [(r.weight, r.squared) for r in rules] == [(2, True), (2, False), (3, False), (None, False)]


def test_predicates_include_those_of_filters():
    [rule] = parse_rules("Label(+L) <= TEXT(T) {L: Reads(L, T)} .")
    assert rule.predicates == {"label": 1, "text": 1, "reads": 2}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rule_keeps_the_comment_that_touches_it(newline):
    lines = ["\ufeff# Title", "", "# One", "// two", "1: !A(X) # no", "1: !B(X)", "/* Three", " * four */"]
    rules = parse_rules(newline.join([*lines, "1: !C(X)", "# Apart", "", "1: !D(X)"]))
    assert [rule.comment for rule in rules] == ["One two", "", "Three four", ""]


def test_a_source_may_have_no_rules():
    assert parse_rules("") == parse_rules("\n# Nothing\n") == []


@pytest.mark.parametrize(
    ("source", "column", "cause"),
    [
        ("1: A(X) -> B(Y)", 4, "unbound variable Y"),
        ("1: A(X) & X != Z -> B(X)", 4, "unbound variable Z"),
        ("A(+X) <= 1 {X: !B(X, K)} .", 12, "unbound variable K"),
        ("A(X) -> B(X)", 1, "needs a weight"),
        ("1: !A(X) .", 1, "no weight or exponent"),
        ("-1: !A(X)", 1, "not negative"),
        ("1: !A(X) ^3", 1, "exponent must be"),
        ("1: A(X) ->", 11, "ends too soon"),
        ("1: !A(3)", 7, "write '3'"),
        ("1: !A('x)", 7, "never closed"),
        ("1: A(X) ∧ B(X)", 9, "unexpected '∧'"),
        ("1: !A(X) !B(X)", 10, "unexpected '!'"),
        ("1: A(X) | B(X) -> C(X)", 4, "body must be a conjunction"),
        ("1: A(X) -> B(X) & C(X)", 12, "head must be a disjunction"),
        ("1: A(X) -> a(X, X)", 1, "different numbers of arguments"),
        ("1: A(X) -> 3", 12, "expected an atom"),
        ("1: !A(+X)", 5, "arithmetic rule"),
        ("1: !A(X) {X: B(X)}", 10, "only an arithmetic rule"),
        ("1: A(X) * B(X) <= 1", 4, "not linear"),
        ("1: @Max[A(X), 1] <= 1", 4, "not linear"),
        ("1: A(X) / 0 <= 1", 4, "division by zero"),
        ("1: A(X) <= 1e999", 12, "too large"),
        ("1: A(X) != 1", 4, "compares with"),
        ("1: 1 <= 2", 4, "needs an atom"),
        ("1: A(+X) <= B(X)", 4, "only once"),
        ("1: A(X) <= |X|", 4, "needs a sum over +X"),
        ("1: A(X) <= 1 {X: B(X)}", 14, "needs a sum over +X"),
        ("1: A(+X) <= 1 {X: B(X)} {X: C(X)}", 25, "two filters"),
        ("1: A(+X) <= B(+Y) {X: C(X, Y)}", 19, "another atom sums"),
    ],
)
def test_an_error_gives_its_place_and_cause(source, column, cause):
    with pytest.raises(RuleError) as raised:
        parse_rules(f"# First\n1: !Fine(X)\n{source}", "mine.psl")
    assert str(raised.value).startswith(f"mine.psl:3:{column}: ")
    assert cause in raised.value.cause


@pytest.mark.parametrize(
    "source",
    [
        "1: " + "(" * 5000 + "!A(X)" + " | B(X))" * 5000,
        "1: " + "!" * 5001 + "A(X)",
        "1: " + " + ".join(["A(X)"] * 5000) + " <= 1",
        "A(+X) <= 1 {X: " + " & ".join(f"(B{n}(X) | C{n}(X))" for n in range(40)) + "} .",
    ],
    ids=["brackets", "negations", "sum", "alternatives"],
)
def test_a_rule_past_the_limits_is_refused(source):
    with pytest.raises(RuleError):
        parse_rules(source)


def test_mangled_rules_either_parse_back_or_are_refused_with_a_place():
    rng, accepted = random.Random(0), 0
    samples = [re.findall(r"\w+|\W", source) for source in SPELLINGS]
    pieces = [
        *{piece for sample in samples for piece in sample},
        "\0",
        "\r",
        "\u2028",
        "1e999",
        "٣",
        "²",
        "/*",
    ]
    pieces.sort()
    for _ in range(4000):
        words = list(rng.choice(samples))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(words) + 1)
            words[place : place + rng.randint(0, 2)] = rng.choices(pieces, k=rng.randint(0, 2))
        try:
            rules = parse_rules("".join(words))
        except RuleError as error:
            assert error.line >= 1 and error.column >= 1 and error.cause
        else:
            accepted += 1
            assert parse_rules("\n".join(map(str, rules))) == rules, "".join(words)
    assert accepted > 100


@pytest.mark.parametrize("source", ["Knows(A, B) -> Likes(A)", "!Knows(a)", "Knows", "", "A(a) .\nB(b)"])
def test_only_one_atom_is_an_atom(source):
    with pytest.raises(ValueError, match="expected one atom"):
        parse_atom(source)
