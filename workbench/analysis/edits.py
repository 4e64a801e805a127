"""Edits that need to know the grammar: adding rules beside their siblings, and renaming."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median_low
from typing import NamedTuple

from workbench.grammar.alignment import realigned
from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.names import is_valid_symbol
from workbench.grammar.parameters import split_symbol
from workbench.grammar.problem import InputError
from workbench.grammar.writing import append_lines, format_rule, replace_lines
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL, is_backoff_file
from workbench.team.folder import Team


class Use(NamedTuple):
    """One place where a symbol is written."""

    file: str
    line: int
    column: int
    """From 0."""
    defines: bool


def usual_weight(grammar: Grammar, lhs: str) -> float:
    """For a new rule: the median of its siblings' weights."""
    return median_low([rule.weight for rule in grammar.by_lhs.get(lhs, ()) if rule.weight] or [1.0])


def with_rules(team: Team, rules: Iterable[Rule]) -> dict[str, str]:
    """Texts with each rule added to S1: after its last sibling, or at the end of the right file."""
    s1 = team.s1
    after: dict[str, dict[int, list[str]]] = defaultdict(dict)
    at_end: dict[str, list[str]] = defaultdict(list)
    last_lhs = ""
    for rule in rules:
        siblings = s1.by_lhs.get(rule.lhs, [])
        if model := ([r for r in siblings if not is_backoff_file(r.file)] or siblings)[-1:]:
            file, number = model[0].file, model[0].line
            like = team.lines[file][number - 1]
            after[file].setdefault(number, [like]).append(
                format_rule(rule.weight, rule.production, like)
            )
        else:
            lexical = len(s1.words_in(rule.production)) == len(rule.rhs)
            peers = [
                r for r in s1.rules if (r.lhs in s1.tags) == lexical and not is_backoff_file(r.file)
            ]
            peers = [r for r in peers if r.lhs not in team.backoff_symbols] or list(s1.rules)
            peer = peers[len(peers) // 2]
            line = format_rule(rule.weight, rule.production, team.lines[peer.file][peer.line - 1])
            at_end[peer.file] += [line] if rule.lhs == last_lhs else ["", line]
            last_lhs = rule.lhs
    texts = {file: replace_lines(team.texts[file], after[file]) for file in [*after, *at_end]}
    texts = {f: append_lines(text, at_end[f]) if at_end[f] else text for f, text in texts.items()}
    return {file: realigned(team.texts[file], text) for file, text in texts.items()}


def base_name(symbol: str) -> str:
    return split_symbol(symbol)[0]


def _matches(team: Team, written: str, symbol: str) -> bool:
    """Where the folder declares variables, `NP[?n]` and `NP[sg]` are one symbol to the editor."""
    return base_name(written) == base_name(symbol) if team.reading.variables else written == symbol


def uses_of(team: Team, symbol: str) -> list[Use]:
    found = []
    for file in team.layout.grammar_files:
        for number, line in enumerate(team.lines.get(file, ()), 1):
            if base_name(symbol) in line and isinstance(parse_line(line), RuleLine):
                found += [
                    Use(file, number, field.start, position == 0)
                    for position, field in enumerate(fields(line)[1:])
                    if _matches(team, field.text, symbol)
                ]
    return found


def renamed(team: Team, symbol: str, new: str) -> dict[str, str]:
    """Texts with a symbol renamed in every rule. Words and comments are left alone."""
    team.require_readable()
    uses = uses_of(team, symbol)
    old = base_name(symbol) if team.reading.variables else symbol
    if not any(use.defines for use in uses):
        raise InputError(f"{symbol} has no rules, so it is a word. Put the cursor on a symbol.")
    if old in (team.start, MAIN_SYMBOL, BACKOFF_SYMBOL):
        raise InputError(
            f"Graders look for {old} by name, so it has to stay. Rename another symbol."
        )
    if not is_valid_symbol(new) or (team.reading.variables and not {"[", "]"}.isdisjoint(new)):
        raise InputError(f"{new} cannot be a name. Use letters and digits, as in: NounPl")
    if new in team.vocabulary or uses_of(team, new):
        raise InputError(f"{new} is in use already, and the two would merge. Choose another name.")
    changed: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for file, number, column, defines in reversed(uses):
        (line,) = changed[file].get(number, [team.lines[file][number - 1]])
        rules = team.whole.by_line.get((file, number), [])
        if defines or not (len(rules) == 1 and team.whole.tags_itself(rules[0].production)):
            line = line[:column] + new + line[column + len(old) :]
        changed[file][number] = [line]
    return {file: replace_lines(team.texts[file], lines) for file, lines in changed.items()}
