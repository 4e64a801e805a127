"""Normal forms. Each step keeps every sentence's probability, but for the empty one's share."""

import math
from collections.abc import Callable, Set
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.engine.equations import least_solution
from workbench.engine.pcfg import Pcfg
from workbench.engine.termination import termination_of
from workbench.export.graders import Form
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.writing import name_for_word
from workbench.support.errors import InputError
from workbench.support.graphs import components
from workbench.support.limits import MAX_RULES
from workbench.support.progress import checkpoint
from workbench.support.wording import fresh_name
from workbench.team.backoff import is_backoff_file

Rhs = tuple[str, ...]

_MOST_OPTIONAL_CHILDREN = 5
"""A rule with more children that can be empty is split first, or it would have 2^n variants."""


@dataclass
class Option:
    """One right side's share of its left side, and the file that it will be written to."""

    probability: float
    file: str


def normal_form(grammar: Grammar, form: Form, reserved: Set[str] = frozenset()) -> Grammar:
    """Its weights are probabilities, and no new symbol has a reserved name."""
    rewriter = Rewriter(grammar, reserved)
    rewriter.normalise(form)
    return rewriter.grammar()


class Rewriter:
    """A PCFG being rewritten. No tag in it may have the name of a word."""

    def __init__(self, grammar: Grammar, reserved: Set[str]) -> None:
        self.start = grammar.start
        self._taken = {*reserved, *grammar.nonterminals, *grammar.words}
        self._helpers: dict[tuple[Rhs, str], str] = {}
        self.rules: dict[str, dict[Rhs, Option]] = {lhs: {} for lhs in grammar.by_lhs}
        for (lhs, rhs), probability in Pcfg(grammar).probability.items():
            if probability:
                file = min((rule.file for rule in grammar.sources[lhs, rhs]), key=is_backoff_file)
                self._add(self.rules[lhs], rhs, probability, file)
        self._files = {lhs: rules[0].file for lhs, rules in grammar.by_lhs.items()}

    def grammar(self) -> Grammar:
        rules = (
            Rule(lhs, rhs, option.probability, option.file)
            for lhs, options in self.rules.items()
            for rhs, option in options.items()
        )
        return Grammar(tuple(rules), self.start)

    def normalise(self, form: Form) -> None:
        self._replace_dead_symbols()
        self._remove_empty_rules()
        self._replace_dead_symbols()
        if form != "plain":
            for lhs in list(self.rules):
                self._rewrite(lhs, self._two_symbols)
        inlined = set(self.rules) if form in ("cnf", "strict") else set()
        self._remove_unary_rules(inlined - {self.start} if form == "cnf" else inlined)

    @staticmethod
    def _add(options: dict[Rhs, Option], rhs: Rhs, probability: float, file: str) -> None:
        option = options.setdefault(rhs, Option(0.0, file))
        option.probability += probability
        option.file = min(option.file, file, key=is_backoff_file)  # S1 must not lose a shared rule.

    def _rewrite(self, lhs: str, change: Callable[[Rhs, str], Rhs]) -> None:
        options: dict[Rhs, Option] = {}
        for rhs, option in self.rules[lhs].items():
            self._add(options, change(rhs, option.file), option.probability, option.file)
        self.rules[lhs] = options

    def _helper(self, rhs: Rhs, file: str) -> str:
        """Files share no helpers, since graders sample from S1's files without S2's."""
        if (rhs, file) not in self._helpers:
            wanted = f"X{len(self._helpers) + 1}" if rhs[1:] else f"W_{name_for_word(rhs[0])}"
            name = self._helpers[rhs, file] = fresh_name(wanted, self._taken)
            self._taken.add(name)
            self.rules[name], self._files[name] = {rhs: Option(1.0, file)}, file
        return self._helpers[rhs, file]

    def _two_symbols(self, rhs: Rhs, file: str) -> Rhs:
        if len(rhs) < 2:
            return rhs
        *others, last = (s if s in self.rules else self._helper((s,), file) for s in rhs)
        while len(others) > 1:
            last = self._helper((others.pop(), last), file)
        return others[0], last

    def _replace_dead_symbols(self) -> None:
        """Graders renormalise, so the probability that a dead symbol swallows needs a sink."""
        for lhs, options in self.rules.items():
            if not options:
                options[lhs, lhs] = Option(1.0, self._files[lhs])
        finishes = termination_of(self.grammar()).finishes
        for lhs in self.rules:
            if not finishes[lhs]:
                self.rules[lhs] = {(lhs, lhs): Option(1.0, self._files[lhs])}

    def _remove_empty_rules(self) -> None:
        """Each symbol comes to mean "this symbol, given that it is not empty"."""
        empty = empty_probabilities(self.grammar())

        def shortened(rhs: Rhs, file: str) -> Rhs:
            optional = sum(empty.get(symbol, 0) > 0 for symbol in rhs)
            return self._two_symbols(rhs, file) if optional > _MOST_OPTIONAL_CHILDREN else rhs

        for lhs in list(self.rules):
            self._rewrite(lhs, shortened)
        empty = empty_probabilities(self.grammar())
        for lhs, options in list(self.rules.items()):
            checkpoint()
            self.rules[lhs] = {}
            for rhs, option in options.items():
                choices = [
                    [
                        way
                        for way in (((s,), 1 - empty.get(s, 0)), ((), empty.get(s, 0)))
                        if way[1] > 0
                    ]
                    for s in rhs
                ]
                for ways in product(*choices):
                    if kept := tuple(symbol for part, _ in ways for symbol in part):
                        probability = option.probability * math.prod(chance for _, chance in ways)
                        self._add(self.rules[lhs], kept, probability, option.file)
            self._rescale(lhs)
        # A symbol that is always empty is now in no rule.
        self.rules = {lhs: options for lhs, options in self.rules.items() if options}

    def _rescale(self, lhs: str) -> None:
        total = math.fsum(option.probability for option in self.rules[lhs].values())
        for option in self.rules[lhs].values():
            option.probability /= total

    def _remove_unary_rules(self, inlined: set[str]) -> None:
        """By elimination: those on a cycle, and all of the symbols in `inlined`."""
        below = {
            lhs: [rhs[0] for rhs in options if len(rhs) == 1 and rhs[0] in self.rules]
            for lhs, options in self.rules.items()
        }
        size = sum(map(len, self.rules.values()))
        for members in components(below):
            checkpoint()
            size -= sum(len(self.rules[member]) for member in members)
            for pivot in members:
                if self.rules[pivot].pop((pivot,), None):
                    self._rescale(pivot)
                for member in members:
                    self._inline(member, pivot)
            for member in members:
                for rhs in list(self.rules[member]) if member in inlined else ():
                    if len(rhs) == 1 and rhs[0] in self.rules:
                        self._inline(member, rhs[0])
            size += sum(len(self.rules[member]) for member in members)
            if size > MAX_RULES:
                raise InputError(
                    f"This form would pass the limit of {MAX_RULES:,} rules. Use plain."
                )

    def _inline(self, lhs: str, child: str) -> None:
        if unary := self.rules[lhs].pop((child,), None):
            for rhs, option in self.rules[child].items():
                self._add(self.rules[lhs], rhs, unary.probability * option.probability, unary.file)


def empty_probabilities(grammar: Grammar) -> dict[str, float]:
    pcfg = Pcfg(grammar)
    empty = least_solution(pcfg.binary, np.zeros(pcfg.symbol_count + 1, np.bool_))
    return dict(zip(pcfg.nonterminal_ids, empty.tolist(), strict=False))
