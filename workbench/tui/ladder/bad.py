"""The ladder for a bad sentence that S1 says."""

from workbench.coach.blame import Charge
from workbench.coach.fault_report import FaultReport, find_fault
from workbench.coach.lessons import lesson_for, lesson_on
from workbench.grammar.model import Production
from workbench.grammar.parameters import base_name
from workbench.render.text import fitted
from workbench.tui.commands import key
from workbench.tui.ladder.page import Offer, Page
from workbench.tui.ladder.rungs import GAP, Asked, choices
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import lesson_items, terms_for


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
    lesson = (lesson_on(fault.kind, fault.explanation) if fault else None) or lesson_for("")
    items.append(Item(report.accusation))
    mend = f"Mend it yourself: {key('tree-write')} goes to that line."
    if asked.rung == 3:
        report = report.with_fixes()
        items += [Item(report.caveat, "warn")] if report.caveat else []
        items += choices(report.fixes, report.no_fix)
    elif asked.rung == 2:
        items += [Item(mend), asked.way_to_the_rules(_is_a_mend(charge, asked.attempts), "fixes")]
        items += [
            GAP,
            Item(lesson.title, "bold"),
            *lesson_items(lesson.in_words_of(report.situation.team)),
        ]
    else:
        items += [
            Item(" ".join(w), "word", lead="Also in: ", lead_role="dim") for w in report.others
        ]
        items += [] if fault else [Item(f"cgw is not sure what is wrong. {ask}", "warn")]
        items += [Item(report.caveat, "warn")] if report.caveat else []
        items += [Item(f"{mend} {key('tree-hints')} shows a worked example.", "symbol", Offer(2))]
        items += [
            *terms_for(items),
            GAP,
            Item(f"That place in the tree ({why} shows all of it):", "bold"),
        ]
        items += [Item(line, wrap=False) for line in fitted(charge.node, asked.width).lines()]
    return Page(
        items,
        lesson=lesson,
        culprit=charge,
        place=report.situation.blame.rules.places[charge.rule][0],
    )
