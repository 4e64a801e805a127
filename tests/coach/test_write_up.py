"""The record of where lines came from, and the page that is made from it."""

import json
import shutil

from tests.support.builders import add_rules, contents, replace_in
from workbench import load

NONE = dict.fromkeys(("own", "hint", "fix", "pasted", "outside"), 0)


def phrase_lines(folder):
    return load(folder).report().as_json()["phrase_lines"]


def test_lines_are_counted_by_origin_in_a_copy_without_the_history(starter, tmp_path, cgw):
    assert phrase_lines(starter) == NONE | {"starter": 8}
    add_rules(starter, "1 S1 NP VP !")
    cgw("why", starter, "Arthur rides .", "--write")
    cgw("tune", starter, "--write")
    replace_in(starter / "S1.gr", "Proper", "Proper  # a name")
    zipped = shutil.copytree(starter, tmp_path / "zipped", ignore=shutil.ignore_patterns(".*"))
    assert phrase_lines(zipped) == NONE | {"starter": 8, "outside": 1, "hint": 1}


def test_a_parameter_from_a_hint_does_not_take_a_line_from_its_author(starter, cgw):
    cgw("why", starter, "the ants ride the horse .", "--write")
    assert "Nbar[" in (starter / "S1.gr").read_text("utf-8")
    assert phrase_lines(starter)["starter"] >= 6


def test_an_older_folder_says_that_it_has_no_record_and_then_that_it_began_late(starter, cgw):
    (starter / "record.jsonl").unlink()
    add_rules(starter, "1 S1 NP VP !")
    before = contents(starter)
    found = json.loads(cgw("report", starter, "--json")[1])
    assert (found["lines"], found["record"]) == (None, "none")
    assert contents(starter) == before
    assert "has no record" in cgw("report", starter)[1]
    cgw("why", starter, "Arthur rides .", "--write")
    assert load(starter).report().as_json()["record"] == "late"
    assert phrase_lines(starter) == NONE | {"starter": 8, "outside": 1, "hint": 1}


def test_a_damaged_record_is_named(starter, cgw):
    add_rules(starter, '{"v": 1, "origin": "own", "li', file="record.jsonl")
    assert "1 line of record.jsonl cannot be read" in cgw("report", starter)[1]


def test_each_help_level_is_on_record(starter, tmp_path, cgw):
    (starter / "cgw.toml").write_text('help = "explain"')
    cgw("new", team := tmp_path / "copy", "--from", starter)
    (team / "cgw.toml").write_text("")
    cgw("why", team, "Arthur rides .", "--write")
    assert load(team).report().record.help_levels == ["explain", "suggest"]


def test_the_page_is_true_keeps_text_as_text_and_overwrites_nothing(starter, cgw):
    add_rules(starter, "1 NP <b>[x](y)", "9 VP VerbT")
    cgw("report", starter)
    page = (starter / "report.md").read_text("utf-8")
    assert "needs an object" in page
    assert "A prepositional phrase on a noun" in page
    assert "A prepositional phrase on a verb" not in page
    assert {line[:4] for line in page.splitlines() if "<b>" in line} == {"    "}
    add_rules(starter, "Our own words.", file="report.md")
    assert "report-2.md" in cgw("report", starter)[1]
    assert (starter / "report.md").read_text("utf-8").endswith("Our own words.\n")
