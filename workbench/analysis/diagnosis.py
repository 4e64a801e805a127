"""Where S1 gets stuck on a sentence, how much of it S1 builds, and any parameter that clashes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.analysis.parses import PhraseChart
from workbench.analysis.vocabulary import Vocabulary
from workbench.engine.chart import Chart
from workbench.engine.equations import derivable
from workbench.engine.forest import Forest
from workbench.engine.parser import Parser
from workbench.engine.pcfg import NONE
from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.parameters import base_name, split_symbol
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.progress import checkpoint
from workbench.support.wording import listed, spaced
from workbench.team.folder import Team

END = "(the end)"
_MOST_KINDS = 16


@dataclass(frozen=True)
class Diagnosis:
    """What S1 makes of a sentence that it may not parse."""

    words: Words
    parses: bool
    tags: list[list[str]]
    """For each word."""
    unproducible: list[str]
    stuck_at: int
    """The first word with which no S1 sentence continues; the length, if it only ends too soon."""
    expected: list[str]
    """The tags and words that S1 could take there."""
    pieces: list[Tree | str]
    mismatch: str

    def summary(self) -> list[str]:
        if self.parses:
            return ["S1 parses this sentence."]
        lines = [f"{self.mismatch} If that is bad English, add nothing."] if self.mismatch else []
        if self.stuck_at == len(self.words):
            lines.append("S1 follows every word, but cannot end the sentence here.")
        elif self.stuck_at:
            before = " ".join(self.words[max(0, self.stuck_at - 4) : self.stuck_at])
            lines.append(f'S1 is stuck at "{self.words[self.stuck_at]}", after "{before}".')
        else:
            lines.append(f'No S1 sentence begins with "{self.words[0]}".')
        if self.expected:
            lines.append(f"There it could take: {spaced(self.expected)}")
        return lines

    def tagged(self) -> list[str]:
        """A word that a rule names directly needs no tag."""
        return [
            f"{word}/{','.join(tags) or 'no tag'}" if tags or word in self.unproducible else word
            for word, tags in zip(self.words, self.tags, strict=True)
        ]


def diagnose(team: Team, words: Words) -> Diagnosis:
    phrases, vocabulary = PhraseChart(team, words), Vocabulary(team)
    parses = phrases.chart.score(0, 0, len(words)).parses
    stuck_at, expected = first_dead_word(phrases.chart)
    tags: list[list[str]] = [[] for _ in words]
    for begin, end in phrases.spans():
        entry = words[begin:end]
        for own in tags[begin:end]:
            own += vocabulary.tags.get(entry, ())
    proper_tags = team.s1.tags - vocabulary.not_for_s1
    return Diagnosis(
        words,
        parses,
        [[t for t in own if t in proper_tags] or own[:1] for own in tags],
        [word for word in dict.fromkeys(words) if word not in vocabulary.producible],
        stuck_at,
        expected,
        largest_pieces(team, phrases, vocabulary),
        "" if parses else parameter_mismatch(team, words),
    )


def first_dead_word(chart: Chart) -> tuple[int, list[str]]:
    """Earley's prediction, run over a finished chart of every phrase."""
    pcfg, size = chart.closure.pcfg, len(chart.closure.tables.level) + 1
    finishes = derivable(pcfg.binary, pcfg.word_flags)
    rules = pcfg.binary.where(finishes[pcfg.binary.left] & finishes[pcfg.binary.right])
    skips_left = chart.closure.empty[rules.left] > 0
    above = np.append(rules.parent, rules.parent[skips_left])
    first = np.append(rules.left, rules.right[skips_left])

    predicted = np.zeros((len(chart.words) + 1, size), np.bool_)
    predicted[0, 0] = True
    for position, wanted in enumerate(predicted):
        for begin in range(position):
            present = np.zeros(size, np.bool_)
            present[chart.items(begin, position)["symbol"]] = True
            wanted[rules.right[predicted[begin, rules.parent] & present[rules.left]]] = True
        while not wanted[first[wanted[above]]].all():
            wanted[first[wanted[above]]] = True
        wanted[NONE] = False
        if (
            position == len(chart.words)
            or not wanted[pcfg.word_ids.get(chart.words[position], NONE)]
        ):
            break

    grammar, names = pcfg.grammar, pcfg.names
    tags = [
        tag
        for tag in pcfg.nonterminal_ids
        if tag in grammar.tags and wanted[pcfg.nonterminal_ids[tag]]
    ]
    through_tags = {rule.rhs[0] for tag in tags for rule in grammar.by_lhs[tag] if rule.rhs}
    others = [
        names[s]
        for s in np.flatnonzero(wanted).tolist()
        if pcfg.is_word(s) and names[s] not in through_tags
    ]
    ends = [END] if position and chart.score(0, 0, position).parses else []
    return position, [
        *dict.fromkeys(map(base_name, tags) if len(tags) > 12 else tags),
        *others,
        *ends,
    ]


def largest_pieces(team: Team, phrases: PhraseChart, vocabulary: Vocabulary) -> list[Tree | str]:
    """The fewest phrases that cover the sentence. A word that S1 has no symbol for stands alone."""
    uses = Counter(s for _, rhs in team.s1.sources if len(rhs) > 1 for s in rhs)
    best: list[tuple[int, float, list[tuple[str | None, int, int]]]] = [(0, 0.0, [])]
    for end in range(1, len(phrases.words) + 1):
        count, cost, pieces = best[-1]
        options = [(count + 1, cost + 1e6, [*pieces, (None, end - 1, end)])]
        for begin, (count, cost, pieces) in enumerate(best):
            for symbol, score in phrases.symbols(begin, end).items():
                if symbol not in vocabulary.not_for_s1:
                    # Of the names for one phrase, prefer the one that rules ask for.
                    own = -0.3 * score.log2_prob - 3 * math.log2(0.1 + uses[symbol])
                    own -= 5 * (symbol not in team.s1.tags)
                    options.append((count + 1, cost + own, [*pieces, (symbol, begin, end)]))
        best.append(min(options, key=lambda option: option[:2]))
    return [
        phrases.tree(symbol, begin, end) if symbol else phrases.words[begin]
        for symbol, begin, end in best[-1][2]
    ]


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
