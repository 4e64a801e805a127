"""A parse, with its caption and the rule of the selected node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from workbench.grammar.model import Rule, show_production
from workbench.grammar.tree import Tree
from workbench.support.wording import shortened
from workbench.team.folder import Team
from workbench.tui.state.session import Session
from workbench.tui.widgets.text import Line
from workbench.tui.widgets.tree_canvas import TreeCanvas

if TYPE_CHECKING:
    from workbench.analysis.parses import Inspection


class DrawnTree(Vertical):
    """The Tree pane shows this, or else an explanation."""

    @dataclass
    class OnRule(Message):
        """The selected node comes from this rule."""

        rule: Rule | None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.canvas = session, TreeCanvas()
        self._caption, self._rule = Line(id="caption"), Line(id="node-rule")

    def compose(self) -> ComposeResult:
        yield from (self._caption, self.canvas, self._rule)

    def show(self, team: Team, root: Tree, found: "Inspection", suspects: Sequence[Tree]) -> None:
        text, (first, *others) = " ".join(root.words()), root.children or ("",)
        hides_start = root.label == team.start and not others
        shown = first if hides_start and isinstance(first, Tree) else root
        self.canvas.show(shown, team.head_rules.heads(shown), suspects)
        pinned = ""
        if pin := self._session.judgments.pins.value.get(text):
            pinned = " · PINNED" if pin.flat() == root.flat() else " · another is pinned"
        self._caption.show(
            (shortened(text, 120), "bold"),
            (f"  {found.headline}{pinned}", "dim"),
            *((f"\n{line}", "plain") for line in found.difference),
        )

    @property
    def rule(self) -> Rule | None:
        """Of the selected node."""
        team, node = self._session.results.team.value, self.canvas.node
        if not (team and node):
            return None
        rules = team.s1.sources.get(node.production) or team.whole.sources.get(node.production)
        return rules[0] if rules else None

    def on_descendant_focus(self) -> None:
        self.on_tree_canvas_moved()

    def on_tree_canvas_moved(self) -> None:
        if node := self.canvas.node:
            place = rule.place if (rule := self.rule) else "no longer in the grammar"
            head = f"  head: {word}" if (word := self.canvas.head_word) else ""
            self._rule.show(
                (f" {show_production(node.production)}", "plain"), (f"  {place}{head}", "dim")
            )
            self.post_message(self.OnRule(rule if self.canvas.has_focus else None))
