"""Lines of a grammar file: what one comes to, and where a symbol is written."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from workbench.grammar.model import Rule, RuleLine, show_production
from workbench.grammar.parameters import base_name
from workbench.grammar.read.lines import fields, parse_line
from workbench.grammar.tree import Tree
from workbench.support.errors import Problem
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.support.wording import counted
from workbench.team.folder import Team


def shares_of_line(team: Team, file: str, line: int) -> list[tuple[Rule, float]]:
    """Each rule of the line, with its probability among the rules of its left side."""
    grammar = team.s1 if file in (team.layout.s1_files or ()) else team.whole
    rules = grammar.by_line.get((file, line), [])
    totals = {lhs: sum(r.weight for r in grammar.by_lhs[lhs]) for lhs in {r.lhs for r in rules}}
    return [(rule, rule.weight / (totals[rule.lhs] or 1)) for rule in rules]


def describe_line(team: Team, file: str, line: int) -> str:
    shares = shares_of_line(team, file, line)
    if not shares:
        return ""
    lhs = shares[0][0].lhs
    chance = f"{100 * sum(share for rule, share in shares if rule.lhs == lhs):.3g}% of {lhs}"
    if len(shares) == 1:
        return f"This rule makes {chance}"
    examples = "; ".join(show_production(rule.production) for rule, _ in shares[:4])
    return f"{chance}. {counted(len(shares), 'rule')}: {examples}{'; …' if shares[4:] else ''}"


@lru_cache(maxsize=1)
def _dev_parses(team: Team) -> list[Tree]:
    from workbench.engine.parser import parser_of

    dev = [each.words for each in team.sentences if len(each.words) <= MAX_EXPLAINED_WORDS]
    return list(filter(None, map(parser_of(team.s1).best_parses(dev).tree, range(len(dev)))))


def sentences_needing(team: Team, file: str, line: int) -> int:
    """The dev sentences that S1 would miss without this line."""
    from workbench.engine.parser import parser_of

    own = {rule.production for rule in team.s1.by_line.get((file, line), ())}
    using = [t.words() for t in _dev_parses(team) if any(n.production in own for n in t.nodes())]
    if not using:
        return 0
    others = tuple(rule for rule in team.s1.rules if (rule.file, rule.line) != (file, line))
    if not any(rule.lhs == team.s1.start for rule in others):
        return len(using)
    return len(using) - sum(parser_of(replace(team.s1, rules=others)).parses(using))


class Mention(NamedTuple):
    """One place where a symbol is written."""

    file: str
    line: int
    column: int
    """From 0."""
    text: str
    defines: bool


def mentions(team: Team, symbols: Iterable[str]) -> list[Mention]:
    """Where the folder declares variables, `NP[?n]` and `NP[sg]` are one symbol to the editor."""
    name_of = base_name if team.reading.variables else str
    if not (wanted := set(map(name_of, symbols))):
        return []
    found, may_hold_one = [], re.compile("|".join(map(re.escape, wanted))).search
    for file in team.layout.grammar_files:
        for number, line in enumerate(team.lines.get(file, ()), 1):
            if may_hold_one(line) and isinstance(parse_line(line), RuleLine):
                found += [
                    Mention(file, number, field.start, field.text, position == 0)
                    for position, field in enumerate(fields(line)[1:])
                    if name_of(field.text) in wanted
                ]
    return found


def pointing_at(team: Team, problem: Problem, symbol: str) -> Problem:
    """Narrow a problem from its line to one symbol on it."""
    line = team.lines[problem.file][problem.line - 1]
    for field in fields(line)[1:]:
        if field.text == symbol:
            return replace(problem, column=field.start + 1, length=len(symbol))
    return problem
