"""The selected sentence: its tree, why S1 misses it, or what is wrong with it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.render.text import MOST_DRAWN_WORDS
from workbench.team.folder import Team
from workbench.team.origins import record_look
from workbench.tui.commands import Command, bindings, key, tool
from workbench.tui.ladder.page import Offer, Page
from workbench.tui.panes.advice import AdviceView
from workbench.tui.panes.drawn_tree import DrawnTree
from workbench.tui.panes.pane import Pane
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.analysis.parses import Inspection
    from workbench.coach.advice import Advice


class TreePane(Pane):
    """The selected sentence."""

    TITLE = "Tree and why"
    AWAITS = ("prepare", "tree", "why")
    COMMANDS = (
        Command("enter", "choose", "Go to the rule of this node", "Its rule"),
        Command(
            "enter", "hints", "More help: a worked example, and after a try the rules", "More help"
        ),
        Command("g", "tag", "Tag the groups of this sentence's words", "Tag"),
        Command("r", "write", "Write the rule: its shape with blanks, or its line", "Write it"),
        Command("l", "lesson", "Open the lesson on this", "Lesson"),
        Command("t", "take", "Take this hint or fix", "Take it"),
        Command("n", "point", "Thumbs-down, and point at this node as the fault", "Bad here"),
        Command("n", "reject", "Reject this hint: one of its examples is bad", "Reject"),
        Command("d", "diff", "Show every line that this hint or fix changes", "Diff"),
        Command("e", "correct", "Correct this bad sentence yourself", "Correct"),
        Command("w", "why", "Switch between the explanation and the tree", "Why/tree"),
        Command("i", "identify", "Find the right parse by answering questions", "Which?"),
        Command("right_square_bracket", "step(1)", "Show the next best parse"),
        Command("left_square_bracket", "step(-1)", "Show the previous parse"),
        Command("p", "pin", "Pin this parse as the right one, or unpin it"),
        Command("o", "outline", "Switch between the drawn tree and an outline"),
        Command("d", "arcs", "Switch between the tree and its dependencies, word to word"),
        Command("s", "save", "Save this tree for a report: SVG, LaTeX or CoNLL-U"),
        Command("c", tool("views:chart"), "Browse the chart: the CKY table of S1's phrases"),
    )
    BINDINGS = bindings(COMMANDS, "tree")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "tree")
        self.drawn, self.why = DrawnTree(session), AdviceView(session, self._on_page)
        self.canvas = self.drawn.canvas
        self.shown: Inspection | None = None
        self._drawn_for: tuple[Team, Subject] | None = None
        self._rank, self._wants_tree, self._is_bad = 0, False, False
        self._offer: Offer | None = None
        """The last one that the team has taken up, for this sentence."""
        self._words: Words = ()

    def compose(self) -> ComposeResult:
        yield from (self.drawn, self.why)

    def on_mount(self) -> None:
        self._explain("Select a sample or a dev sentence to see its tree here.")
        self.session.subject.subscribe(self._new_subject)
        self.session.results.team.subscribe(self.update)
        self.session.results.stale.subscribe(self.update)
        self.session.judgments.marks.subscribe(self._marks_changed)
        self.session.judgments.pins.subscribe(self._marks_changed)

    @property
    def focus_target(self) -> Widget:
        return self.why if self.why.display else self.canvas

    @property
    def advice(self) -> "Advice | None":
        chosen = self.why.value if self.why.display else None
        return None if isinstance(chosen, Offer) else chosen

    @property
    def page(self) -> Page:
        return self.why.page if self.why.display else Page([])

    @property
    def _is_a_goal(self) -> bool:
        return self._words in self.why.goals and not self._is_bad

    def _on_page(self, page: Page) -> None:
        self._show_figures()
        if self._is_a_goal and self.shown and self.shown.in_s1:
            self.set_title("Done" if page.is_reached else "What is left")

    def show_key(self, *, typing: bool) -> None:
        super().show_key(typing=typing)
        self.why.is_beside_the_editor = typing and bool(self.session.last_key)
        self._show_figures()

    def _show_figures(self) -> None:
        """In the border, since under the editor there may be no row left for them."""
        self.set_note(self.page.figures if self.why.is_beside_the_editor else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown, drawn, helps = self.shown, self.drawn.display, self._helps
        in_s1 = bool(shown and shown.in_s1)
        whole = not (self._drawn_for and self._drawn_for[1].symbol)
        page = self.page
        usable = {
            "hints": not drawn and isinstance(self.why.value, Offer),
            "tag": bool(page.tags),
            "write": bool(page.example or page.place),
            "lesson": bool(page.lesson),
            "take": bool(self.advice),
            "diff": bool(self.advice),
            "reject": bool(self.advice and self.advice.examples and not self.advice.is_fix),
            "point": drawn and in_s1 and whole and helps,
            "correct": not drawn and in_s1 and self._is_bad and helps,
            "why": bool(
                shown and shown.tree and helps and (in_s1 == self._is_bad or self._is_a_goal)
            ),
            "identify": drawn and in_s1 and whole and bool(shown and shown.has_others),
        }
        needs_tree = action in ("choose", "step", "pin", "outline", "arcs", "save")
        return drawn if needs_tree else usable.get(action, True)

    @property
    def _helps(self) -> bool:
        return self.session.buffers.team.layout.help != "off"

    def _marks_changed(self) -> None:
        self.update(again=True)

    def _new_subject(self) -> None:
        subject = self.session.subject.value
        self._rank = subject.rank if subject else 0
        self._wants_tree, self._offer = False, None
        self.why.leave(self._words)
        self._words = subject.words if subject else ()
        self.update()

    def update(self, *, again: bool = False) -> None:
        session, rank = self.session, self._rank
        team, subject = session.results.team.value, session.subject.value
        if (stale := session.results.stale.value) and not team:
            session.jobs.cancel("tree", "why")
            if not self.page.lesson:  # An explanation stays in view while its rule is half typed.
                self._drawn_for = None
                problems = key("pane-problems")
                self._explain(
                    f"{stale}, so there is no tree to show. Problems ({problems}) says more."
                )
        self._drawn_for = None if again else self._drawn_for
        if not (team and subject and self.display) or (team, subject) == self._drawn_for:
            return
        if self._offer and self._drawn_for and self._drawn_for[0] is not team:
            self._offer = self._offer._replace(rung=1)  # An edit is answered on the first rung.
        self._drawn_for = team, subject
        session.jobs.cancel("tree", "why")
        if subject.message:
            self._explain(subject.message)
            return

        def work() -> "Inspection":
            from workbench.analysis.parses import inspect

            return inspect(team, subject.words, rank, subject.sampled, subject.symbol)

        session.jobs.start(
            "tree",
            work,
            lambda found: self._show(team, subject, found),
            lambda error: self._explain(str(error)),
        )

    def _explain(self, message: str, role: Role = "dim") -> None:
        self.shown = None
        self._switch("Tree", to_why=True)
        self.why.say(message, role)

    def _show(self, team: Team, subject: Subject, found: "Inspection") -> None:
        self.shown, self._rank, text = found, found.rank, " ".join(subject.words)
        self._is_bad = not self.session.judgments.marks.value.get(text, not subject.is_bad)
        explains = self._helps and not (self._wants_tree and found.tree)
        if not found.tree and subject.symbol:
            self._explain(
                f'"{text}" is not a {subject.symbol}. Press {key("tree-chart")} to see what it is.'
            )
        elif self._is_bad and not found.in_s1:
            self._explain(
                f'S1 no longer says "{text}" {key("back")} goes back to the list.', "good"
            )
        elif explains and self._is_bad:
            self._switch("What is wrong with it", to_why=True)
            self.why.explain(team, subject, self._offer, is_bad=True)
        elif explains and (self._is_a_goal if found.in_s1 else not subject.sampled):
            self._switch("Why S1 misses it", to_why=True)
            self.why.explain(team, subject, self._offer, is_bad=False)
        elif found.tree:
            self._draw(team, found.tree, found)
        else:
            self._explain(f'Neither S1 nor S2 parses "{text}"')

    def _draw(self, team: Team, root: Tree, found: "Inspection") -> None:
        culprit, suspects = self.why.page.culprit, []
        if self._is_bad and culprit and found.rank <= 1 and culprit.tree.words() == root.words():
            root, suspects = culprit.tree, [culprit.node]
        self._switch("Tree", to_why=False)
        self.drawn.show(team, root, found, suspects)

    def _switch(self, title: str, *, to_why: bool) -> None:
        had_focus = self.has_focus_within
        self.why.display, self.drawn.display = to_why, not to_why
        self.set_title(title)
        self._show_figures()
        if had_focus:
            self.screen.set_focus(self.focus_target)
            self.refresh_bindings()

    def on_tree_canvas_clicked(self) -> None:
        self.action_choose()

    def on_listing_double_clicked(self) -> None:
        self.action_hints()

    def action_choose(self) -> None:
        if self.drawn.display and (rule := self.drawn.rule):
            self.post_message(self.Jump(rule.file, rule.line))

    def goes_up(self) -> bool:
        if not (self.why.display and self._offer and self._offer.rung > 1):
            return False
        self._offer = self._offer._replace(rung=1)
        self.update(again=True)
        return True

    def action_hints(self) -> None:
        if isinstance(offer := self.why.value, Offer):
            self._offer, buffers = offer, self.session.buffers
            if offer.rung == 3:
                buffers.recorder.later(partial(record_look, buffers.on_disk))
            self.update(again=True)

    async def action_tag(self) -> None:
        await self.run_action(tool("advice:tag_groups"))

    async def action_write(self) -> None:
        await self.run_action(tool("advice:write_rule"))

    async def action_lesson(self) -> None:
        await self.run_action(tool("teaching:lesson"))

    async def action_take(self) -> None:
        await self.run_action(tool("advice:take_advice"))

    async def action_diff(self) -> None:
        await self.run_action(tool("advice:advice_diff"))

    async def action_reject(self) -> None:
        await self.run_action(tool("advice:reject_example"))

    async def action_correct(self) -> None:
        await self.run_action(tool("marks:correct"))

    async def action_identify(self) -> None:
        await self.run_action(tool("marks:identify_parse"))

    def action_point(self) -> None:
        subject, root, node = self.session.subject.value, self.canvas.root, self.canvas.node
        if subject and root and node and self.session.judgments.mark(" ".join(root.words()), False):
            self._wants_tree = False
            span = None if node is root else root.spans()[node]
            self.session.select(replace(subject, span=span, correction=()))
            self.update(again=True)

    def action_step(self, step: int) -> None:
        self._rank = max(0, self._rank + step)
        self.update(again=True)

    def action_outline(self) -> None:
        self.canvas.toggle_form()

    def action_arcs(self) -> None:
        if not self.canvas.toggle_arcs():
            self.session.tell(
                f"Arcs are drawn for up to {MOST_DRAWN_WORDS} words. {key('tree-save')} saves "
                "any as CoNLL-U.",
                "warn",
            )

    async def action_save(self) -> None:
        await self.run_action(tool("export:save_tree"))

    def action_why(self) -> None:
        self._wants_tree = not self._wants_tree
        self.update(again=True)

    async def action_pin(self) -> None:
        await self.run_action(tool("marks:pin"))
