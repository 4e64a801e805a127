"""Opens the marks, the history and the chart, and acts on what is chosen there."""

from typing import Any

from workbench.grammar.model import Rule
from workbench.grammar.problem import InputError
from workbench.team.history import Version
from workbench.tui.screens.chart import ChartView
from workbench.tui.screens.history import HistoryView
from workbench.tui.screens.marks import MarksView
from workbench.tui.session import Subject
from workbench.tui.tools.base import Tools


class Views(Tools):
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
