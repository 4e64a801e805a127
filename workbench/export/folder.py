"""Writes a folder for a grader. Nothing is written until it has been read back and checked."""

from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.analysis.scores import score_team
from workbench.export.checks import (
    require_exportable,
    require_fit_for,
    require_same,
    require_usable_start,
)
from workbench.export.course import hand_in
from workbench.export.forms import normal_form
from workbench.export.graders import GRADERS, NLTK, Form, LayoutName
from workbench.export.layouts import Arranger, grammar_files, sentence_and_word_texts
from workbench.export.nltk_writer import export_nltk
from workbench.export.report import course_report, form_report, source_lines
from workbench.grammar.model import Grammar
from workbench.support.errors import InputError
from workbench.support.files import create_folder, require_unused
from workbench.support.progress import checkpoint
from workbench.support.wording import counted, listed
from workbench.team.folder import START_SYMBOLS, Team, load_team, team_of_texts
from workbench.team.layout import SENTENCE_FILES, WORD_FILES
from workbench.team.settings import settings_texts

_FILE = "grammar.gr"


def export_for(team: Team, out: Path, grader_name: str) -> list[str]:
    """Write what one course's tools expect. Returns a report."""
    if grader_name == NLTK:
        return export_nltk(team, out)
    if not (grader := GRADERS.get(grader_name)):
        raise InputError(f"There is no grader {grader_name}. The choices are {listed(GRADERS)}.")
    require_exportable(team)
    require_fit_for(team, grader)
    require_unused(out)
    before = score_team(team)
    checkpoint("Rewriting the rules")
    files = hand_in(team, grader)
    checkpoint("Reading the export back")
    require_same(team, files.whole, files.s1, "First mend what Problems, or cgw check, lists.")
    report = course_report(team, before, files)
    create_folder(out, files.texts)
    rules = counted(len(files.whole.rules), "rule")
    return [f"Wrote {rules} for {grader.program} to {out}: {listed(files.texts, 9)}.", *report]


def export_folder(
    team: Team,
    out: Path,
    form: Form = "plain",
    layout: LayoutName | None = None,
    start: str | None = None,
) -> list[str]:
    """Write a form, layout and start symbol of the caller's choice. Returns a report."""
    if form == "strict":
        if layout:
            raise InputError(
                "The strict form is one file, so it has no layout. Leave out --layout."
            )
        return export_strict(team, out, start)
    require_exportable(team)
    require_unused(out)
    start = start or ("START" if layout == "five" else team.start)
    require_usable_start(team, start)
    before = score_team(team)
    checkpoint("Rewriting the rules")
    arranger = Arranger(team, layout)
    source = arranger.arranged(start)
    result = normal_form(source, form, arranger.taken)
    texts = grammar_files(result, source, form, arranger.required_files) | _other_files(team)
    candidates = START_SYMBOLS[:1] if arranger.five else START_SYMBOLS
    if start != next((symbol for symbol in candidates if symbol in result.by_lhs), None):
        texts |= settings_texts(start)

    checkpoint("Reading the export back")
    with TemporaryDirectory(prefix="cgw-") as trial:
        create_folder(Path(trial), texts)
        export = load_team(Path(trial))
    advice = (
        "Export for your course with --for, or keep the source's layout and choose plain, "
        "or first mend any name-clash in Problems."
    )
    require_same(team, export.whole, export.s1, advice)
    report = form_report(team, before, score_team(export, team.sentences))
    create_folder(out, texts)
    rules = counted(len(result.rules), "rule")
    return [f"Wrote {rules} in {form} form to {out}: {listed(texts, 9)}.", *report]


def _other_files(team: Team) -> dict[str, str]:
    """Under the source's names, where those are found without a cgw.toml."""
    sentences, words = team.layout.sentence_file, team.layout.word_file
    if sentences and sentences not in SENTENCE_FILES:
        sentences = SENTENCE_FILES[0]
    words = words if words and words in WORD_FILES else WORD_FILES[1]
    # An empty file of sentences stays, or the built-in ones would apply.
    return ({sentences: ""} if sentences else {}) | sentence_and_word_texts(team, sentences, words)


def export_strict(team: Team, out: Path, start: str | None = None) -> list[str]:
    """Returns a report."""
    require_exportable(team)
    require_unused(out)
    start = start or team.start
    require_usable_start(team, start)
    checkpoint("Rewriting the rules")
    arranger = Arranger(team, "three")
    rewritten = normal_form(arranger.arranged(start), "strict", arranger.taken)
    live = rewritten.reachable()
    rules = (rule._replace(file=_FILE) for rule in rewritten.rules if rule.lhs in live)
    result = Grammar(tuple(sorted(rules, key=lambda rule: rule.lhs != start)), start)
    texts = grammar_files(result, result, "plain", ())  # So the weights are probabilities.

    checkpoint("Reading the export back")
    read_back = Grammar(team_of_texts(texts).whole.rules, start)
    require_same(team, read_back, None, "First mend what cgw check lists.")
    texts |= sentence_and_word_texts(team) | settings_texts(start)
    create_folder(out, texts)
    mixed = (
        f"It also gives up the line between S1 and S2, whose rules {start} now holds side by side. "
        "Coverage and samples of this copy do not show S1, so do not hand it in for the contest."
    )
    return [
        f"Wrote {counted(len(result.rules), 'rule')} in strict form to {out}: {listed(texts)}.",
        f"Each is a probability and then A B C or A word. Sentences start from {start}.",
        "Read back and checked: the sum over each sentence's parses is the same.",
        "It gives up your trees: a chain such as NP → Pronoun → she is one rule, and a long rule "
        "is several. Parses can merge, so the best one may be more probable than before.",
        *([mixed] if team.backoff.entries else []),
        *source_lines(team),
    ]
