"""Symbols that nothing leads to."""

from workbench.analysis.problems.places import MOST_LISTED, pointing_at
from workbench.analysis.problems.slips import respelling
from workbench.grammar.graph import components
from workbench.grammar.problem import Problem
from workbench.grammar.wording import listed
from workbench.team.folder import Team


def unreachable(team: Team, meant: list[str]) -> list[Problem]:
    """`meant` holds symbols that would be in use but for a slip that is already reported."""
    whole = team.whole
    live = whole.reachable(whole.start, team.s1.start, *meant)
    dead = [symbol for symbol in whole.by_lhs if symbol not in live]
    idle = {rule.line for symbol in dead for rule in whole.by_lhs[symbol]}
    # One instance of a line with variables may go unused, as long as another is used.
    live_lines = {rule.place for rule in whole.rules if rule.line in idle and rule.lhs in live}
    unused = {
        symbol: whole.dependencies[symbol]
        for symbol in dead
        if any(rule.place not in live_lines for rule in whole.by_lhs[symbol])
    }
    problems: list[Problem] = []
    explained: set[str] = set()
    idle_tags, reported, in_use = [], set(), live - team.backoff_symbols if unused else set()
    for members in reversed(components(unused)):
        rule = next(r for r in whole.by_lhs[members[-1]] if r.place not in live_lines)
        symbol = rule.lhs
        if symbol in explained or rule.place in reported:
            continue
        below = whole.reachable(symbol) & unused.keys() - explained
        explained |= below
        reported.add(rule.place)
        # A slip on the left side makes a symbol with a single rule.
        may_be_slip = len(whole.by_lhs[symbol]) == 1 and len(problems) < MOST_LISTED
        mend = respelling(team, symbol, [rule], in_use) if may_be_slip else None
        advice = f" Did you mean {mend.meant}?" if mend else ""
        if symbol in whole.tags and not advice:
            idle_tags.append(rule)
            continue
        also = f", nor {listed(sorted(below - {symbol}), 3)}" if len(below) > 1 else ""
        message = (
            f"Nothing leads from {whole.start} to {symbol}{also}, so these rules do nothing."
            f"{advice} Use {symbol} on the right side of a rule, or delete its rules."
        )
        problem = rule.problem("unreachable", "warning", message, mend)
        problems.append(pointing_at(team, problem, symbol))
    if idle_tags:
        idle_tags.sort(key=lambda rule: (rule.file, rule.line))
        names = listed([rule.lhs for rule in idle_tags], 8)
        message = f"No rule uses {names}. To use a tag, put it on the right side of a rule."
        problems.append(idle_tags[0].problem("unreachable", "info", message))
    return problems[:MOST_LISTED]
