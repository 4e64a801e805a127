import json
import re
from dataclasses import replace

import pytest

from tests.support.builders import add_rules, parsed, said, team_of
from workbench.coach.explanation import explain
from workbench.coach.practice import checklist
from workbench.coach.referee import english_referee
from workbench.coach.textbook import textbook_of
from workbench.coach.trial import Situation, Trial
from workbench.engine.sampler import sampler_of
from workbench.team.folder import load_team

ADJECTIVE = "Arthur rides the trusty horse ."
INTRANSITIVE = "the king rides ."
NEW_NAMES = {"NP": "Aa", "VP": "Bb", "PP": "Cc", "Nbar": "Dd", "Noun": "Ee", "Det": "Ff"} | {
    "Prep": "Gg",
    "Proper": "Hh",
    "VerbT": "Ii",
}
FRENCH_REFEREE = (
    "?g = m | f; 1 START -> S; 1 S -> NP[?g] VP .; 3 VP -> V NP[?g]; 2 VP -> Vi; "
    "1 VP -> ne Vi pas  # négation; 3 NP[?g] -> D[?g] N[?g]; 1 NP[?g] -> D[?g] N[?g] A[?g]; "
    "1 D[m] -> {le | un}; 1 D[f] -> {la | une}; 1 N[m] -> {chat | chien | roi}; "
    "1 N[f] -> {reine | souris}; 1 A[m] -> noir; 1 A[f] -> verte; 1 V -> {voit | aime}; "
    "1 Vi -> dort"
)
FRENCH_TEAM = (
    "1 START Phrase; 1 Phrase GN GV .; 1 GV Verbe GN; 1 GN Art Nom; 1 Art le; 1 Art un; "
    "1 Nom chat; 1 Nom chien; 1 Verbe voit; 1 Verbe aime"
)
PLAIN_LINES = """\
1 S1 NP_sg VP_sg .
1 S1 NP_pl VP_pl .
1 VP_sg VerbT NP_sg
1 VP_sg VerbT NP_pl
1 VP_pl VerbT_pl NP_sg
1 VP_pl VerbT_pl NP_pl
20 NP_sg Det Noun
1 NP_sg Proper
5 NP_pl the Noun_pl
1 Noun_pl ants
1 Noun_pl snakes
1 VerbT_pl carry
1 VerbT_pl cover
99 START S1
1 START S2
"""


def explained(team, sentence, marks=None):
    return explain(Situation(team, marks or {}), said(sentence), 0)


def hints_for(team, sentence, marks=None, most=3):
    return explained(team, sentence, marks).with_hints(most).hints


def following_hints(team, *sentences):
    for sentence in sentences:
        for _ in range(8):
            if not (hints := hints_for(team, sentence, most=1)):
                break
            team = hints[0].trial.team
    return team


def dev_sentences(team):
    return [each.text for each in sorted(team.sentences, key=lambda each: len(each.words))]


def accepts(team, *sentences):
    return parsed(team, [*map(said, sentences)]).tolist()


def with_settings(team, **settings):
    return replace(team, layout=replace(team.layout, **settings))


def renamed(text):
    return re.sub(r"[A-Z][A-Za-z/]+", lambda name: NEW_NAMES.get(name[0], name[0]), text)


@pytest.fixture
def team(starter):
    return load_team(starter)


@pytest.fixture
def french(tmp_path):
    """A team with no gender yet, whose referee is a small grammar of French."""
    texts = {
        "referee/S1.gr": FRENCH_REFEREE,
        "team/S1.gr": FRENCH_TEAM,
        "team/dev.sen": "le chat dort .; la reine ne dort pas .; le roi aime une souris verte .",
        "team/cgw.toml": 'referee = "../referee"',
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text.replace("; ", "\n") + "\n", encoding="utf-8")
    return tmp_path / "team"


def test_first_hints_take_the_starter_to_good_english(team):
    hinted = following_hints(team, *dev_sentences(team))
    found = Situation(hinted, {}).forecast
    assert all(accepts(hinted, *dev_sentences(team)))
    assert found.grammaticality >= 0.85
    assert found.recall >= 0.5
    assert found.mean_length >= 7
    assert len({rule.line for rule in hinted.s1.rules if rule.file == "S1.gr"}) <= 120
    assert not any(accepts(hinted, "the ants rides .", "him rides .", "Arthur might rides ."))


