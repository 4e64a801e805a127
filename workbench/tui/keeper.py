"""Keeps the team's work safe: saving, drafts, history, and files that change outside."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.analysis.samples import Grammaticality
from workbench.analysis.scores import finite
from workbench.grammar.problem import InputError
from workbench.grammar.wording import listed
from workbench.team.drafts import Draft, Drafts
from workbench.team.files import save_texts
from workbench.team.folder import open_team, read_team
from workbench.team.history import History, Version
from workbench.team.marks import MARKS_FILE, PINS_FILE
from workbench.team.merging import merged
from workbench.team.settings import SETTINGS_FILE
from workbench.tui import screens
from workbench.tui.session import Session

if TYPE_CHECKING:
    from workbench.tui.panes.editor import EditorPane


def _fingerprint(root: Path, names: Collection[str]) -> list[object]:
    """Polling follows links and works on network drives, where change events do not arrive."""
    found: list[object] = []
    for name in names:
        with suppress(OSError):
            status = (root / name).stat()
            found.append((name, status.st_mtime_ns, status.st_size, status.st_ino))
    return found


class Keeper:
    def __init__(self, session: Session, editors: "EditorPane") -> None:
        self._session, self._editors, self._root = session, editors, session.root
        self.history, self._drafts = History(self._root), Drafts(self._root)
        # One thread, so that drafts and versions reach the disk in order and keys do not wait.
        self._writer = ThreadPoolExecutor(1, "keeper")
        self._seen: list[object] = []
        self._seen_marks = _fingerprint(self._root, (MARKS_FILE, PINS_FILE))
        self._has_history = False
        self._warned = ""
        session.listen(self._record_figures, "scores", "judged")

    def examine(self) -> None:
        self._session.examine(self._editors.changes())

    def save(self, note: str = "", only: Collection[str] | None = None) -> bool:
        """Every changed tab as one step. False if the user has something to settle first."""
        if not self.take_in_outside_changes():
            return False
        changes = {n: t for n, t in self._editors.changes().items() if only is None or n in only}
        if not changes:
            return True
        try:
            save_texts(self._root, changes)
        except InputError as error:
            self.keep_drafts()
            self._editors.app.push_screen(
                screens.Question(f"{error} Your text is still in the editor.", "OK")
            )
            return False
        self._remember({}, "as opened")
        self._session.saved = self._session.saved.edited(changes)
        self._editors.mark_saved(changes)
        self._session.tell("")
        self._session.rescore()
        self._remember({}, note or f"saved {listed(changes)}")
        self.keep_drafts()
        return True

    def recall_grammaticality(self) -> None:
        """The last settled figure shows as stale until ten are judged, also after a restart."""
        session = self._session

        def adopt(versions: list[Version]) -> None:
            for figures in (version.figures for version in reversed(versions)):
                earlier = Grammaticality(
                    int(figures.get("good") or 0), int(figures.get("judged") or 0)
                )
                if earlier.settled and not (
                    session.judged_before.settled or session.judged.settled
                ):
                    session.judged_before = earlier
                    session.announce("notice")

        session.jobs.start("recall", self.history.versions, adopt)

    def keep_drafts(self) -> None:
        drafts = {e.file: Draft(e.text, e.saved) for e in self._editors.editors if e.unsaved}
        self._later(partial(self._drafts.keep, drafts))

    def shelve(self, note: str) -> None:
        """Put the text in the editor into the history, unsaved as it is."""
        self._remember({}, "as opened")
        self._remember(self._editors.changes(), note)

    def close(self, *, discard: bool) -> None:
        if discard:
            self._later(partial(self._drafts.keep, {}))
        else:
            self.keep_drafts()
        self._later(self._drafts.let_go)
        self.flush()

    def flush(self) -> None:
        self._writer.submit(int).result()

    def poll(self) -> None:
        marks = _fingerprint(self._root, (MARKS_FILE, PINS_FILE))
        if marks != self._seen_marks:
            self._seen_marks = marks
            self._session.reread_marks()
        files = _fingerprint(self._root, (".", SETTINGS_FILE, *self._session.saved.layout.files))
        if files != self._seen:
            self._seen = files
            self.take_in_outside_changes()

    def take_in_outside_changes(self) -> bool:
        """False where a file changed on both sides, and the user is now being asked."""
        before = self._session.saved
        try:
            team = open_team(self._root)
        except InputError as error:
            self._session.tell(str(error), "bad")
            team = read_team(before.layout)  # The files may have changed too.
        if (team.texts, team.unreadable) == (
            before.texts,
            before.unreadable,
        ) and team.layout.same_as(before.layout):
            return True
        self._remember({}, "as opened")
        unsaved = self._editors.changes()
        moved = [
            n for n in {**before.texts, **team.texts} if team.texts.get(n) != before.texts.get(n)
        ]
        clashes = [n for n in moved if n in unsaved and team.texts.get(n, unsaved[n]) != unsaved[n]]
        if clashes:
            self.shelve(f"your unsaved {listed(clashes)}, when it changed outside")
        self._session.saved = team
        self._remember({}, f"{listed(moved) or 'the folder'} changed outside")
        self._editors.follow(team, keep=unsaved)
        if not clashes:
            self._session.tell(
                f"Reloaded: {listed(moved) or 'the folder'} changed outside cgw.", "warn"
            )
        self._session.rescore()
        for name in clashes:
            self._ask_about_clash(name, before.texts.get(name, ""), unsaved[name], team.texts[name])
        return not clashes

    def _ask_about_clash(self, name: str, base: str, mine: str, theirs: str) -> None:
        both = merged(base, mine, theirs)
        choices = {"Keep both": both} if both is not None else {}
        choices |= {"Keep only mine": mine, "Take only theirs": theirs}

        def settle(choice: int | None) -> None:
            self._editors.apply({name: list(choices.values())[choice or 0]})

        overlap = (
            "They touch different lines." if both is not None else "They touch the same lines."
        )
        message = (
            f"{name} was changed outside this window, and you have unsaved edits to it. {overlap} "
            "Your choice goes into the file when you save. Both stay in History (F9)."
        )
        self._editors.app.push_screen(screens.Question(message, *choices, insist=True), settle)

    def offer_abandoned_drafts(self) -> None:
        saved = self._session.saved.texts
        for path, drafts in self._drafts.abandoned():
            texts = {
                name: draft.text for name, draft in drafts.items() if draft.text != saved.get(name)
            }
            if not texts:
                Drafts.discard(path)
                continue
            newer = [n for n in texts if n in saved and drafts[n].base != saved[n]]
            warning = f" Note that {listed(newer)} has been saved since." if newer else ""
            message = f"cgw stopped with unsaved text in {listed(texts)}. Bring it back?{warning}"
            question = screens.Question(message, "Bring it back", "Put it in History")
            self._editors.app.push_screen(question, partial(self._settle_draft, path, texts))
            return

    def _settle_draft(self, path: Path, texts: dict[str, str], choice: int | None) -> None:
        if choice is None:
            return
        self.shelve("unsaved, before recovering a draft")
        if choice == 0:
            self._editors.apply({n: t for n, t in texts.items() if self._editors.can_edit(n)})
            self.keep_drafts()
        self._remember(texts, "unsaved text, recovered", then=partial(Drafts.discard, path))
        self.flush()
        if not path.exists():
            self.offer_abandoned_drafts()

    def _remember(
        self, changes: dict[str, str], note: str, then: Callable[[], None] | None = None
    ) -> None:
        texts, first = {**self._session.saved.texts, **changes}, not self._has_history
        self._has_history = True

        def record() -> None:
            self.history.record(texts, note)
            if then:
                then()

        self._later(record)
        if first:
            self._record_figures()

    def _record_figures(self) -> None:
        """Merely opening a folder writes nothing into it."""
        report, judged = self._session.report, self._session.judged
        if report and self._has_history:
            figures = {
                "covered": report.scores.covered,
                "cross_entropy": finite(report.scores.cross_entropy),
                "good": judged.good,
                "judged": judged.judged,
            }
            self._later(partial(self.history.record_figures, report.team.texts, figures))

    def _later(self, write: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                write()
            except (InputError, OSError) as error:
                if str(error) != self._warned:
                    self._warned = str(error)
                    self._editors.call_later(self._session.tell, str(error), "bad")

        self._writer.submit(attempt)
