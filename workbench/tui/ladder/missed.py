"""The ladder for a good sentence that S1 misses."""

from dataclasses import replace
from functools import cached_property

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach.explanation import Explanation, explain
from workbench.coach.fault_report import find_fault
from workbench.coach.goal import Goal, Progress, is_a_try
from workbench.coach.lessons import Lesson, lesson_for
from workbench.coach.worked_example import WorkedExample, in_plain_words, worked_example
from workbench.grammar.sentences import Words
from workbench.render.text import side_by_side
from workbench.support.wording import listed, quoted_words
from workbench.tui.commands import first_key, key
from workbench.tui.ladder.page import Offer, Page
from workbench.tui.ladder.rungs import GAP, Asked, choices
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import lesson_items, terms_for
from workbench.tui.widgets.text import Role


def _lesson_note(lesson: Lesson | None) -> list[Item]:
    return (
        [Item(f"Press {key('tree-lesson')} for the lesson on {lesson.topic.lower()}.", "dim")]
        if lesson
        else []
    )


class MissedSentence:
    """The pages for a goal."""

    def __init__(self, asked: Asked, goal: Goal) -> None:
        self._asked, self._goal, self._now = asked, goal, asked.situation
        self._found = explain(self._now, goal.words, 0)
        self._progress = [] if self._found.obstacle else goal.progress(self._now)
        left = self._left = [each for each in self._progress if not each.is_done]
        chosen = asked.offer and asked.offer.construction
        self._current = next(iter([p for p in left if p.construction is chosen] or left), None)
        self._is_reached = self._found.s1 and not left

    def page(self) -> Page:
        sentence, current = Item(" ".join(self._goal.words), "bold"), self._current
        if self._is_reached:
            done = f"Done: S1 parses it. {key('tree-why')} shows its tree."
            items = [sentence, *self._goals(), Item(done, "good", None, "✓ ", "good")]
            return Page(items, is_reached=True)
        example = self._example()
        lesson = example.lesson if example else lesson_for("")
        page = Page(
            [], figures=current.figures() if current else "", lesson=lesson, tags=self._groups
        )
        if self._asked.rung == 3:
            return replace(page, items=[sentence, *self._rules()])
        if self._asked.rung == 2:
            return replace(page, items=[sentence, *self._worked(example, lesson)], example=example)
        cursor = self._left.index(current) if current else 0
        items = [sentence, *self._explained(lesson)]
        return replace(page, items=items, cursor=cursor)

    @cached_property
    def _groups(self) -> dict[str, list[Words]]:
        needs_tags = self._goal.untagged(self._now)
        return Vocabulary(self._now.team).groups_to_tag(self._goal.words) if needs_tags else {}

    def _goals(self) -> list[Item]:
        return [*self._words(), *map(self._construction, self._progress)]

    def _example(self) -> WorkedExample | None:
        current, tree = self._current, self._goal.tree
        if current and current.missed:
            tree = current.target.good[current.missed[0]]
        construction = current.construction if current else None
        return worked_example(self._now, tree, construction) if tree else None

    def _words(self) -> list[Item]:
        goal, found = self._goal, self._found
        lacking, groups = goal.untagged(self._now), self._groups
        count = f"New words tagged: {len(goal.to_tag) - len(lacking)}/{len(goal.to_tag)}."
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
        text, rows = str(each.construction), (*details, (each.figures(), "dim"))
        if each.is_done:
            return Item(text, "plain", None, "✓ ", "good")
        return Item(text, "plain", Offer(2, each.construction), "○ ", "warn", rows)

    def _explained(self, lesson: Lesson | None) -> list[Item]:
        found, items = self._found, self._goals()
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
        items += [*_lesson_note(lesson), *terms_for(items), GAP]
        items += _background(found, self._asked.width)
        return [*items, *([Item(stuck, "dim")] if self._current else [])]

    def _worked(self, example: WorkedExample | None, lesson: Lesson | None) -> list[Item]:
        near = self._current.target.good if self._current else ()
        has_tried = is_a_try(self._now, [self._goal.words, *near], self._asked.attempts)
        last = self._asked.way_to_the_rules(has_tried, "rules")
        if not example:
            return [
                last,
                GAP,
                *(lesson_items(lesson.in_words_of(self._now.team)) if lesson else []),
            ]
        title = self._current.construction.title if self._current else "A phrase that S1 lacks"
        items = [Item(f'{title}, in a worked example: "{example.sentence}"')]
        for shape in example.shapes:
            width = max(len(words) for words, _ in shape.parts)
            items += [GAP, Item(f"{shape.line}   # {shape.builds}", "symbol")]
            items += [
                Item(what, "plain", None, f"    {w:{width}}  ", "word") for w, what in shape.parts
            ]
            items += [Item(shape.agreement, lead="    ")] if shape.agreement else []
        own = (
            self._current.missed[0] if self._current and self._current.missed else self._goal.words
        )
        write = (
            f"Press {key('tree-write')} to put this shape in the editor. A blank takes a word, a "
            "symbol of yours, or a new symbol that you then give rules."
        )
        return [
            *items,
            GAP,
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
            return [Item(current.left()[0], "warn"), *choices(report.fixes, report.no_fix)]
        if current and current.missed:
            found = explain(self._now, current.missed[0], 0)
        found = found.with_hints()
        own = [h for h in found.hints if current and h.title == current.construction.title]
        about = Item(f'For "{" ".join(found.diagnosis.words)}"', "dim")
        return [about, *choices(own or found.hints, found.no_hint)]


def _background(found: Explanation, width: int) -> list[Item]:
    diagnosis, referee = found.diagnosis, found.situation.referee
    named = in_plain_words if referee and referee.is_english else str
    if found.phrases:
        title = "Its phrases. S1 cannot yet build those with ✗:"
        parts = [
            Item(p.shown_as(named(p.label)), "plain" if p.is_built else "warn")
            for p in found.phrases
        ]
    else:
        title = "The largest pieces that S1 builds:"
        parts = [Item(line, wrap=False) for line in side_by_side(diagnosis.pieces, width)]
    tags = Item("  ".join(diagnosis.tagged()), "dim", lead="Tags: ", lead_role="dim")
    return [Item(title, "bold"), *parts, GAP, tags]
