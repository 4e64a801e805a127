"""Builders that the tests share."""

import os
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import strategies

from workbench.analysis.problems.check import find_problems
from workbench.coach.trial import Situation
from workbench.engine.forest import Forest
from workbench.engine.parser import parser_of
from workbench.grammar.model import Grammar, Rule
from workbench.team.folder import Team
from workbench.team.layout import Layout

FIVE_FILES = ("Top.gr", "S1.gr", "S1_Vocab.gr", "S2.gr", "S2_Vocab.gr")
THREE_FILES = ("S1.gr", "S2.gr", "Vocab.gr")
PROJECT = Path(__file__).parents[2]
DATA = PROJECT / "tests/data"
DIALECTS_FOLDER = DATA / "dialects"
# The folder `arrows` parses these, but its weights do not favour them.
QUESTIONS = [
    f"does {subject} {deed} ?"
    for subject in ("Sir Bedevere", "the king", "a king", "a weary king", "a weary swallow")
    for deed in ("migrate", "carry", "carry ants", "carry weary ants", "carry Sir Bedevere")
]
SHARED = PROJECT.parent / "shared"
REAL_TEAMS = [
    *("edinburgh-a", "edinburgh-big", "michigan-a", "mit-a", "mit-b", "mit-starter"),
    *("sfu-starter", "stanford-a", "stanford-b", "stanford-c", "tabbed-a", "tabbed-b"),
]
ERROR_PRIVILEGE_NOT_HELD = 1314
posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs links and file modes.")


class Dialect(NamedTuple):
    """What a course's grader would take from a folder."""

    files: tuple[str, ...]
    start: str
    sentence_file: str | None


DIALECTS = {
    "five-files": Dialect(FIVE_FILES, "START", "base-set.sen"),
    "stale-grammar": Dialect(FIVE_FILES, "START", "base-set.sen"),
    "crlf": Dialect(FIVE_FILES, "START", "base-set.sen"),
    "three-files": Dialect(THREE_FILES, "TOP", "example_sentences.txt"),
    "new-tags": Dialect(THREE_FILES, "TOP", "example_sentences.txt"),
    "retagged": Dialect(THREE_FILES, "TOP", "example_sentences.txt"),
    "treebank-symbols": Dialect(("S1.gr", "Vocab.gr"), "TOP", "example_sentences.txt"),
    "arrows": Dialect(THREE_FILES, "START", "dev.sen"),
    "teammates": Dialect(
        (*THREE_FILES, "Statements.gr", "Questions.gr", "Phrases.gr"), "START", "dev.sen"
    ),
    "empty-cycles": Dialect(("S1.gr", "Vocab.gr"), "START", None),
    "tabbed-parts": Dialect((*THREE_FILES, "S3.gr", "S4.gr"), "START", "dev.sen"),
    "tabbed-stop": Dialect(THREE_FILES, "START", "dev.sen"),
}


def shared_data(name):
    if not SHARED.is_dir():
        pytest.skip("The real teams' folders are not in ../shared.")
    return SHARED / name


def team_folder(name):
    """One of our own, or a real team's, without which the test skips."""
    return DIALECTS_FOLDER / name if name in DIALECTS else shared_data("teams") / name


def team_of(rules, sentences="", words=None, root=Path("absent"), **other_files):
    """A folder in memory. A semicolon and a space separate lines."""
    texts = {"S1.gr": rules} | {f"{name}.gr": text for name, text in other_files.items()}
    layout = Layout(root, tuple(texts), sentence_file="dev.sen", word_file=words and "words")
    texts |= {"dev.sen": sentences, "words": words or ""}
    return Team(layout, {name: text.replace("; ", "\n") for name, text in texts.items()})


def grammar_of(rules):
    team = team_of(rules)
    team.require_readable()
    return team.whole


def parsed(team, sentences):
    return Situation(team, {}).parsed(sentences)


def said(text):
    return tuple(text.split())


def add_rules(folder, *lines, file="S1.gr"):
    with (folder / file).open("a", encoding="utf-8", newline="") as stream:
        stream.writelines(line + "\n" for line in lines)


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=target.is_dir())
    except OSError as error:
        if getattr(error, "winerror", None) != ERROR_PRIVILEGE_NOT_HELD:
            raise
        pytest.skip("Windows makes links only in Developer Mode, or for an administrator.")


@strategies.composite
def small_grammars(draw):
    """With empty rules, cycles and duplicates. Every symbol has a heavy word, so sums converge."""
    symbols = strategies.sampled_from(["START", "A", "B", "a", "b"])
    rule = strategies.builds(
        Rule,
        strategies.sampled_from(["START", "A", "B"]),
        strategies.lists(symbols, max_size=4).map(tuple),
        strategies.sampled_from([0.0, 0.5, 1.0, 2.0]),
    )
    rules = draw(strategies.lists(rule, min_size=2, max_size=7))
    words = [Rule("START", ("a",), 2.0), Rule("A", ("a",), 3.0), Rule("B", ("b",), 3.0)]
    numbered = enumerate([*rules, *words], 1)
    return Grammar(tuple(r._replace(file="S1.gr", line=n) for n, r in numbered), "START")


def codes_and_places(team, severity="error"):
    return [(p.code, p.place) for p in find_problems(team) if p.severity == severity]


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def folder_of(folder, **texts):
    for name, text in texts.items():
        (folder / name.replace("_", ".")).write_text(text.replace("; ", "\n") + "\n")
    return folder


def strict_rules(folder):
    lines = [line.split() for line in (folder / "grammar.gr").read_text("utf-8").splitlines()]
    rules = {(lhs, tuple(rhs)): float(p) for p, lhs, *rhs in lines}
    symbols = {lhs for lhs, _ in rules}
    assert all([s in symbols for s in rhs] in ([True, True], [False]) for _, rhs in rules)
    return rules


def parses(team, sentence, most=20):
    return [p.tree for p in islice(Forest(parser_of(team.s1).chart(said(sentence))).parses(), most)]
