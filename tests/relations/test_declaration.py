import pytest

from nutsbolts.relations import RelationType

HEAD = 'name = "r"\nsubject = "A"\nobject = "B"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "r"\nsubject = "A"', "object: Field required"),
        (HEAD + "cues = 1", "cues: Extra inputs"),
        (HEAD + "[supports]\nopen = '({subject}'", "supports.open: not a regular expression"),
        (HEAD + "[supports]\ntypo = '{subjet} of {object}'", "supports.typo: {subjet} is no placeholder"),
        (HEAD + "[morphology]\nC = 'x'", "morphology has 'C'"),
        (HEAD + "symmetric = true", "one type as both"),
        ("name =", "is not TOML"),
    ],
)
def test_a_faulty_declaration_is_named_with_its_field(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8-sig")
    with pytest.raises(ValueError) as error:
        RelationType.load(path)
    assert message in str(error.value) and "mine.toml" in str(error.value)


def test_an_unknown_name_lists_the_bundled_types():
    with pytest.raises(ValueError, match="chemical-disease"):
        RelationType.load("spouse")
