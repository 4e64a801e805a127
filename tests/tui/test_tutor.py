"""Reviews, the ladder of help, lessons and the record, as a team meets them in the app."""

import pytest
from textual import events

from tests.support.builders import add_rules
from tests.support.driving import opened
from workbench import load
from workbench.coach.lessons import lessons

SMALL = (80, 24)


def flat(app):
    return " ".join(app.screen.translate(dict.fromkeys(map(ord, "┃│▁▂▃▄▅▆▇"), " ")).split())


async def test_a_rule_is_reviewed_as_it_is_typed_with_its_goal_in_view(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter")
        await app.append("1")
        assert "An intransitive verb: it needs no object" in flat(app)
        await app.type(" VP VerbT")
        assert "needs an object. Line 30 of S1.gr lets any VerbT stand alone as VP." in flat(app)
        assert "An intransitive verb: it needs no object" in flat(app)
        assert "5/5 good sentences parsed" in app.screen
        assert "S1 lets in" in app.screen
        await app.press("ctrl+e", "enter")
        assert "Each verb decides" in app.screen
        await app.press("escape", *["backspace"] * 5)
        await app.type("-> {rides | drinks}")
        assert "✓ Yes: no fault found in line 30 of S1.gr." in app.screen
        assert "A bare plural" in app.screen
        await app.press("ctrl+s", "f9")
        assert "Yes: no fault found in line 30" in app.screen


async def test_a_review_goes_when_its_edit_is_undone(starter):
    async with opened(starter, SMALL) as app:
        await app.append("1 VP goes")
        assert "✓ Yes" in app.screen
        await app.press("ctrl+z")
        assert "its review appears here" in app.screen


async def test_a_line_that_gives_no_rule_yet_does_not_keep_the_last_yes(starter):
    async with opened(starter, SMALL) as app:
        await app.append("?n = sg | pl\n1 VP goes\n")
        await app.type("1 VP -> Trans[?n] NP")
        assert "Line 32 of S1.gr: Trans[?n] has no rules" in app.screen
        assert "✓ Yes" not in app.screen


async def test_escape_leaves_the_worked_example_for_the_explanation(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter", "enter", "escape")
        assert "Its phrases" in app.screen
        assert app.tree_pane.has_focus_within


async def test_the_smallest_window_shows_the_rule_and_its_review(starter):
    async with opened(starter, (60, 16)) as app:
        await app.append("1 VP VerbT")
        assert "1 VP VerbT" in app.screen
        assert "needs an object" in flat(app)


async def test_with_no_referee_the_new_sentences_are_there_to_mark(starter):
    (starter / "cgw.toml").write_text('referee = "none"')
    async with opened(starter, SMALL) as app:
        await app.append("1 VP VerbT")
        assert "Only you can judge it" in flat(app)
        await app.press("ctrl+e", "n", "escape")
        assert "✗ S1 now says" in app.screen


@pytest.mark.parametrize("keys", [("f4",), ("f3", "d", "n")], ids=["a miss", "a fault"])
async def test_enter_alone_never_writes_a_rule(starter, keys):
    add_rules(starter, "5 NP Det Det")
    async with opened(starter, SMALL) as app:
        await app.press(*keys, *["enter"] * 6, "t")
        assert "open once you have tried" in app.screen
        assert app.buffers.unsaved == {}


async def test_the_rules_open_after_a_try_at_that_sentence_and_close_when_taken(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter", "enter", "r", "f5", "enter")
        assert "1 VP -> ___" in app.buffers.unsaved["S1.gr"]
        assert "open once you have tried" in app.screen
        await app.press("ctrl+z")
        await app.append("# a comment\n1 S1 NP VP !\n")
        await app.press("f5", "enter")
        assert "open once you have tried" in app.screen
        await app.append("1 VP speak Prep\n1 VP speak\n")
        await app.press("ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z", "f5", "enter", "enter")
        assert app.advice
        before = app.buffers.team
        await app.press("enter", "enter")
        assert app.buffers.team is before
        await app.press("t")
        assert app.buffers.team is not before


async def test_a_hint_goes_on_record_and_the_next_one_needs_another_try(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter")
        await app.append("1 VP rides\n")
        await app.press("f5", "enter", "enter", "t", "enter", "enter")
        assert "open once you have tried" in app.screen
        await app.press("ctrl+s")
    lines = load(starter).report().as_json()["phrase_lines"]
    assert (lines["own"], lines["hint"], load(starter).report().record.looks) == (1, 1, 1)


async def test_explain_stops_at_the_worked_example(starter):
    (starter / "cgw.toml").write_text('help = "explain"')
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter")
        await app.append("1 VP rides\n")
        await app.press("f5", "enter", "enter", "enter")
        assert "worked example" in app.screen
        assert "Your course leaves the rules to you" in app.screen
        assert app.advice is None


async def test_tab_goes_from_blank_to_blank(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f4", "enter", "down", "down", "enter", "r")
        await app.type("Question")
        await app.press("tab")
        await app.type("does")
        assert "1 S1 -> Question ?" in app.buffers.unsaved["S1.gr"]
        assert "1 Question -> does ___ ___" in app.screen


async def test_typed_pasted_renamed_and_outside_lines_keep_their_origins(starter):
    async with opened(starter) as app:
        await app.append("1 VP goes PP\n")
        app.app.post_message(events.Paste("1 S1 NP VP !\n1 S1 NP VP ?\n"))
        await app.settle()
        await app.press("ctrl+s")
        add_rules(starter, "1 VP speaks PP")
        app.session.reload()
        app.jump("S1.gr", 24, 4)
        await app.command("rename")
        await app.type("Place\n")
        await app.press("ctrl+s")
    assert "speaks Place" in (starter / "S1.gr").read_text("utf-8")
    expected = {"starter": 8, "own": 1, "hint": 0, "fix": 0, "pasted": 2, "outside": 1}
    assert load(starter).report().as_json()["phrase_lines"] == expected


async def test_each_lesson_fits_one_small_screen_and_the_palette_finds_it(starter):
    async with opened(starter, SMALL) as app:
        for lesson in lessons():
            await app.command(f"lesson {lesson.topic.lower()}")
            assert lesson.title in app.screen
            assert app.app.screen.listing.max_scroll_y == 0, lesson.name
            assert all(line in app.screen for line in lesson.rules.splitlines())
            await app.press("escape")
        for word, topic in (("parameter", "Agreement:"), ("gap", "Gaps:")):
            await app.command(word)
            assert app.screen.lstrip().startswith(topic)
            await app.press("escape")


async def test_words_finds_a_heading_and_gives_both_tags(starter):
    async with opened(starter, SMALL) as app:
        await app.press("f7", "slash")
        await app.type("plural")
        assert "coconuts" in app.screen
        assert "castle" not in app.screen
        await app.press(*["backspace"] * 6)
        await app.type("subject or an object\n")
        await app.press("enter", "enter", "escape")
        assert {("Pronoun", ("it",)), ("ObjPronoun", ("it",))} <= {*app.buffers.team.s1.sources}
