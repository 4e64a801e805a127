"""The forecast, faults, practice and Finish, as a team meets them in the app."""

import re

import pytest

from tests.support.builders import add_rules, said
from tests.support.driving import opened
from workbench.engine.parser import parser_of
from workbench.team.folder import load_team
from workbench.team.history import History
from workbench.team.marks import read_marks
from workbench.tui.state.session import Subject


def says(app, *sentences):
    return parser_of(app.buffers.team.s1).parses([*map(said, sentences)])


def forecast_good(app):
    return int(re.search(r"Forecast ≈ (\d+)% good", app.figures)[1])


async def open_sentence(app, text):
    await app.press("ctrl+t")
    await app.type(text + "\n")
    await app.press("enter")


async def try_and_take(app, *keys):
    await app.press(*keys, "f5", "enter", "enter", "t")


async def test_a_harmful_save_names_its_line_and_the_margin_marks_it(starter):
    async with opened(starter) as app:
        assert forecast_good(app) == 100
        await app.append("30 NP Det Det\n")
        await app.press("ctrl+s")
        assert re.search(r"good ▼\d\d", app.figures)
        assert re.search(r'S1.gr:30 \(NP Det Det\) did it. It says "', app.status.notice.text)
        await app.press("up")
        assert "30▲ 30 NP Det Det" in app.screen
        assert "of the bad samples. Needed by 0 dev sentences." in app.screen
        app.jump("S1.gr", 24)
        await app.settle()
        assert "Needed by 1 dev sentence." in app.screen
        await app.press("f9")
        assert "Forecast % good" in app.screen
        assert "S1.gr +1 -0, 30 NP Det Det" in app.screen
        await app.press("escape", "f8", "enter")
        assert app.editors.current.line_number == 30
    before, after = (v.figures["forecast_grammaticality"] for v in History(starter).versions())
    assert before == 1 > 0.6 > after


async def test_doubted_samples_lead_to_a_fix_and_stay_out_of_the_thumbs_figure(starter):
    add_rules(starter, "5 NP Det Det")
    async with opened(starter, (80, 24)) as app:
        await app.press("f3", "d")
        doubted = [item.text for item in app.samples.listing.items]
        assert [len(said(text)) for text in doubted] == sorted(len(said(t)) for t in doubted)
        await app.press("n", "enter")
        assert "What is wrong with it" in app.screen
        assert "judged" not in app.figures
        assert ": NP → Det Det (S1.gr:30)" in app.screen
        await try_and_take(app, "r", "end", "space", *"Det", *["backspace"] * 4)
        assert "S1 no longer says" in app.screen
        assert forecast_good(app) == 100
        await app.press("escape")
        assert "There are none" in app.screen
        await app.press("ctrl+z")
        assert app.buffers.unsaved == {}
    assert read_marks(starter) == {doubted[0]: False}


async def test_with_no_referee_the_team_corrects_the_sentence_or_points(starter):
    (starter / "cgw.toml").write_text('referee = "none"')
    add_rules(starter, "5 NP Noun Det")
    async with opened(starter) as app:
        assert "Forecast" not in app.figures
        await open_sentence(app, "Arthur rides horse the .")
        await app.press("down", "right", "down", "right", "n")
        assert 'You pointed at "horse the".' in app.screen
        await app.press("e", *["backspace"] * len("horse the ."))
        await app.type("the horse .\n")
        assert "NP → Noun Det" in app.screen
        await try_and_take(app, "r", "end", "space", *"PP", *["backspace"] * 3)
        assert says(app, "Arthur rides horse the .", "Arthur rides the horse .") == [False, True]
    assert read_marks(starter) == {
        "Arthur rides horse the .": False,
        "Arthur rides the horse .": True,
    }


async def test_a_sentence_that_the_referee_rejects_needs_a_second_thought(starter):
    async with opened(starter) as app:
        await open_sentence(app, "the king ride the horse .")
        assert "may not be English" in app.screen
        assert app.advice is None


async def test_a_guess_is_rejected_by_marking_its_example(starter):
    (starter / "cgw.toml").write_text('referee = "none"')
    async with opened(starter) as app:
        await open_sentence(app, "Arthur rides .")
        await app.append("1 VP rides NP NP\n")
        await app.press("f5", "enter", "enter")
        guess = app.advice
        assert guess.kind == "guess"
        assert "Guess: " in app.screen
        await app.press("n", "enter")
        assert not app.advice or app.advice.changes != guess.changes
    assert read_marks(starter) == {" ".join(guess.examples[0]): False}


@pytest.mark.parametrize(("level", "explains"), [("explain", True), ("off", False)])
async def test_a_course_can_keep_the_rules_back(starter, level, explains):
    (starter / "cgw.toml").write_text(f'help = "{level}"')
    add_rules(starter, "300 NP Det Det")
    async with opened(starter) as app:
        assert ("Forecast" in app.figures) == explains
        assert bool(app.session.coaching.study.value.blame) == explains
        await app.press("f4", "enter")
        assert ("yes/no question" in app.screen) == explains
        await app.press("f3", "n", "enter")
        assert (": NP → Det Det (S1.gr:30)" in app.screen) == explains
        assert app.advice is None


async def test_practice_sentences_open_and_join_the_dev_file(starter):
    async with opened(starter) as app:
        await app.press("f4", "p")
        assert f"Most recall to gain: {app.dev.listing.value}." in app.screen
        await app.press("enter")
        words = app.dev.listing.value.words
        assert says(app, " ".join(words)) == [False]
        assert "Why S1 misses it" in app.screen
        await app.press("a", "escape", "escape")
        assert "S1 2/28" in app.figures
        assert "Dev sentences" in app.screen
    assert load_team(starter).sentences[-1].words == words


async def test_questions_find_the_intended_parse(starter):
    add_rules(starter, "1 VP VP PP")
    async with opened(starter) as app:
        await open_sentence(app, "Arthur rides the horse near the castle on the land .")
        wanted = {"rides the horse", "the horse", "rides the horse near the castle on the land"}
        wanted |= {"near the castle on the land", "the castle on the land", "castle on the land"}
        await app.press("i")
        while app.app.screen is not app.app.workspace:
            asked = re.search('Is "(.*)" a phrase', app.app.screen.message.text)[1]
            await app.press(*([] if asked in wanted else ["right"]), "enter")
        assert wanted <= {" ".join(node.words()) for node in app.tree_pane.canvas.root.nodes()}


async def test_finish_trains_checks_and_exports(starter):
    async with opened(starter, (80, 24)) as app:
        before = app.session.results.report.value.scores.cross_entropy
        await app.command("finish")
        assert "trained S2" in app.screen
        assert "d shows them" in app.screen
        await app.press("enter", "enter")
        assert "Hand in the folder" in app.screen
        assert app.session.results.report.value.scores.cross_entropy < before - 1
    assert "Lines by origin" in (starter / "report.md").read_text("utf-8")
    assert load_team(starter.with_name("team-export")).s1.rules


async def test_a_bad_practice_sentence_is_never_added_to_the_dev_file(starter):
    async with opened(starter) as app:
        app.session.select(Subject(said("Arthur rides he ."), is_bad=True))
        app.tools.start("sentences:add_to_dev")
        await app.settle()
        assert "S1 2/27" in app.figures
        assert "is not English" in app.screen
