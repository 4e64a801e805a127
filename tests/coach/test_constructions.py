"""What a sentence needs is something that S1 really lacks."""

import pytest

from tests.support.builders import SHARED, add_rules, folder_of, said
from tests.support.driving import opened
from workbench import load
from workbench.coach.constructions import ConstructionFinder
from workbench.team.folder import load_team
from workbench.tui.state.session import Subject


def needs(folder, sentence):
    words, constructions = ConstructionFinder(load_team(folder)).needs([said(sentence)])[0]
    return words, [each.title for each in constructions]


def test_a_construction_that_s1_has_for_other_words_is_not_needed(starter):
    assert needs(starter, "Zoot speaks .") == (["speaks"], ["An intransitive verb"])
    add_rules(starter, "1e-9 VP goes")
    assert needs(starter, "Zoot speaks .") == (["speaks"], [])
    assert needs(starter, "Zoot rides .") == ([], [])


def test_a_word_that_is_only_spelled_out_needs_a_tag_only_where_a_tag_would_help(tmp_path):
    rules = "1 S1 NP V .; 1 S1 the N V NP .; 1 NP D N; 1 D each; 1 D every; 1 N king; 1 N horse"
    folder = folder_of(tmp_path, S1_gr=f"{rules}; 1 V rides; 1 V drinks")
    sentences = ["the king rides .", "the king rides each castle .", "the king rides each horse !"]
    finder = ConstructionFinder(load_team(folder))
    assert finder.untagged([*map(said, sentences)]) == [["the"], [], []]
    assert 'A tag for "the"' in repr(load(folder).explain(sentences[0]))


def test_of_two_readings_the_one_that_s1_has_is_taken(starter):
    assert needs(starter, "Zoot rides a horse near Camelot .") == (["Camelot"], [])


@pytest.mark.skipif(not SHARED.is_dir(), reason="Needs the real teams' folders.")
def test_a_real_team_is_not_told_to_write_what_it_has():
    assert "An intransitive verb" not in needs(SHARED / "teams/michigan-a", "Arthur knew .")[1]


def test_a_sentence_in_known_words_is_explained_however_long_the_word_list(starter):
    add_rules(starter, *(f"word{n}" for n in range(2000)), file="allowed_words.txt")
    add_rules(starter, *(f"1 Misc word{n}" for n in range(2000)), file="Vocab.gr")
    assert [c.title for c in load(starter).explain("Zoot speaks .").constructions] == [
        "An intransitive verb"
    ]


def test_a_short_list_that_is_half_known_has_a_forecast(tmp_path):
    known, others = "the every king horse castle Arthur", "llama wizard bridge rabbit grenade shrub"
    nouns = "; ".join(f"1 N {word}" for word in f"{known} {others}".split()[2:5] + others.split())
    rules = (
        "1 S1 NP V NP .; 1 NP Arthur; 1 NP the N; 1 NP every N; 1 V rides; 1 V carries; 1 V kicks"
    )
    assert load(folder_of(tmp_path, S1_gr=f"{rules}; {nouns}")).forecast().practice


async def test_the_app_shows_all_that_a_sentence_needs(starter):
    sentence = "they might have been carried by five tiny ants ."
    titles = needs(starter, sentence)[1]
    assert len(titles) > 5
    async with opened(starter, (200, 70)) as app:
        app.session.select(Subject(said(sentence)))
        await app.press("f5")
        assert [title for title in titles if f"{title}:" not in app.screen] == []
