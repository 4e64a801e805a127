"""Symbols that nothing leads to, and names with two meanings."""

import math

from workbench.analysis.lines import pointing_at
from workbench.analysis.problems.slips import respelling
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Grammar
from workbench.support.errors import Problem, Severity
from workbench.support.graphs import components
from workbench.support.limits import MOST_LISTED
from workbench.support.wording import listed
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


def hidden_words(team: Team) -> list[str]:
    """Words that nothing can produce, because each is also a left side."""
    spoken = team.allowed_words or {w for sentence in team.sentences for w in sentence.words}
    return [s for s in team.whole.by_lhs if s in spoken and s not in team.whole.self_tags]


def name_clashes(team: Team) -> list[Problem]:
    whole = team.whole
    problems = []

    def report(symbol: str, severity: Severity, message: str, grammar: Grammar = whole) -> None:
        problem = grammar.by_lhs[symbol][0].problem("name-clash", severity, message)
        problems.append(pointing_at(team, problem, symbol))

    for word in hidden_words(team):
        cause = f"{word} is a word, but it is also a left side here, so no sentence can contain it."
        report(word, "error", f"{cause} Give the symbol another name.")
    if selves := list(whole.self_tags):
        report(
            selves[0],
            "warning",
            f"A tag has the same name as its word: {' '.join(selves)}  Course graders read such a "
            "rule as a loop. Rename the tag, or hand in an export, which renames it.",
        )
    if tags := [tag for tag in differently_defined(team) if tag in team.s1.reachable()]:
        report(
            tags[0],
            "warning",
            f"S1's files and S2's files define {listed(tags, 8)} differently. The whole grammar "
            "pools both, so cross-entropy uses other words and weights than your samples do. "
            "Train S2 (under Weights, or cgw backoff): that gives it symbols of its own.",
            team.s1,
        )
    return problems


def differently_defined(team: Team) -> list[str]:
    """S1's symbols whose rules differ in the whole grammar, as the five-file layout allows."""
    if not team.layout.s1_files:
        return []
    own, pooled = pcfg_of(team.s1).probability, pcfg_of(team.whole).probability
    return list(
        dict.fromkeys(
            production[0]
            for production, probability in pooled.items()
            if production[0] in team.s1.by_lhs
            and not math.isclose(probability, own.get(production, 0.0), rel_tol=1e-12)
        )
    )
