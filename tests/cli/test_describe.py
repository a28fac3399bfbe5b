from PIL import Image

from nutsbolts.cli.main import main
from nutsbolts.datasets.generator import generate
from nutsbolts.physics.describe import NOTHING_FOUND


def test_each_image_gets_a_line_and_an_unreadable_one_is_skipped(tmp_path, capsys):
    Image.fromarray(generate(5, damage=False).image).save(tmp_path / "a.png")
    (tmp_path / "b.png").write_text("no picture")
    Image.new("RGB", (200, 200), "white").save(tmp_path / "c.png")
    assert main(["describe", str(tmp_path)]) == 1
    out, err = capsys.readouterr()
    drawn, blank = out.splitlines()
    assert drawn.startswith(f"{tmp_path / 'a.png'}: The diagram shows ")
    assert blank == f"{tmp_path / 'c.png'}: {NOTHING_FOUND}"
    assert "b.png" in err and "1 of 3" in err

    assert main(["describe", str(tmp_path / "c.png")]) == 0
    assert capsys.readouterr().out == f"{NOTHING_FOUND}\n"
