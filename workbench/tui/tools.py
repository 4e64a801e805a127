"""The commands that open a view or run long work. Each loads its code only when it is used."""

import os
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.analysis.edits import with_rules
from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Rule
from workbench.grammar.penn import read_trees
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Sentence
from workbench.grammar.wording import counted
from workbench.team.files import (
    create_folder,
    diff_texts,
    read_sentence_file,
    read_text,
    require_unused,
)
from workbench.team.folder import Team
from workbench.team.history import Version
from workbench.tui.screens.chart import ChartView
from workbench.tui.screens.dialogs import Picker, Prompt, Question, Working
from workbench.tui.screens.history import HistoryView
from workbench.tui.screens.marks import MarksView
from workbench.tui.screens.proposal import ProposalView
from workbench.tui.screens.words import WordsView
from workbench.tui.session import Subject
from workbench.tui.widgets.listing import Entry

if TYPE_CHECKING:
    from workbench.learn.proposal import Proposal
    from workbench.tui.workspace import Workspace

Result = TypeVar("Result")

_LEARNERS = {"mix": "Set the mix", "tune": "Tune the weights", "backoff": "Train S2"}
_FORMS = {
    "plain": "for most graders: the original parse, and the Java one",
    "binary": "for pcfg_parse_gen.py: two symbols at most, whole-number weights",
    "cnf": "Chomsky normal form, for CYK homework",
}
_LAYOUTS = {
    "The same files and start symbol as this folder": (None, None),
    "Three files, starting from START": ("three", "START"),
    "Three files, starting from TOP": ("three", "TOP"),
    "Five files, with Top.gr and a vocabulary each for S1 and S2": ("five", "START"),
}


def _path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on an unknown ~name.


def _unused(typed: str) -> str:
    require_unused(_path(typed))
    return f"The new folder will be {_path(typed).absolute()}"


def _existing(typed: str) -> str:
    if not os.path.isfile(_path(typed)):  # noqa: PTH113  Path.is_file raises on a name too long.
        raise InputError(f"There is no file {_path(typed).absolute()}")
    return ""


