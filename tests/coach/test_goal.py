"""Goals, worked examples and lessons."""

import re

import pytest

from tests.support.builders import folder_of, said, team_of
from tests.support.reference import nltk_parses
from workbench.coach.goal import Goal, is_a_try
from workbench.coach.lessons import lesson_on, lessons
from workbench.coach.referee import english_referee
from workbench.coach.trial import Situation
from workbench.coach.worked_example import worked_example
from workbench.engine.termination import termination_of
from workbench.team.folder import load_team

QUESTIONS = "1 S1 Q ?; 1 Q does NP Plain; 1 Plain -> {ride | cover | carry} NP; 1 Plain ride"
PERFECT = (
    "1 VP has VP[en]; 1 VP[en] VerbEn NP; 1 VerbEn -> {carried | covered | suggested}; 1 VP is Pred"
)


def having(starter, *rules):
    team = load_team(starter)
    text = team.texts["S1.gr"] + "; ".join(rules).replace("; ", "\n") + "\n"
    return Situation(team.edited({"S1.gr": text}), {})


def progress_with(title, goal, situation):
    return next(each for each in goal.progress(situation) if each.construction.title == title)


def test_a_question_word_with_no_gap_parses_the_sentence_and_is_told_what_is_left(starter):
    goal = Goal(having(starter, QUESTIONS), said("what does Arthur ride ?"))
    half = having(starter, QUESTIONS, "1 S1 -> {what | who} Q ?")
    assert half.parsed([goal.words])[0]
    assert (
        "needs a gap to fill" in progress_with("A question about the object", goal, half).left()[0]
    )
    right = having(starter, QUESTIONS, "1 S1 -> {what | who} does NP {ride | cover | carry} ?")
    assert progress_with("A question about the object", goal, right).is_done


def test_a_passive_that_keeps_its_object_is_told_so(starter):
    start = having(starter, PERFECT, "1 Pred NP")
    goal, half = Goal(start, said("Arthur is carried .")), having(starter, PERFECT, "1 Pred VP[en]")
    assert "is passive here" in progress_with("A passive", goal, half).left()[0]
    assert progress_with("A passive", goal, having(starter, PERFECT, "1 Pred VerbEn")).is_done


def test_a_subject_pronoun_that_can_be_an_object_is_not_done(starter):
    goal = Goal(having(starter), said("he is the king ."))
    left = progress_with(
        "A subject pronoun", goal, having(starter, "1 NP -> {he | she | it}")
    ).left()
    assert "is the form for a subject" in left[0]


def test_a_class_of_verbs_is_not_taken_for_a_phrase_with_a_gap(starter):
    rules = "1 S1 does NP VT[base] NP ?; 1 VT[base] Verb; 1 Verb -> {ride | cover | carry}"
    start = having(starter, rules)
    goal = Goal(start, said("what does Arthur ride ?"))
    shapes = worked_example(start, goal.tree, goal.constructions[-1]).shapes
    assert shapes[-1].line == "1 VP/NP[base] -> ___"


def test_an_object_in_a_passive_opens_the_lesson_on_passives():
    assert lesson_on("extra-object", '"carried" is passive here').name == "passives"
    assert lesson_on("extra-object", '"goes" cannot take an object').name == "verbs-take"


def test_every_dev_sentence_has_true_targets_and_an_example_with_blanks(starter):
    start = having(starter)
    english = Situation(english_referee().source, {})
    for words in start.dev_missed:
        goal = Goal(start, words)
        for each in goal.progress(start):
            good, bad = each.target
            assert english.parsed([*good]).all()
            assert not english.parsed(bad).any()
            assert each.missed
            example = worked_example(start, good[each.missed[0]], each.construction)
            assert all("___" in shape.line for shape in example.shapes)
            assert not re.search("Arthur|Zoot|coconut|castle", example.sentence)
            assert not start.team.edited(example.changes(start.team)).errors


def test_a_referee_with_a_backoff_an_empty_rule_and_an_undefined_symbol_gives_goals(tmp_path):
    (tmp_path / "referee").mkdir()
    rules = (
        "9 START S1; 1 START S2; 1 S1 NP V End; 1 S1 NP Conj NP; 1 End; 1 End heute; 1 V schläft"
    )
    folder_of(tmp_path / "referee", S1_gr=f"{rules}; 1 NP der König; 1 S2 der S2; 1 S2 der")
    team = load_team(folder_of(tmp_path, S1_gr="1 START der König", cgw_toml='referee = "referee"'))
    start = Situation(team, {})
    goal = Goal(start, said("der König schläft"))
    examples = [worked_example(start, goal.tree, p.construction) for p in goal.progress(start)]
    assert any(shape.line.endswith("-> ___ ___ ___") for each in examples for shape in each.shapes)


@pytest.mark.parametrize(
    ("rule", "counts"),
    [(("S1", ("do", "NP", "speak", "?")), True), (("S1", ("NP", "VP", "!")), False)],
)
def test_a_try_has_to_be_about_the_sentence(starter, rule, counts):
    start = having(starter)
    assert is_a_try(start, [said("do coconuts speak ?")], [rule]) == counts


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_lessons_grammar_does_what_the_lesson_says(lesson):
    grammar = team_of(lesson.rules).s1
    assert [text for text in lesson.says if not nltk_parses(grammar, said(text))] == []
    assert [text for text in lesson.never if nltk_parses(grammar, said(text))] == []
    assert termination_of(grammar).probability == pytest.approx(1)


def test_the_lesson_on_weights_has_its_figures_right():
    heavy = team_of(lesson_on("runaway").rules.replace("8 NP", "1 NP")).s1
    assert termination_of(heavy).probability == pytest.approx(0.5)