OWN_NAMES = [
    *("1 VP IV", "1 IV -> {speaks | migrates | goes}", "3 Nbar Describer Nbar"),
    *(
        "1 Describer -> {tiny | yellow | trusty}",
        "0.5 VP Helper BareVP",
        "1 Helper -> {might | can}",
    ),
    *("1 BareVP -> {speak | migrate | ride}", "1 BareVP -> {carry | cover} NP", "1 PlVP BareVP"),
    *("0.5 S1 PlNP PlVP .", "1 PlNP -> (the) Plural", "1 Plural -> {coconuts | ants | nights}"),
]


@pytest.mark.parametrize("step", [1, -1])
def test_hints_are_constructions_in_a_teams_own_names(starter, step):
    add_rules(starter, *OWN_NAMES)
    team = start = load_team(starter)
    for sentence in dev_sentences(start)[::step]:
        while hints := hints_for(team, sentence, most=1):
            assert "→" not in hints[0].title
            team = hints[0].trial.team
    found, s1 = Situation(team, {}).forecast, team.s1
    assert all(accepts(team, *dev_sentences(start)))
    assert found.grammaticality >= 0.93
    assert len({rule.line for rule in s1.rules if rule.file == "S1.gr"}) <= 21 + 100
    assert not re.search(r"\d", " ".join(s1.by_lhs.keys() - start.s1.by_lhs.keys()))
    assert ("Command", ("BareVP",)) in s1.sources
    assert not any(
        accepts(team, "Zoot might are tiny .", "Zoot might rode .", "a covered king goes .")
    )


def test_the_first_hint_brings_one_verb_form_and_one_variable(team):
    hinted = hints_for(team, "do coconuts speak ?")[0].trial.team
    assert list(hinted.reading.variables) == ["?n"]
    assert [tag for tag in hinted.s1.tags if tag.startswith("VerbI")] == ["VerbI[base]"]


def test_a_name_that_is_taken_gets_another_name_and_no_number(starter):
    add_rules(starter, "1 Adj Det", "1e-9 NP Adj Noun")
    assert ("Nbar", ("Adjective", "Nbar")) in following_hints(
        load_team(starter), ADJECTIVE
    ).s1.sources


def test_the_names_of_symbols_make_no_difference(team):
    other = team.edited({name: renamed(team.texts[name]) for name in team.layout.grammar_files})
    sentences = dev_sentences(team)[:6]
    expected, found = (following_hints(each, *sentences).s1.sources for each in (team, other))
    assert ("Bb[base]", ("VerbI[base]",)) in found
    assert set(found) == {(renamed(lhs), (*map(renamed, rhs),)) for lhs, rhs in expected}


def test_plain_lines_get_plain_lines_in_the_teams_own_pattern(team):
    sentences = ["do coconuts speak ?", "Guinevere might have known .", "they carry him ."]
    hinted = following_hints(team.edited({"S1.gr": PLAIN_LINES}), *sentences)
    assert all(accepts(hinted, *sentences))
    assert not re.search(r"->|\[|\?n", hinted.texts["S1.gr"])
    assert {("VP_pl", ("VerbI_pl",)), ("VP_base", ("VerbI_base",))} <= hinted.s1.sources.keys()
    assert accepts(hinted, "the ants might speak .", "do ants might speak ?") == [True, False]


def test_a_hint_renames_nothing_without_need(team):
    (hint,) = hints_for(team, ADJECTIVE)
    assert set(hint.changes) == {"S1.gr", "Vocab.gr"}
    assert [rule for rule in hint.trial.new_rules if rule[0] != "Adj"] == [
        ("Nbar", ("Adj", "Nbar"))
    ]
    assert hint.reason == "In its plain form, it comes between the determiner and the noun."


def test_a_rule_for_the_singular_is_widened_when_plurals_come(team):
    hinted = following_hints(team, ADJECTIVE, "the ants ride .")
    sentences = "the tiny ants ride .", "a tiny ants ride .", "the tiny ants rides ."
    assert accepts(hinted, *sentences) == [True, False, False]


def test_a_new_name_is_said_once(team):
    lines = [line for line, _ in hints_for(team, "Arthur rides the ants .")[0].details()]
    assert sum("NP becomes NP[sg]" in line for line in lines) == 1
    assert not any("_Det" in line for line in lines)