class Tools:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._session = workspace, workspace.session
        self._editors, self._keeper = workspace.editors, workspace.keeper

    def _open(self, screen: Any, then: Callable[[Any], object] = lambda _: None) -> None:
        def closed(result: Any) -> None:
            if result is not None:
                then(result)

        self._workspace.app.push_screen(screen, closed)

    def _run(
        self, title: str, work: Callable[[], Result], then: Callable[[Result], object]
    ) -> None:
        self._open(Working(self._session.jobs, title, work), then)

    def _apply(self, team: Team, changes: Mapping[str, str]) -> bool:
        if self._editors.team().texts != team.texts:
            self._session.tell("A file changed meanwhile, so nothing was done. Try again.", "warn")
            return False
        self._editors.apply(changes)
        return True

    def repair(self) -> None:
        team = self._editors.team()

        def work() -> dict[str, str]:
            from workbench.learn.repair import repair_changes

            return repair_changes(team)

        def done(changes: dict[str, str]) -> None:
            if not changes:
                self._session.tell(
                    "S2 needs no repair: it accepts every string that was tried.", "good"
                )
            elif self._apply(team, changes):
                self._session.tell(
                    "S2 now lists every allowed word as a last resort. Ctrl+S saves it.", "good"
                )

        self._run("Repairing S2", work, done)

    def learn(self, tool: str) -> None:
        team, pins = self._editors.team(), self._session.pins

        def work(extra: Path | None) -> tuple["Proposal", str]:
            from workbench.learn import backoff, mix, perceptron, tune

            tools = {
                "mix": mix.propose_mix,
                "tune": tune.propose_tuning,
                "backoff": backoff.propose_backoff,
            }
            sentences: Sequence[Sentence] = read_sentence_file(extra) if extra else ()
            proposal = (
                tools[tool](team, sentences)
                if tool in tools
                else perceptron.propose_pinned(team, pins)
            )
            return proposal, diff_texts(team.texts, proposal.changes)

        def offer(found: tuple["Proposal", str]) -> None:
            proposal, diff = found

            def accept(_: bool) -> None:
                if self._apply(team, proposal.changes) and self._keeper.save(proposal.title):
                    self._session.tell("Saved. Ctrl+Z takes it back.", "good")

            self._open(ProposalView(proposal.title, proposal.report(), diff), accept)

        def start(typed: str) -> None:
            self._run("Learning", lambda: work(_path(typed) if typed else None), offer)

        if tool == "pins":
            start("")
        else:
            question = (
                f"{_LEARNERS[tool]} from the dev and thumbs-up sentences. Add a file of more?"
            )
            self._open(
                Prompt(
                    question, "Type its path, or just press Enter.", check=_existing, optional=True
                ),
                start,
            )

    def _ask_for_new_folder(self, suffix: str, then: Callable[[Path], object]) -> None:
        root = self._session.root.resolve()
        names = (f"{root}-{suffix}{f'-{n}' if n > 1 else ''}" for n in count(1))
        free = next(name for name in names if not os.path.lexists(name))
        self._open(
            Prompt("Write it to this new folder", value=free, check=_unused),
            lambda t: then(_path(t)),
        )

    def export(self) -> None:
        team, chosen = self._editors.team(), list[Any]()

        def work(out: Path) -> list[str]:
            from workbench.export.folder import export_folder

            return export_folder(team, out, *chosen)

        def ask_layout(form: str) -> None:
            chosen.append(form)
            layouts = [Entry(name, value=value) for name, value in _LAYOUTS.items()]
            self._open(
                Picker("Export: which files? If in doubt, choose the first", layouts), ask_folder
            )

        def ask_folder(layout: tuple[str | None, str | None]) -> None:
            chosen.extend(layout)
            self._ask_for_new_folder(
                "export", lambda out: self._run("Exporting", lambda: work(out), report)
            )

        def report(lines: list[str]) -> None:
            self._open(Question("\n\n".join([*lines, "Hand in that folder."]), "OK"))

        forms = [
            Entry(text, value=form, lead=f"{form:8}", lead_role="symbol")
            for form, text in _FORMS.items()
        ]
        self._open(Picker("Export: which form? If in doubt, choose plain", forms), ask_layout)

    def induce(self) -> None:
        def work(trees: Path, out: Path) -> tuple[Path, "Proposal", str]:
            from workbench.learn.treebank import propose_induction

            proposal = propose_induction(read_trees(str(trees), read_text(trees)), out)
            return out, proposal, diff_texts({}, proposal.changes)

        def offer(found: tuple[Path, "Proposal", str]) -> None:
            out, proposal, diff = found

            def write() -> Question:
                create_folder(out, proposal.changes)
                return Question(f"Done. To open it, quit and run: cgw {out}", "OK")

            def accept(_: bool) -> None:
                self._run("Writing", write, self._open)

            self._open(ProposalView(proposal.title, proposal.report(), diff), accept)

        def ask_folder(typed: str) -> None:
            self._ask_for_new_folder(
                "trees", lambda out: self._run("Learning", lambda: work(_path(typed), out), offer)
            )

        self._open(
            Prompt("The file of Penn-bracketed trees", "Type its path.", check=_existing),
            ask_folder,
        )

    def words(self) -> None:
        team = self._editors.team()

        def survey() -> Vocabulary:
            team.require_readable()
            vocabulary = Vocabulary(team)
            vocabulary.tags, vocabulary.producible, vocabulary.suggested_tags  # noqa: B018  Cached for the UI.
            return vocabulary

        def tag(rules: list[Rule]) -> None:
            def work() -> dict[str, str]:
                from workbench.learn.repair import repair_changes

                changes = with_rules(team, rules)
                return changes | repair_changes(team.edited(changes))

            def done(changes: dict[str, str]) -> None:
                if self._apply(team, changes):
                    added = f"Gave {counted(len(rules), 'word')} the tag {rules[0].lhs}."
                    self._session.tell(f"{added} Use it in a rule of S1.gr, then Ctrl+S.", "good")

            if rules:
                self._run("Tagging", work, done)

        self._run("Reading the vocabulary", survey, lambda found: self._open(WordsView(found), tag))

    def marks(self) -> None:
        review = self._session.review

        def go(chosen: Rule | tuple[str, str]) -> None:
            if isinstance(chosen, Rule):
                self._workspace.jump(chosen.file, chosen.line)
            else:
                self._session.select(Subject(tuple(chosen[1].split())))
                self._workspace.action_pane("tree")

        self._run(
            "Checking the marks",
            lambda: review.thumbs.suspects[:5] if review else [],
            lambda suspects: self._open(MarksView(self._session, suspects), go),
        )

    def history(self) -> None:
        history = self._keeper.history

        def show(versions: list[Version]) -> None:
            self._open(
                HistoryView(history, versions), lambda number: restore(versions[number], number)
            )

        def restore(version: Version, number: int) -> None:
            try:
                texts = history.texts(version)
            except InputError as error:
                self._session.tell(str(error), "bad")
                return
            self._keeper.shelve("unsaved, before restoring")
            newer = {editor.file: "" for editor in self._editors.editors if editor.is_grammar}
            self._editors.apply(
                newer | {n: t for n, t in texts.items() if self._editors.can_edit(n)}
            )
            if self._keeper.save(f"restored version {number + 1}"):
                self._session.tell(
                    f"Restored version {number + 1}. What you had is in History too.", "good"
                )

        def read() -> list[Version]:
            self._keeper.flush()
            return history.versions()

        self._run("Reading the history", read, show)

    def chart(self) -> None:
        team, subject = self._session.draft, self._session.subject
        if not (team and subject and subject.words):
            self._session.tell("First select a sentence (F3 or F4).", "warn")
            return

        def work() -> dict[tuple[int, int], Any]:
            from workbench.analysis.parses import PhraseChart

            chart = PhraseChart(team, subject.words)
            return {span: chart.entries(*span) for span in chart.spans()}

        def show_tree(entry: Any) -> None:
            self._session.select(Subject(entry.tree.words(), symbol=entry.symbol))
            self._workspace.action_pane("tree")

        self._run(
            "Filling the chart",
            work,
            lambda cells: self._open(ChartView(subject.words, cells), show_tree),
        )
