"""Tagging words, and keeping S2 whole."""

from workbench.analysis.edits import with_rules
from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Rule
from workbench.grammar.wording import counted
from workbench.tui.screens.words import WordsView
from workbench.tui.tools.base import Tools


class Tagging(Tools):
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
