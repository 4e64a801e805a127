"""Finds a rule that would apply to a sentence but for one parameter."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from workbench.engine.forest import Forest
from workbench.engine.parser import Parser
from workbench.engine.work import checkpoint
from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.parameters import split_symbol
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.grammar.wording import listed
from workbench.team.folder import Team

_MOST_KINDS = 16


class _Relaxed(NamedTuple):
    """A grammar that no longer tells one kind of value apart."""

    values: frozenset[str]
    parser: Parser
    originals: dict[Production, list[Rule]]


def _kinds(team: Team) -> list[frozenset[str]]:
    """The declared sets of values, and those that stand in one place of one symbol."""
    places: dict[tuple[str, int], set[str]] = defaultdict(set)
    for symbol in team.s1.nonterminals:
        name, values = split_symbol(symbol)
        for position, value in enumerate(values):
            places[name, position].add(value)
    declared = [frozenset(values) for values in team.reading.variables.values()]
    implied = [frozenset(v) for v in places.values() if not any(v <= kind for kind in declared)]
    return [kind for kind in dict.fromkeys(declared + implied) if len(kind) > 1][:_MOST_KINDS]


@lru_cache(maxsize=1)
def _relaxations(team: Team) -> list[_Relaxed]:
    relaxations = []
    for kind in _kinds(team):
        checkpoint()
        blurred = {}
        for symbol in team.s1.nonterminals:
            name, values = split_symbol(symbol)
            if not kind.isdisjoint(values):
                blurred[symbol] = f"{name}[{','.join('*' if v in kind else v for v in values)}]"
        originals = defaultdict(list)
        for rule in filter(lambda rule: rule.weight, team.s1.rules):
            lhs, *rhs = (blurred.get(symbol, symbol) for symbol in (rule.lhs, *rule.rhs))
            originals[lhs, tuple(rhs)].append(rule)
        rules = tuple(Rule(*p, max(r.weight for r in own)) for p, own in originals.items())
        grammar = Grammar(rules, team.s1.start, team.s1.allowed_words)
        with suppress(InputError):  # Merging symbols can close a loop that never ends.
            relaxations.append(_Relaxed(kind, Parser(grammar), originals))
    return relaxations


def parameter_mismatch(team: Team, words: Words) -> str:
    """A sentence for the user, or nothing if no single kind of parameter is the cause."""
    parses = [(Forest(each.parser.chart(words)).best(), each) for each in _relaxations(team)]
    found = [(parse, each) for parse, each in parses if parse]
    if not found:
        return ""
    parse, relaxed = max(found, key=lambda pair: pair[0].log2_prob)
    can_be: dict[Tree, set[str]] = {}
    for node in reversed(list(parse.tree.nodes())):
        rules = relaxed.originals[node.production]
        can_be[node] = {rule.lhs for rule in rules if not _misfits(rule, node, can_be)}
        if not can_be[node]:
            rule = min(rules, key=lambda rule: len(_misfits(rule, node, can_be)))
            return _explain(team, rule, node, can_be, relaxed.values)
    return ""


def _misfits(rule: Rule, node: Tree, can_be: dict[Tree, set[str]]) -> list[tuple[str, Tree]]:
    pairs = zip(rule.rhs, node.children, strict=True)
    return [(s, child) for s, child in pairs if isinstance(child, Tree) and s not in can_be[child]]


def _explain(
    team: Team, rule: Rule, node: Tree, can_be: dict[Tree, set[str]], kind: frozenset[str]
) -> str:
    def values(symbols: Iterable[str]) -> str:
        found = (",".join(v for v in split_symbol(s)[1] if v in kind) for s in symbols)
        return " or ".join(sorted(set(filter(None, found))))

    def described(child: Tree) -> str:
        phrase, name = " ".join(child.words()), split_symbol(child.label)[0]
        return f'"{phrase}" ({name}) is {values(can_be[child])}'

    wanted, misfit = _misfits(rule, node, can_be)[0]
    line = team.s1.by_line[rule.file, rule.line]
    siblings = [
        c for c in node.children if isinstance(c, Tree) and c is not misfit and values(can_be[c])
    ]
    # With a variable the children must agree; with a fixed value the rule itself insists.
    position = node.children.index(misfit)
    varies = any(len(r.rhs) == len(rule.rhs) and r.rhs[position] in can_be[misfit] for r in line)
    if siblings and varies:
        other = listed(map(described, siblings))
    else:
        other = f"the rule needs {values([wanted])}"
    return f"{rule.place} fails only on a parameter: {described(misfit)}, but {other}."
