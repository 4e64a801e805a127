"""The selected sentence: its tree, or why S1 misses it and what to add."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from workbench.grammar.model import Rule, show_production
from workbench.grammar.problem import InputError
from workbench.grammar.tree import Tree
from workbench.grammar.wording import counted, shortened
from workbench.team.folder import Team
from workbench.tui.commands import Command, bindings, tool
from workbench.tui.panes.pane import Pane
from workbench.tui.panes.why import WhyView
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.styles import Role
from workbench.tui.widgets.tree_canvas import TreeCanvas

if TYPE_CHECKING:
    from workbench.analysis.inspection import Inspection


class TreePane(Pane):
    """The selected sentence."""

    TITLE = "Tree and why"
    AWAITS = ("prepare", "tree", "why")
    COMMANDS = (
        Command("enter", "choose", "Go to the rule of this node", "Go to rule"),
        Command("enter", "insert", "Add the suggested rule", "Add it"),
        Command("right_square_bracket", "step(1)", "Show the next best parse", "Next parse"),
        Command("left_square_bracket", "step(-1)", "Show the previous parse"),
        Command("p", "pin", "Pin this parse as the right one, or unpin it", "Pin"),
        Command("o", "outline", "Switch between the drawn tree and an outline", "Outline"),
        Command("w", "why", "Switch between why S1 misses it and S2's tree", "Why/S2"),
        Command("c", tool("views:chart"), "Browse the chart: every phrase that S1 finds", "Chart"),
    )
    BINDINGS = bindings(COMMANDS)
    heading: Line

    def __init__(self, session: Session) -> None:
        super().__init__(session, "tree")
        self.heading = Line(" Tree  F5", classes="heading")
        self._caption, self._rule = Line(id="caption"), Line(id="node-rule")
        self.canvas, self.why = TreeCanvas(), WhyView(session)
        self.shown: Inspection | None = None
        self._drawn_for: tuple[Team, Subject] | None = None
        self._rank, self._wants_backoff_tree = 0, False

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._caption, self.canvas, self._rule, self.why)

    def on_mount(self) -> None:
        self._switch(to_why=True)
        self.why.say("Select a sample (F3) or a dev sentence (F4) to see its tree here.")
        self.session.subject.subscribe(self._new_subject)
        self.session.results.team.subscribe(self.update)
        self.session.results.stale.subscribe(self.update)
        self.session.judgments.marks.subscribe(self._marks_changed)
        self.session.judgments.pins.subscribe(self._marks_changed)

    @property
    def focus_target(self) -> Widget:
        return self.why if self.why.display else self.canvas

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "why":
            return bool(self.shown and self.shown.tree and not self.shown.in_s1)
        if action in ("choose", "step", "pin", "outline"):
            return self.canvas.display
        return action != "insert" or self.why.display

    def _marks_changed(self) -> None:
        if self.canvas.display:
            self.update(again=True)

    def _new_subject(self) -> None:
        self._rank, self._wants_backoff_tree = 0, False
        self.update()

    def update(self, *, again: bool = False) -> None:
        session, rank = self.session, self._rank
        team, subject = session.results.team.value, session.subject.value
        marks, stale = session.judgments.marks.value, session.results.stale.value
        if stale and not team:
            self._drawn_for = None
            session.jobs.cancel("tree", "why")
            self._explain(f"{stale}, so there is no tree to show. Problems (F6) says more.")
        if not (team and subject and self.display) or (
            (team, subject) == self._drawn_for and not again
        ):
            return
        self._drawn_for = team, subject
        session.jobs.cancel("tree", "why")
        if subject.message:
            self._explain(subject.message)
            return

        def work() -> "Inspection":
            from workbench.analysis.inspection import inspect

            return inspect(team, subject.words, rank, marks, subject.sampled, subject.symbol)

        def failed(error: InputError) -> None:
            self._explain(str(error))

        session.jobs.start("tree", work, lambda found: self._show(team, subject, found), failed)

    def _explain(self, message: str) -> None:
        self.shown = None
        self._switch(to_why=True)
        self.why.say(message)

    def _show(self, team: Team, subject: Subject, found: "Inspection") -> None:
        self.shown, self._rank, text = found, found.rank, " ".join(subject.words)
        if not found.tree and subject.symbol:
            self._explain(f'"{text}" is not a {subject.symbol}. Press c to see what it is.')
        elif not found.tree or not (found.in_s1 or self._wants_backoff_tree or subject.sampled):
            self._switch(to_why=True)
            self.why.explain(team, subject.words)
        else:
            self._switch(to_why=False)
            (first, *others), root = found.tree.children or ("",), found.tree
            hides_start = root.label == team.start and not others and isinstance(first, Tree)
            self.canvas.show(
                first if hides_start and isinstance(first, Tree) else root, found.suspect_nodes
            )
            pin = self.session.judgments.pins.value.get(text)
            pinned = (
                " · PINNED"
                if pin and pin.flat() == root.flat()
                else " · another is pinned"
                if pin
                else ""
            )
            parts: list[tuple[str, Role]] = [
                (shortened(text, 120), "bold"),
                (f"  {found.headline}{pinned}", "dim"),
            ]
            parts += [(f"\n{line}", "plain") for line in found.difference]
            parts += [(f"\n{line}", "warn") for line in found.suspicions]
            self._caption.show(*parts)

    def _switch(self, *, to_why: bool) -> None:
        had_focus = self.has_focus_within
        self.why.display = to_why
        self.canvas.display = self._caption.display = self._rule.display = not to_why
        self.heading.show(
            (" Why S1 misses it  F5" if to_why and self.shown else " Tree  F5", "plain")
        )
        if had_focus:
            self.screen.set_focus(self.focus_target)
            self.refresh_bindings()

    def _rule_of(self, node: Tree) -> Rule | None:
        team = self.session.results.team.value
        grammars = (team.s1, team.whole) if team else ()
        return next(
            (rule for each in grammars for rule in each.sources.get(node.production, ())), None
        )

    def on_tree_canvas_moved(self) -> None:
        if node := self.canvas.node:
            place = rule.place if (rule := self._rule_of(node)) else "no longer in the grammar"
            self._rule.show((f" {show_production(node.production)}  {place}", "dim"))

    def on_tree_canvas_clicked(self) -> None:
        self.action_choose()

    def on_listing_double_clicked(self) -> None:
        self.action_insert()

    def action_choose(self) -> None:
        node = self.canvas.node
        if node and self.canvas.display and (rule := self._rule_of(node)):
            self.post_message(self.Jump(rule.file, rule.line))
            if self.shown and node in self.shown.suspect_nodes:
                self.session.tell(
                    "Mend it: remove it, or use narrower symbols, such as singular and plural ones."
                )

    def action_insert(self) -> None:
        if self.why.display and (suggestion := self.why.value):
            team = self.session.buffers.team
            if self._drawn_for and self._drawn_for[0] is team:
                self.why.say("Adding it…")
                self.session.edit(suggestion.changes(team))
                added = counted(len(suggestion.rules), "line")
                self.session.tell(f"Added {added}. Ctrl+S saves; Ctrl+Z undoes it.", "good")

    def action_step(self, step: int) -> None:
        self._rank = max(0, self._rank + step)
        self.update(again=True)

    def action_outline(self) -> None:
        self.canvas.toggle_form()

    def action_why(self) -> None:
        self._wants_backoff_tree = not self._wants_backoff_tree
        self.update(again=True)

    def action_pin(self) -> None:
        tree, team = self.shown.tree if self.shown else None, self.session.results.team.value
        if not (self.shown and self.shown.in_s1 and tree and team and tree.label == team.s1.start):
            self.session.tell("Only S1's parse of a whole sentence can be pinned.", "warn")
            return
        text = " ".join(tree.words())
        pinned = (
            text in self.session.judgments.pins.value
            and self.session.judgments.pins.value[text].flat() == tree.flat()
        )
        self.session.judgments.pin(text, None if pinned else tree)
        advice = 'Pinned. To make it win, choose "Learn weights from the pinned parses" (Ctrl+P).'
        if self.shown.rank <= 1:
            advice = "Pinned. Every save now checks that it is the best parse."
        elif self.shown.ties_with_the_best:
            advice = "Pinned, but no weights can separate it from parse 1. That takes a new symbol."
        self.session.tell("Unpinned." if pinned else advice)
