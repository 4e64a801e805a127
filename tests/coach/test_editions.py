"""The exercise in an instructor's own words."""

import html
import json
import re

import pytest

from tests.support.builders import PROJECT, add_rules, said, shared_data, team_of
from tests.support.classroom import collected, scored, vote_on_all, written
from tests.support.driving import opened
from workbench.coach.lessons import lessons
from workbench.coach.mal_rules import MalRules
from workbench.coach.practice import checklist
from workbench.coach.referee import referee_of
from workbench.coach.textbook import textbook_of
from workbench.engine.parser import parser_of
from workbench.team import shipped
from workbench.team.folder import load_team

# These are also words of cgw's own explanations, as in "S1 covers" and "the weight".
PROSE = "weight cover covers covered know knows goes carry suggest spoken"
TABLE = "wizard king\nMerlin Arthur\ncasts carries\nin near\nthe\n.\n"


def old_words(text, folder):
    own = shipped.small_words().union(load_team(folder).allowed_words, PROSE.split())
    return set(re.findall(r"[\w,.]*\w", text)).intersection(shipped.exercise_words()) - own


@pytest.fixture(params=["harbour", "new-words"])
def edition(request, cgw, tmp_path):
    if request.param == "harbour":
        options = "--from", "harbour"
    else:
        case = shared_data("cases/new-words")
        options = "--words", case / "like.txt", "--sentences", case / "dev.sen"
    code, out, err = cgw("new", tmp_path / "course", *options)
    assert code == 0, err
    assert re.search(r"(\d+) of \1 words are placed, and the referee accepts (\d+) of \2 ", out)
    assert cgw("new", tmp_path / "team", "--from", tmp_path / "course")[0] == 0
    return tmp_path / "team"


def test_first_hints_reach_every_sentence_and_say_no_old_word(cgw, edition):
    assert {path.name for path in edition.iterdir()} == {
        *("S1.gr", "S2.gr", "Vocab.gr", "dev.sen", "allowed_words.txt", "word_table.txt"),
        *("record.jsonl", ".gitattributes"),
    }
    told = cgw("check", edition)[1]
    assert "0 problems" in told
    for sentence in load_team(edition).sentences:
        for _ in range(8):
            if parser_of(load_team(edition).s1).parses([sentence.words])[0]:
                break
            told += cgw("why", edition, sentence.text, "--write")[1]
    team = load_team(edition)
    assert all(parser_of(team.s1).parses([each.words for each in team.sentences]))
    assert json.loads(cgw("forecast", edition, "--json")[1])["grammaticality"] >= 0.9
    assert "0 problems" in cgw("check", edition)[1]
    assert old_words("\n".join([told, *team.texts.values()]), edition) == set()


def test_all_that_the_coach_can_say_is_in_the_editions_words(edition):
    team = load_team(edition)
    book = textbook_of(referee := referee_of(team))
    texts = [f"{line.construction} {line.comment} {line.parsed.lhs}" for line in book.lines]
    texts += [*book.glossary.values(), *(rule.says for rule in MalRules(referee).of.values())]
    texts += [" ".join(words) for row in checklist(team) for words in row.missed]
    texts += [repr(lesson.in_words_of(team)) for lesson in lessons()]
    assert old_words("\n".join(texts), edition) == set()
    assert re.search(r"(sleeps|rows) to (Avalon|Lisbon)", "\n".join(texts))
    assert "walking" not in book.glossary["?f"]
    assert referee.words <= team.allowed_words


def test_lessons_take_its_words_and_stay_true(edition):
    for plain in lessons():
        lesson = plain.in_words_of(load_team(edition))
        parser = parser_of(team_of(lesson.rules).s1)
        assert "Kim" not in repr(lesson)
        assert all(parser.parses([*map(said, lesson.says)]))
        assert not any(parser.parses([*map(said, lesson.never)]))


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("they drifts .", "number"),
        ("Mara hauls .", "missing-object"),
        ("Mara drifts the boat .", "extra-object"),
        ("sailor rows .", "missing-determiner"),
        ("the captain might hauled the net .", "verb-form"),
        ("him rows .", "case"),
    ],
)
def test_faults_are_named_in_an_edition(cgw, tmp_path, sentence, kind):
    cgw("new", tmp_path, "--from", "harbour")
    add_rules(tmp_path, f"1 S1 {sentence}")
    found = cgw("fix", tmp_path, sentence, "--json")[1]
    assert json.loads(found)["fault_kind"] == kind
    assert old_words(found, tmp_path) == set()


