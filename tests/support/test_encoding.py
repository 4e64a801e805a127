"""Files as Windows programs save them."""

import codecs
import subprocess
import sys

import pytest

from tests.support.builders import add_rules
from workbench import load
from workbench.support.errors import BrokenFiles
from workbench.support.files import read_text, save_texts
from workbench.team.marks import read_marks, store_mark

SAVERS = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
each_saver = pytest.mark.parametrize("save", SAVERS.values(), ids=list(SAVERS))


@each_saver
def test_every_file_of_a_folder_reads_alike(starter, save):
    add_rules(starter, "# Zoë’s rule", "1 Noun café")
    add_rules(starter, "1 Misc café", file="Vocab.gr")
    add_rules(starter, "café", file="allowed_words.txt")
    add_rules(starter, "Zoot has the café .", file="dev.sen")
    add_rules(starter, 'help = "explain" # à nous', file="cgw.toml")
    store_mark(starter, "Zoot has the café .", True)
    expected = load(starter).score()
    for path in filter(lambda path: path.is_file(), starter.iterdir()):
        path.write_bytes(save(path.read_text("utf-8").replace("\n", "\r\n")))
    store_mark(starter, "Zoot", False)
    assert load(starter).score().s1_covered == 3
    assert load(starter).score().cross_entropy == pytest.approx(expected.cross_entropy)
    assert load(starter).team.layout.help == "explain"
    assert read_marks(starter) == {"Zoot has the café .": True, "Zoot": False}


@each_saver
def test_a_save_keeps_the_encoding(tmp_path, save):
    (tmp_path / "S1.gr").write_bytes(save("# é\r\n1 A a\r\n"))
    save_texts(tmp_path, {"S1.gr": "# é\n1 A ü\n"})
    assert (tmp_path / "S1.gr").read_bytes() == save("# é\r\n1 A ü\r\n")


@pytest.mark.parametrize("text", ["# é\n1 A → a\n", "# Ã©\n"])
def test_what_windows_1252_cannot_hold_is_saved_as_utf_8(tmp_path, text):
    (tmp_path / "S1.gr").write_bytes(b"# \xe9\n")
    save_texts(tmp_path, {"S1.gr": text})
    assert (tmp_path / "S1.gr").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("above", "added"),
    [
        ("UTF-8", "1 A b\r\n".encode("utf-16-le")),
        ("UTF-8", "1 A b\r\n".encode("utf-16")),
        ("UTF-8", b"1 A caf\xe9\n"),
        ("UTF-8 with a mark", b"1 A caf\xe9\n"),
        ("Windows-1252", b"1 A \x81\n"),
        *(("UTF-16", line) for line in (b"1 A b\r\n", b"1 A bb\r\n", b"1 A b\n", b"1 A bb\n")),
    ],
)
def test_a_file_that_mixes_encodings_gets_the_odd_lines_number(tmp_path, above, added):
    (tmp_path / "S1.gr").write_bytes(SAVERS[above]("1 A a\r\n# é\r\n") + added)
    with pytest.raises(BrokenFiles, match=r"S1\.gr:3: This line is"):
        read_text(tmp_path / "S1.gr")


@each_saver
def test_sentences_on_stdin(starter, save):
    command = [sys.executable, "-m", "workbench", "parse", starter]
    done = subprocess.run(command, input=save("# é\r\nZoot is Zoot .\r\n"), capture_output=True)
    assert [line[:6] for line in done.stdout.decode().splitlines()] == ["# é", "(START"]


def test_an_accent_in_a_comment_costs_no_team_its_entry(tmp_path, cgw):
    for name, save in zip("abcde", SAVERS.values(), strict=True):
        cgw("new", tmp_path / "teams" / name)
        path = tmp_path / "teams" / name / "S1.gr"
        path.write_bytes(save(f"# Zoë\n{path.read_text()}"))
    code, out, _ = cgw("contest", "collect", tmp_path / "teams", tmp_path / "K", "--seed", 1)
    assert code == 0
    assert "NOT ENTERED" not in out
    assert len(list((tmp_path / "K/teams").iterdir())) == 5


def test_files_as_a_spreadsheet_saves_them(starter):
    add_rules(starter, "1 S1 when NP drinks , NP drinks .")
    expected = load(starter).score().cross_entropy
    for path in starter.glob("[!.]*"):
        lines = path.read_text().splitlines()
        rows = [
            x.split(maxsplit=2) if path.suffix == ".gr" and x[:1] != "#" else [x] for x in lines
        ]
        cells = [[quoted(cell) for cell in row] for row in rows]
        path.write_text("".join("\t".join([*row, "", ""][:3]) + "\n" for row in cells), "utf-16")
    assert '\t","\n' in (starter / "Vocab.gr").read_text("utf-16")
    assert load(starter).score().cross_entropy == pytest.approx(expected)
    assert load(starter).check() == []


def quoted(cell):
    return '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell


@pytest.mark.parametrize(
    "text", ['" a , b "\n', '1\tN\t"dog"\n1\tP\t","\n', '1 P ","\n', '"\n,\n"\n']
)
def test_other_quotes_are_words(tmp_path, text):
    (tmp_path / "file").write_text(text)
    assert read_text(tmp_path / "file") == text
