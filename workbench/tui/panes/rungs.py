"""The three rungs of help, for a missed sentence and for a bad one. These run off the UI thread."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach.advice import Advice
from workbench.coach.blame import Charge
from workbench.coach.explanation import Explanation, explain, left_to_you
from workbench.coach.fault_report import FaultReport, find_fault
from workbench.coach.goal import Goal, Progress, is_a_try
from workbench.coach.lessons import Lesson, lesson_for, lesson_on
from workbench.coach.trial import Situation
from workbench.coach.worked_example import WorkedExample, in_plain_words, worked_example
from workbench.grammar.model import Production
from workbench.grammar.parameters import base_name
from workbench.render.text import fitted, side_by_side
from workbench.support.wording import listed, quoted_words
from workbench.tui.commands import first_key, key
from workbench.tui.state.page import Offer, Page
from workbench.tui.state.session import Subject
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import lesson_items, terms_for
from workbench.tui.widgets.text import Role

_ROLES: dict[str, Role] = {"figures": "bold", "added": "good", "removed": "bad", "sentence": "word"}
_GAP = Item("")


class Asked(NamedTuple):
    """What the team wants to see, and what they have tried."""

    situation: Situation
    subject: Subject
    offer: Offer | None
    attempts: frozenset[Production]
    width: int

    @property
    def rung(self) -> int:
        return self.offer.rung if self.offer else 1

    def way_to_the_rules(self, has_tried: bool, noun: str) -> Item:
        if (level := self.situation.team.layout.help) != "suggest":
            return Item(left_to_you(level), "dim")
        if not has_tried:
            return Item(f"cgw's own {noun} open once you have tried, and had the review.", "dim")
        top = (self.offer or Offer(3))._replace(rung=3)
        return Item(f"Show cgw's {noun}. Taking one goes on record.", "symbol", top)


def _choices(advice: Sequence[Advice], otherwise: str | None) -> list[Item]:
    if not advice:
        return [Item(otherwise or "", "warn")]
    note = f"{key('tree-take')} takes the selected one."
    if any(each.kind == "guess" for each in advice):
        note += f" If an example is bad, {key('tree-reject')} rejects that guess."
    return [Item(note, "dim")] + [
        Item(
            f"{each.title}  ({each.outcome})",
            "plain",
            each,
            f"{number}. {'Guess: ' if each.kind == 'guess' else ''}",
            "symbol",
            tuple((line, _ROLES.get(kind, "dim")) for line, kind in each.details()),
        )
        for number, each in enumerate(advice, 1)
    ]


def _lesson_note(lesson: Lesson | None) -> list[Item]:
    return [Item(f"{key('tree-lesson')} opens the lesson. {lesson.title}", "dim")] if lesson else []


class MissedSentence:
    """The pages for a goal."""

    def __init__(self, asked: Asked, goal: Goal) -> None:
        self._asked, self._goal, self._now = asked, goal, asked.situation
        self._found = explain(self._now, goal.words, 0)
        self._progress = [] if self._found.obstacle else goal.progress(self._now)
        left = [each for each in self._progress if not each.is_done]
        chosen = asked.offer and asked.offer.construction
        self._current = next(iter([p for p in left if p.construction is chosen] or left), None)
        self._is_reached = self._found.s1 and not left

    def page(self) -> Page:
        rung, current = 1 if self._is_reached else self._asked.rung, self._current
        example = self._example() if rung == 2 or not self._is_reached else None
        lesson = example.lesson if example else lesson_for("")
        body = (
            self._explained(lesson)
            if rung == 1
            else self._worked(example, lesson)
            if rung == 2
            else self._rules()
        )
        return Page(
            [Item(" ".join(self._goal.words), "bold"), *body],
            self._progress.index(current)
            if current and rung == 1
            else len(self._progress) * (rung == 1),
            current.figures() if current else "",
            lesson=None if self._is_reached else lesson,
            example=example if rung == 2 else None,
            tags=Vocabulary(self._now.team).groups_to_tag(self._goal.words)
            if rung == 1 and self._goal.untagged(self._now)
            else {},
            is_reached=self._is_reached,
        )

    def _example(self) -> WorkedExample | None:
        current, tree = self._current, self._goal.tree
        if current and current.missed:
            tree = current.target.good[current.missed[0]]
        construction = current.construction if current else None
        return worked_example(self._now, tree, construction) if tree else None

    def _words(self) -> list[Item]:
        goal, found = self._goal, self._found
        lacking = goal.untagged(self._now)
        groups = Vocabulary(self._now.team).groups_to_tag(goal.words)
        count = f"Words tagged: {len(goal.to_tag) - len(lacking)}/{len(goal.to_tag)}."
        items = [Item(count, "plain", None, "✓ ", "good")] if goal.to_tag else []
        if lacking:
            names = quoted_words(map(" ".join, lacking))
            how = f"{first_key('words')} lets you tag them, or a rule can name a word directly."
            if groups:
                how = f"In this pane, {key('tree-tag')} makes the tags {listed(groups, 9)}."
            items = [Item(f"{count} No tag yet: {names}. {how}", "plain", None, "○ ", "warn")]
        tagged = {word for entry in lacking for word in entry}
        if idle := [word for word in found.diagnosis.unproducible if word not in tagged]:
            items.append(Item(f"No rule of S1 leads to {quoted_words(idle)} yet.", lead="  "))
        return items + [Item(text, lead="  ") for text in found.needed_tags]

    def _construction(self, each: Progress) -> Item:
        details: list[tuple[str, Role]] = [(line, "warn") for line in each.left()]
        sign, role = ("✓ ", _ROLES["added"]) if each.is_done else ("○ ", "warn")
        offer = Offer(2, each.construction)
        text, rows = str(each.construction), (*details, (each.figures(), "dim"))
        return Item(text, "plain", offer, sign, role, rows)

    def _explained(self, lesson: Lesson | None) -> list[Item]:
        found, items = self._found, [*self._words(), *map(self._construction, self._progress)]
        if self._is_reached:
            done = f"Done: S1 parses it. {key('tree-why')} shows its tree."
            return [*items, Item(done, "good", Offer(1), "✓ ", "good")]
        if found.obstacle:
            return [Item(found.obstacle, "warn")]
        more = f"Write the rules in the editor ({first_key('pane-editor')}). "
        more += f"{key('tree-hints')} shows a worked example."
        if found.s1:
            return [
                *items,
                Item(f"S1 parses the sentence, but ○ is not done. {more}"),
                *_lesson_note(lesson),
            ]
        items += [
            Item(str(c), lead="  ")
            for c in found.constructions
            if c not in self._goal.constructions
        ]
        stuck = " ".join(found.diagnosis.summary())
        if found.doubt:
            items, more = [Item(found.doubt, "warn")], "It is a good sentence: go on anyway."
        if self._current and not found.doubt:
            items += [Item(more, "symbol")]
        else:
            items += [Item(stuck, "warn", Offer(2), "○ ", "warn", ((more, "symbol"),))]
        items += [*_lesson_note(lesson), *terms_for(items), _GAP]
        items += _background(found, self._asked.width)
        return [*items, *([Item(stuck, "dim")] if self._current else [])]

    def _worked(self, example: WorkedExample | None, lesson: Lesson | None) -> list[Item]:
        near = self._current.target.good if self._current else ()
        has_tried = is_a_try(self._now, [self._goal.words, *near], self._asked.attempts)
        last = self._asked.way_to_the_rules(has_tried, "rules")
        if not example:
            return [last, _GAP, *(lesson_items(lesson) if lesson else [])]
        title = self._current.construction.title if self._current else "A phrase that S1 lacks"
        items = [Item(f'{title}, in a worked example: "{example.sentence}"')]
        for shape in example.shapes:
            width = max(len(words) for words, _ in shape.parts)
            items += [_GAP, Item(f"{shape.line}   # {shape.builds}", "symbol")]
            items += [
                Item(what, "plain", None, f"    {w:{width}}  ", "word") for w, what in shape.parts
            ]
            items += [Item(shape.agreement, lead="    ")] if shape.agreement else []
        own = (
            self._current.missed[0] if self._current and self._current.missed else self._goal.words
        )
        write = (
            f"{key('tree-write')} puts this shape in the editor. A blank takes a word, a symbol of "
            "yours, or a new symbol that you then give rules."
        )
        return [
            *items,
            _GAP,
            Item(f'Now do the same for "{" ".join(own)}"'),
            Item(write),
            *_lesson_note(lesson),
            last,
            *terms_for(items),
        ]

    def _rules(self) -> list[Item]:
        current, found = self._current, self._found
        if current and current.let_in:
            report = find_fault(self._now, current.let_in[0]).with_fixes()
            return [Item(current.left()[0], "warn"), *_choices(report.fixes, report.no_fix)]
        if current and current.missed:
            found = explain(self._now, current.missed[0], 0)
        found = found.with_hints()
        own = [h for h in found.hints if current and h.title == current.construction.title]
        about = Item(f'For "{" ".join(found.diagnosis.words)}"', "dim")
        return [about, *_choices(own or found.hints, found.no_hint)]


def _background(found: Explanation, width: int) -> list[Item]:
    diagnosis, referee = found.diagnosis, found.situation.referee
    named = in_plain_words if referee and referee.name == "english" else str
    if found.phrases:
        title = "Its phrases. S1 cannot yet build those with ✗:"
        parts = [
            Item(p.shown_as(named(p.label)), "plain" if p.symbols else "warn")
            for p in found.phrases
        ]
    else:
        title = "The largest pieces that S1 builds:"
        parts = [Item(line, wrap=False) for line in side_by_side(diagnosis.pieces, width)]
    tags = Item("  ".join(diagnosis.tagged()), "dim", lead="Tags: ", lead_role="dim")
    return [Item(title, "bold"), *parts, _GAP, tags]


def _marked(report: FaultReport) -> list[Item]:
    words, fault = report.words, report.fault
    if not fault:
        return [Item(" ".join(words), "bold", lead="👎 ")]
    wrong = " ".join(words[fault.begin : fault.end]) or "…"
    items = [
        Item(
            " ".join([*words[: fault.begin], f"[{wrong}]", *words[fault.end :]]), "bold", lead="👎 "
        )
    ]
    items += [Item(" ".join(fault.correction), "good", lead="👍 ")] if fault.correction else []
    return [*items, Item(fault.explanation)]


def _is_a_mend(charge: Charge, attempts: frozenset[Production]) -> bool:
    """Whether a rule was changed for one of the symbols in the line at fault."""
    names = set(map(base_name, (charge.rule.lhs, *charge.rule.rhs)))
    return any(base_name(lhs) in names for lhs, _ in attempts)


def bad_sentence(asked: Asked) -> Page:
    subject, insists = asked.subject, asked.offer is not None
    report = find_fault(
        asked.situation, subject.words, subject.correction, subject.span, insists=insists
    )
    items, fault = _marked(report), report.fault
    if report.waits_for_the_team:
        agree = f"If you agree, press {key('back')} and give it a thumbs-up."
        go_on = Item("It is bad all the same: look for the rule.", "symbol", Offer(1))
        items += [Item(f"{report.no_fix} {agree}", "warn"), go_on]
        return Page([*items, *terms_for(items)])
    correct, why = key("tree-correct"), key("tree-why")
    ask = f"Press {correct} to correct it, or {why} to point at a node of its tree."
    if not (charge := report.charge):
        return Page([*items, Item(report.no_fix or "", "warn"), Item(ask, "dim")])
    lesson = lesson_on(fault and fault.kind) or lesson_for("")
    items.append(Item(report.accusation))
    mend = f"Mend it yourself: {key('tree-write')} goes to that line."
    if asked.rung == 3:
        report = report.with_fixes()
        items += [Item(report.caveat, "warn")] if report.caveat else []
        items += _choices(report.fixes, report.no_fix)
    elif asked.rung == 2:
        items += [Item(mend), asked.way_to_the_rules(_is_a_mend(charge, asked.attempts), "fixes")]
        items += [_GAP, Item(lesson.title, "bold"), *lesson_items(lesson)]
    else:
        items += [
            Item(" ".join(w), "word", lead="Also in: ", lead_role="dim") for w in report.others
        ]
        items += [] if fault else [Item(f"cgw is not sure what is wrong. {ask}", "warn")]
        items += [Item(report.caveat, "warn")] if report.caveat else []
        items += [Item(f"{mend} {key('tree-hints')} shows a worked example.", "symbol", Offer(2))]
        items += [
            *terms_for(items),
            _GAP,
            Item(f"That place in the tree ({why} shows all of it):", "bold"),
        ]
        items += [Item(line, wrap=False) for line in fitted(charge.node, asked.width).lines()]
    return Page(
        items,
        lesson=lesson,
        culprit=charge,
        place=report.situation.blame.rules.places[charge.rule][0],
    )
