"""The Python API, and its page of the manual."""

import csv
import doctest
import io
import subprocess
import sys

import pytest

import workbench
from docs.generate import DOCS
from workbench.team.new_folders import new_folder

PAGE = (DOCS / "python.md").read_text("utf-8")


def test_the_notebook_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_folder(tmp_path / "my-team")
    session = doctest.DocTestParser().get_doctest(PAGE, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert (failed, attempted > 10) == (0, True)


def test_the_autograder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, rules in (("ash", "3 START owls hunt\n1 START bats\n"), ("birch", "START owls\n")):
        (tmp_path / "submissions" / name).mkdir(parents=True)
        (tmp_path / "submissions" / name / "S1.gr").write_text(rules)
    (tmp_path / "test.sen").write_text("bats\n")
    exec(PAGE.split("```python")[1].split("```")[0], {})
    _, ash, birch = csv.reader(io.StringIO(capsys.readouterr().out))
    assert (ash[:3], birch[4][:8]) == (["ash", "1", "2.000"], "S1.gr:1:")


def test_importing_loads_nothing():
    script = "import sys, workbench; print([m for m in sys.modules if m.startswith('workbench.')]);"
    script += "workbench.loads('1 START a'); print({'numpy', 'numba', 'textual'} & {*sys.modules})"
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    )
    assert run.stdout.split() == ["[]", "set()"]


def test_the_help_setting_holds(starter):
    (starter / "cgw.toml").write_text('help = "explain"')
    why = workbench.load(starter).explain("Guinevere might have known .")
    assert (why.hints, bool(why.constructions), "leaves the rules" in why.no_hint) == (
        [],
        True,
        True,
    )
    (starter / "cgw.toml").write_text('help = "off"')
    grammar = workbench.load(starter)
    for refused in (grammar.forecast, lambda: grammar.explain("do not speak !")):
        with pytest.raises(workbench.InputError, match='help = "off"'):
            refused()
    assert grammar.score().s1_covered == 2


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda g: g.parse(""), "empty"),
        (lambda g: g.parse("a", best=0), "1 or more"),
        (lambda g: g.parse("a", start="STRAT"), "Did you mean START"),
        (lambda g: g.sample(-1), "0 or more"),
        (lambda g: g.score(), "Give a list"),
        (lambda g: g.score("a a"), "in a list"),
        (lambda _: workbench.loads("START a").parse("a"), "<text>:1"),
        (lambda _: workbench.loads("S -> NP[NUM=sg]\nNP[NUM=sg] -> 'a'"), "feature grammar"),
    ],
)
def test_bad_input(ask, cause):
    with pytest.raises(workbench.InputError, match=cause):
        ask(workbench.loads("1 START owls"))
