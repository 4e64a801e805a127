"""Writes a folder for a grader. Nothing is written until it has been read back and checked."""

from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.analysis.scores import score_team
from workbench.engine.work import checkpoint
from workbench.export.arrange import Arranger
from workbench.export.course import hand_in
from workbench.export.forms import normal_form
from workbench.export.graders import GRADERS, NLTK, Form, LayoutName
from workbench.export.nltk_writer import export_nltk
from workbench.export.readback import require_same
from workbench.export.refusals import require_exportable, require_fit_for, require_usable_start
from workbench.export.report import course_report, form_report
from workbench.export.strict import export_strict
from workbench.export.texts import grammar_texts, sentence_and_word_texts, settings_texts
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted, listed
from workbench.team.files import create_folder, require_unused
from workbench.team.folder import Team, load_team
from workbench.team.layout import SENTENCE_FILES, WORD_FILES
from workbench.team.start_symbol import START_SYMBOLS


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
    texts = grammar_texts(result, source, form, arranger.required_files) | _other_files(team)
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