def test_a_correction_is_another_form_of_the_same_word(cgw, tmp_path):
    table = TABLE + "gulls ants\nwizards ants\na\n"
    cgw("new", tmp_path / "e", "--words", written(tmp_path, {"t.txt": table}) / "t.txt")
    add_rules(tmp_path / "e", "9 Noun gulls", "9 Noun wizards")
    for noun, correction in (("wizards", "a wizard casts Merlin ."), ("gulls", None)):
        found = json.loads(cgw("fix", tmp_path / "e", f"a {noun} casts Merlin .", "--json")[1])
        assert (found["fault_kind"], found["correction"]) == ("number", correction)


def test_a_new_word_takes_no_rare_sense_and_no_idiom(cgw, tmp_path):
    table = written(tmp_path, {"t.txt": TABLE + "wand husk\ncast carry\nthey\non\n"}) / "t.txt"
    cgw("new", tmp_path / "e", "--words", table)
    sentences = "Merlin casts the wand .", "they wand the wizard .", "Merlin casts on ."
    assert referee_of(load_team(tmp_path / "e")).judge([*map(said, sentences)]) == [
        True,
        False,
        False,
    ]


def test_what_does_not_fit_is_reported(cgw, tmp_path):
    table = TABLE + "warlock wizard\nspell stroy\nzap\n"
    sentences = "The warlock casts Merlin.\nMerlin casts .\nMerlin casts the newt .\n"
    written(tmp_path, {"t.txt": table.encode("utf-16"), "s.sen": sentences})
    options = "--words", tmp_path / "t.txt", "--sentences", tmp_path / "s.sen"
    code, out, _ = cgw("new", tmp_path / "e", *options)
    assert code == 0
    assert "Did you mean story?" in out
    assert 'cannot place "spell", "zap" and "newt"' in out
    assert re.findall(r"s\.sen:(\d)", out) == ["2", "3"]
    assert (tmp_path / "e/dev.sen").read_text().startswith("the warlock casts Merlin .\n")
    assert "backoff-gap" not in cgw("check", tmp_path / "e", "--json")[1]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE + "witch,king", "t.txt:7: Put only spaces"),
        (TABLE + "Name Arthur", 'would not read "Name" as a word'),
        (TABLE.replace("casts carries", ""), 'needs words like "carries"'),
        ("", "needs words like"),
    ],
)
def test_an_unusable_table_writes_nothing(cgw, tmp_path, table, cause):
    code, _, err = cgw(
        "new", tmp_path / "e", "--words", written(tmp_path, {"t.txt": table}) / "t.txt"
    )
    assert (code, cause in err, (tmp_path / "e").exists()) == (2, True, False)


def test_a_contest_and_a_rehearsal_in_an_edition(cgw, tmp_path):
    for name in "abc":
        cgw("new", tmp_path / "teams" / name, "--from", "harbour")
    add_rules(tmp_path / "teams/a", "1e9 S1 the Noun hauls .")
    add_rules(tmp_path / "teams/b", "1e9 S1 the Noun might row .")
    root = collected(cgw, tmp_path, {})[0]
    vote_on_all(root, lambda text: not text.endswith("hauls ."))
    scored(cgw, root)
    page = html.unescape((root / "results/feedback/a/feedback.html").read_text("utf-8"))
    assert '"hauls" needs an object' in page
    assert "a modal" in page
    assert old_words(page, tmp_path / "teams/a") == set()
    for table in ([], ["--words", PROJECT / "grammars/harbour/word_table.txt"]):
        options = "--json", "--page", tmp_path / "page.html", *table
        teams = json.loads(cgw("contest", "rehearse", tmp_path / "teams", *options)[1])["teams"]
        assert {team["team"]: team["grammaticality"] for team in teams} == {"a": 0, "b": 1, "c": 1}


async def test_the_app_reviews_a_rule_in_an_edition(cgw, tmp_path):
    cgw("new", tmp_path, "--from", "harbour")
    async with opened(tmp_path, (140, 40)) as app:
        await app.append("9 VP VerbT")
        assert "needs an object" in app.screen
        await app.press("ctrl+e", "enter")
        assert '"Hauls" needs an object' in app.screen


def test_the_table_in_the_instructors_guide_makes_an_edition(cgw, tmp_path):
    guide = (PROJECT / "docs/instructor.md").read_text("utf-8").partition("### Your own words")[2]
    table, sentence = guide.split("```")[1], re.search(r"such as `(.+?)`", guide)[1]
    written(tmp_path, {"table.txt": table, "sentences.txt": sentence})
    options = "--words", tmp_path / "table.txt", "--sentences", tmp_path / "sentences.txt"
    code, out, err = cgw("new", tmp_path / "course", *options)
    assert code == 0, err
    assert "accepts 1 of 1 sentence" in out
