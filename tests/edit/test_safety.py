"""No tool harms a grammar. What counts as harm is worked out here without the tools' own check."""

import math
import random
import shutil
from collections import Counter
from contextlib import suppress

import pytest

from tests.support.builders import DIALECTS, contents, said
from workbench import load
from workbench.analysis.problems.check import find_problems
from workbench.analysis.vocabulary import Vocabulary
from workbench.edit.mends import mending
from workbench.edit.patch import Patch
from workbench.edit.safety import Edit
from workbench.learn.backoff import propose_backoff, propose_repair
from workbench.learn.finish import propose_finish
from workbench.learn.mix import propose_mix
from workbench.learn.pins import propose_pinned
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.errors import InputError
from workbench.team.folder import load_team, open_team
from workbench.team.marks import read_marks, store_mark


def damage(folder, dice):
    """Slips that teams make, three at a time."""
    team = open_team(folder)
    names = list(team.layout.grammar_files)
    lines = {name: list(team.lines[name]) for name in names}
    for _ in range(3):
        rule = dice.choice(team.s1.rules)
        own, at = lines[rule.file], rule.line - 1
        kind = dice.choice(["delete", "double", "move", "capitals", "swap", "leak"])
        symbol = dice.choice(own[at].partition("#")[0].split()[1:] or ["Nothing"])
        if kind in ("double", "move"):
            lines["S2.gr" if kind == "move" and "S2.gr" in lines else rule.file].append(own[at])
        if kind in ("delete", "move"):
            own[at] = ""
        if kind == "capitals":
            own[at] = own[at].replace(symbol, symbol.swapcase(), 1)
        if kind == "swap":
            own[at] = own[at].replace(symbol, symbol[0] + symbol[2:0:-1] + symbol[3:], 1)
        if kind == "leak":
            own.append(f"0.001 {rule.lhs} S2")
    for name, own in lines.items():
        (folder / name).write_text("\n".join(own), "utf-8")


def every_tool(folder, dice):
    """Each tool's name, what it says it may change of S1, and a function that gives its edit."""
    team, marks = open_team(folder), read_marks(folder)
    for problem in find_problems(team):
        if problem.mend and (problem.mend.lines or problem.mend.tag):
            scope = "nothing" if problem.code in ("duplicate", "no-final-newline") else "rules"
            yield "m", scope, lambda problem=problem: mending(team, problem, marks)
    yield "repair", "nothing", lambda: propose_repair(team).edit
    yield "backoff", "nothing", lambda: propose_backoff(team).edit
    yield "mix", "nothing", lambda: propose_mix(team).edit
    yield "tune", "weights", lambda: propose_tuning(team).edit
    yield "samples", "weights", lambda: propose_sample_weights(team, marks).edit
    yield "finish", "weights", lambda: propose_finish(team, marks).edit
    grammar, symbol = load(folder), dice.choice(list(team.s1.by_lhs))
    yield (
        "rename",
        "rules",
        lambda: Edit(team, Patch(team).rename_symbol(symbol, "Fresh").changes(), marks),
    )
    tagging = {symbol: [(dice.choice(sorted(team.vocabulary)),)]}
    yield (
        "tag",
        "rules",
        lambda: Edit(
            team, Patch(team).add_rules(Vocabulary(team).tag_rules(tagging)).changes(), marks
        ),
    )

    def pins():
        parses = (grammar.parse(each.words, 2, team.s1.start) for each in team.sentences)
        parses = (p for p in parses if p.total != math.inf)  # Weights on a cycle are slow to learn.
        return propose_pinned(team, {" ".join(p.words): p[1].tree for p in parses if p[1:]}).edit

    def hint():
        missed = [each.sentence.words for each in grammar.score().sentences if not each.s1]
        hints = grammar.explain(dice.choice(missed), 1).hints if missed else []
        return hints[0].trial.edit if hints else None

    def fix():
        samples = [s.text for s in grammar.sample(30, 1) if 0 < len(s.text) < 50]
        unmarked = [text for text in samples if text not in marks]
        fixes = (grammar.fix(text, anyway=True).fixes for text in unmarked[:4])
        return next((own[0].trial.edit for own in fixes if own), None)

    yield from (("pins", "weights", pins), ("hint", "rules", hint), ("fix", "rules", fix))


def state(folder, good):
    grammar = load(folder)
    errors = Counter(each.code for each in grammar.check() if each.severity == "error")
    scores = grammar.score(good).sentences
    live = grammar.team.s1.reachable() - {"START"}
    weights = Counter()
    for rule in grammar.team.s1.rules:
        if rule.lhs in live and rule.weight:
            weights[rule.production] += rule.weight / sum(
                r.weight for r in grammar.team.s1.by_lhs[rule.lhs]
            )
    return (
        errors,
        {s.sentence for s in scores if s.s1},
        {s.sentence for s in scores if s.parses},
        weights,
    )


@pytest.mark.parametrize("seed", [None, 1, 2], ids=["whole", "damaged", "damaged again"])
@pytest.mark.parametrize("name", DIALECTS)
def test_no_tool_does_harm(name, seed, copy_of, tmp_path):
    folder, dice = copy_of(name), random.Random(f"{name}{seed}")
    for sample in load(folder).sample(8):
        if 0 < len(sample.text) < 80:
            store_mark(folder, sample.text, True)
    if seed:
        damage(folder, dice)
    good = [*(each.words for each in open_team(folder).sentences), *map(said, read_marks(folder))]
    before, used = state(folder, good), []
    for number, (tool, scope, plan) in enumerate(list(every_tool(folder, dice))):
        edit = None
        with suppress(InputError):  # Refusing is no harm.
            edit = plan()
        if not edit:
            continue
        original, history = contents(folder), tmp_path / f"copy{number}"
        shutil.copytree(folder, history)
        try:
            edit.write(tool)
        except InputError:
            assert contents(folder) == original
            assert tool not in ("hint", "fix"), f"An offer was refused: {edit.harm}"
            continue
        used.append(tool)
        errors, in_s1, parsed, weights = state(folder, good)
        assert not errors - before[0], tool
        assert in_s1 >= before[1], tool
        assert parsed >= before[2], tool
        if scope != "rules":
            assert weights.keys() == before[3].keys(), tool
        if scope == "nothing":
            assert weights == pytest.approx(before[3]), tool
        touched = {file for file, data in contents(folder).items() if data != original.get(file)}
        assert touched <= {*edit.changes, "record.jsonl"}, tool
        shutil.rmtree(folder)
        history.rename(folder)
    assert used


@pytest.mark.parametrize(
    ("old", "new", "scope", "harm"),
    [
        ("1   NP    Proper", "", "rules", "S1 would lose 2"),
        ("1   NP    Proper", "1 NP Proper\n1 NP Adjs Nbar", "rules", "Adjs has no rules"),
        ("1   NP    Proper", "1 NP Proper\n90 NP NP NP", "rules", "never end"),
        ("1   NP    Proper", "NP Proper", "rules", "weight is missing"),
        ("1   NP    Proper", "2 NP Proper", "nothing", "change the weight of NP"),
        ("1   NP    Proper", "1 NP Proper\n1 NP Noun", "weights", "add NP → Noun"),
        ("1   START S2", "", "nothing", "Not even S2"),
    ],
)
def test_each_kind_of_harm_is_refused(starter, old, new, scope, harm):
    team, before = load_team(starter), contents(starter)
    edit = Edit(team, {"S1.gr": team.texts["S1.gr"].replace(old, new)}, {}, scope)
    with pytest.raises(InputError, match=harm):
        edit.write("a tool")
    assert contents(starter) == before