@pytest.mark.parametrize(
    ("sentence", "sign"),
    [
        (ADJECTIVE, "Adj"),
        ("Arthur rides the ants .", "Noun[pl]"),
        ("he rides a horse .", "Pronoun[sg]"),
        ("Arthur is carried .", "VerbT[en]"),
        ("what does Arthur ride ?", "Question/NP"),
    ],
)
def test_every_example_shows_the_construction(team, sentence, sign):
    hint = hints_for(team, sentence)[0]
    trees = hint.trial.after.constructions.tree
    assert len(hint.examples) == 3
    assert all(sign in {node.label for node in trees(words).nodes()} for words in hint.examples)
    assert not parsed(team, hint.examples).any()
    assert parsed(hint.trial.team, hint.examples).all()


def test_the_explanation_names_only_what_is_new(team):
    def titles(sentence):
        return [construction.title for construction in explained(team, sentence).constructions]

    assert titles("Arthur rides him .") == ["An object pronoun"]
    assert titles("he rides a horse .") == ["A subject pronoun"]
    assert titles("Arthur is carried by Zoot .") == ["A passive"]
    assert [(" ".join(p.words), p.is_built) for p in explained(team, INTRANSITIVE).phrases] == [
        ("the king rides", False),
        ("the king", True),
    ]


def test_hints_reach_a_sentence_of_every_construction_and_leave_no_symbol_undefined(team):
    practice = [" ".join(each.missed[0]) for each in checklist(team)]
    for sentence in [*practice, "Arthur is carried .", "carry one swallow ."]:
        hinted = following_hints(team, sentence)
        assert accepts(hinted, sentence) == [True], sentence
        assert hinted.s1.words.keys() <= team.allowed_words, sentence


def test_the_textbook_says_only_what_the_referee_accepts():
    referee = english_referee()
    samples = sampler_of(textbook_of(referee).grammar).draw(range(500), most_words=14).sentences
    verdicts = referee.judge(list(filter(None, samples)))
    assert verdicts.count(True) >= 0.93 * len(verdicts)


def test_words_of_the_long_list_are_taught_only_where_they_are_allowed(starter):
    short = following_hints(load_team(starter), "they are riding .")
    add_rules(starter, "I", "am", "you", "an", "emperor", file="allowed_words.txt")
    long = following_hints(load_team(starter), "I am the king .", "you are an emperor .")
    assert "you" not in short.s1.words
    assert accepts(long, "I am an emperor .", "I are the king .", "you am Zoot .") == [
        True,
        False,
        False,
    ]


def test_no_hint_lets_a_thumbs_down_sentence_in(team):
    bad = " ".join(hints_for(team, ADJECTIVE)[0].examples[0])
    hints = hints_for(team, ADJECTIVE, {bad: False})
    assert not any(accepts(hint.trial.team, bad)[0] for hint in hints)


def test_without_a_referee_hints_are_guesses_that_a_mark_rejects(team):
    team = with_settings(team, referee="none")
    guesses = hints_for(team, INTRANSITIVE)
    assert guesses[0].title == "VP → VerbT"
    assert {each.kind for each in guesses} == {"guess"}
    assert "S1 → NP VerbT ." not in [each.title for each in guesses]  # It says the same things.
    assert all(each.examples and each.completes for each in guesses)
    assert guesses[0].effects() == ["Dev 2/27"]
    marks = {" ".join(guesses[0].examples[0]): False}
    others = [each.title for each in hints_for(team, INTRANSITIVE, marks)]
    assert others
    assert "VP → VerbT" not in others


def test_without_a_referee_untagged_words_are_tagged_first(team):
    first = hints_for(with_settings(team, referee="none"), "do coconuts speak ?")[0]
    assert "coconuts as Nouns" in first.title
    assert not first.completes


@pytest.mark.parametrize(
    ("lines", "is_safe"),
    [
        ("1 NP he\n1 NP she", True),
        ("1 NP Pronoun\n1 Pronoun he", True),
        ("0 NP he\n1 NP she", False),
        ("1 NP he\n1 he she", False),
    ],
)
def test_an_edit_is_safe_only_if_the_dev_sentences_still_parse(lines, is_safe):
    team = team_of("1 START NP sleeps; 1 NP he", "he sleeps")
    trial = Trial(Situation(team, {}), {"S1.gr": f"1 START NP sleeps\n{lines}"})
    assert trial.is_safe is is_safe


