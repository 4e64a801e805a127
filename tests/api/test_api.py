"""The Python API, and its page of the manual."""

import csv
import doctest
import io
import json
import subprocess
import sys

import pytest

import workbench
from docs.generate import DOCS
from tests.support.builders import add_rules, contents
from workbench.team.new_folders import new_folder

PAGE = (DOCS / "python.md").read_text("utf-8")


def test_the_notebook_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_folder(tmp_path / "my-team")
    session = doctest.DocTestParser().get_doctest(PAGE, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert failed == 0
    assert attempted > 10


def test_the_autograder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, rules in (("ash", "3 START owls hunt\n1 START bats\n"), ("birch", "START owls\n")):
        (tmp_path / "submissions" / name).mkdir(parents=True)
        (tmp_path / "submissions" / name / "S1.gr").write_text(rules)
    (tmp_path / "test.sen").write_text("bats\n")
    exec(PAGE.split("```python")[1].split("```")[0], {})
    _, ash, birch = csv.reader(io.StringIO(capsys.readouterr().out))
    assert ash[:3] == ["ash", "1", "2.000"]
    assert birch[4][:8] == "S1.gr:1:"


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
    assert why.hints == []
    assert bool(why.constructions)
    assert "leaves the rules" in why.no_hint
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


def test_fix_gives_what_the_command_prints(starter, cgw):
    add_rules(starter, "9 NP Nbar")
    grammar, before = workbench.load(starter), contents(starter)
    report = grammar.fix("King is the horse.", "the king is the horse .")
    assert report.place == "NP → Nbar (S1.gr:30)"
    assert report.fault.kind == "missing-determiner"
    assert report.fixes[0].completes
    command = "fix", starter, "king is the horse .", "--as", "the king is the horse ."
    assert f"{report}\n" == cgw(*command)[1]
    assert json.dumps(report.as_json(), indent=1) + "\n" == cgw(*command, "--json")[1]
    assert grammar.fix("Zoot is the king .").waits_for_the_team
    assert not grammar.fix("Zoot is the king .", anyway=True).waits_for_the_team
    assert contents(starter) == before


def test_every_public_name_loads():
    assert [getattr(workbench, name).__name__ for name in workbench.__all__] == workbench.__all__


def test_the_json_of_a_hint_says_each_thing_once(starter):
    found = workbench.load(starter).explain("Guinevere might have known .").as_json()
    assert not {"suggestions", "next_steps"} & found.keys()
    assert not {"lhs", "rhs", "weight"} & found["hints"][0].keys()
    assert found["hints"][0]["rules"][0].keys() == {"lhs", "rhs", "weight"}


def test_a_tree_draws_itself_before_any_grammar_is_loaded():
    program = "from workbench import Tree; print(Tree('Noun', ())._repr_svg_())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).startswith("<svg")
