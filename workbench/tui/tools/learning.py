"""The learning tools: each shows its proposal, and writes only what is accepted."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.grammar.penn import read_trees
from workbench.grammar.sentences import Sentence
from workbench.team.files import create_folder, diff_texts, read_sentence_file, read_text
from workbench.tui.screens.dialogs import Prompt, Question
from workbench.tui.screens.proposal import ProposalView
from workbench.tui.tools.base import Tools, existing, typed_path

if TYPE_CHECKING:
    from workbench.learn.proposal import Proposal

_LEARNERS = {"mix": "Set the mix", "tune": "Tune the weights", "backoff": "Train S2"}


class Learning(Tools):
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
            self._run("Learning", lambda: work(typed_path(typed) if typed else None), offer)

        if tool == "pins":
            start("")
        else:
            question = (
                f"{_LEARNERS[tool]} from the dev and thumbs-up sentences. Add a file of more?"
            )
            self._open(
                Prompt(
                    question, "Type its path, or just press Enter.", check=existing, optional=True
                ),
                start,
            )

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
                "trees",
                lambda out: self._run("Learning", lambda: work(typed_path(typed), out), offer),
            )

        self._open(
            Prompt("The file of Penn-bracketed trees", "Type its path.", check=existing),
            ask_folder,
        )