def test_a_rule_that_is_needed_twice_is_found():
    team = team_of("1 START NP V NP; 1 START NP V; 1 NP he; 1 V sees; 1 D a; 1 N dog", "a dog sees")
    assert hints_for(team, "a dog sees a dog")[0].trial.new_rules == [("NP", ("D", "N"))]


def test_a_referee_of_another_language_is_its_own_textbook(french):
    team = load_team(french)
    construction = explained(team, "le chat ne dort pas .").constructions[0]
    assert construction.explanation == 'it can be "ne", then Vi, then "pas" (négation)'
    edits = [hint.changes for hint in hints_for(team, "la reine ne dort pas .")]
    assert edits[1:]
    assert all(edits.count(each) == 1 for each in edits)
    hinted = following_hints(team, *dev_sentences(team))
    assert all(accepts(hinted, *dev_sentences(team)))
    assert ("GN[f]", ("Art[f]", "Nom[f]")) in hinted.s1.sources
    assert Situation(hinted, {}).forecast.grammaticality == 1
    assert explained(team, "la chat dort .").doubt.endswith("may not be grammatical.")


def test_another_language_has_a_forecast_only_with_its_own_referee(cgw, french):
    found = json.loads(cgw("forecast", french, "--json")[1])
    assert found["grammaticality"] == 1
    assert found["referee"] == "../referee"
    assert 0 < found["recall"] < 0.2
    assert found["practice"]
    (french / "cgw.toml").unlink()
    code, _, error = cgw("forecast", french)
    assert code == 2
    assert "English does not fit your words" in error


def test_a_sentence_that_the_referee_rejects_gets_no_rule_until_the_team_vouches(cgw, starter):
    before = (starter / "S1.gr").read_text()
    code, out, _ = cgw("why", starter, "the king ride .", "--write")
    assert code == 0
    assert "may not be English" in out
    assert (starter / "S1.gr").read_text() == before
    assert explained(load_team(starter), "the king ride .").doubt
    assert not explained(load_team(starter), "the king ride .", {"the king ride .": True}).doubt


def test_why_writes_the_hint_that_is_picked(cgw, starter):
    sentence = "the trusty king rides ."
    hints = json.loads(cgw("why", starter, sentence, "--json")[1])["hints"]
    assert [each["title"] for each in hints] == ["An intransitive verb", "An adjective on a noun"]
    assert cgw("why", starter, sentence, "--write", "--pick", 3)[0] == 2
    assert cgw("why", starter, sentence, "--write", "--pick", 2)[0] == 0
    assert accepts(load_team(starter), ADJECTIVE, INTRANSITIVE) == [True, False]


def test_a_course_may_allow_only_the_explanation(cgw, starter):
    before = (starter / "S1.gr").read_text()
    (starter / "cgw.toml").write_text('help = "explain"\n')
    code, out, _ = cgw("why", starter, INTRANSITIVE, "--write")
    assert code == 0
    assert (starter / "S1.gr").read_text() == before
    assert "An intransitive verb" in out
    assert "VerbI" not in out
    assert json.loads(cgw("why", starter, INTRANSITIVE, "--json")[1])["hints"] == []


def test_a_course_may_turn_why_off(cgw, starter):
    (starter / "cgw.toml").write_text('help = "off"\n')
    code, out, error = cgw("why", starter, INTRANSITIVE)
    assert code == 2
    assert out == ""
    assert 'help = "off"' in error


@pytest.mark.parametrize("careless", ["1 S1 NP VP VP .", "1 S1 NP VP NP ."])
def test_one_careless_rule_does_not_make_hints_copy_the_grammar(starter, careless):
    team = load_team(starter)
    team = team.edited({"S1.gr": f"{team.texts['S1.gr']}{careless}\n"})
    for text in ("do coconuts speak ?", "Guinevere might have known .", "he knows the ants ."):
        while hints := hints_for(team, text, most=1):
            team = hints[0].trial.team
        assert parsed(team, [said(text)]).all()
    assert [s for s in team.s1.by_lhs if s.startswith(("NP2", "VP2"))] == []
