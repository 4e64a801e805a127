"""Which rule of the referee's language a sentence breaks: the mal-rule in its best parse."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from string import Template
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.edition import same_word
from workbench.coach.mal_rules import WORD_ORDER, MalRule, MalRules
from workbench.coach.referee import Referee
from workbench.coach.textbook import sentence_symbol
from workbench.engine.parser import Parser
from workbench.grammar.model import Rule
from workbench.grammar.parameters import base_name, split_symbol, with_values
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span, Tree, child_spans
from workbench.support.limits import MAX_CORRECTED_WORDS
from workbench.support.wording import shortened
from workbench.team.shipped import small_words

_ANY_PHRASE = " phrase"  # No symbol has a space in it.


class Fault(NamedTuple):
    """Where a sentence goes wrong, and how."""

    begin: int
    end: int
    explanation: str
    correction: Words = ()
    rule: MalRule | None = None
    other: Span | None = None
    """The words that those at fault do not go with, or the broken phrase that they are in."""
    phrases: frozenset[Span] = frozenset()
    """All those of the reading that it was found in."""
    is_clear: bool = True
    """Whether it is the only fault of the likeliest reading."""

    @property
    def kind(self) -> str | None:
        return self.rule.kind if self.rule else None

    @property
    def parts(self) -> list[Span]:
        return [(self.begin, self.end), *filter(None, [self.other])]

    def touches(self, other: "Fault") -> bool:
        return any(begin <= other.end and other.begin <= end for begin, end in self.parts)

    def moved(self, by: int) -> "Fault":
        """From a phrase to the sentence that it is in."""
        other = (self.other[0] + by, self.other[1] + by) if self.other else None
        return Fault(self.begin + by, self.end + by, self.explanation, (), self.rule, other)


def stranger_in(words: Words, allowed: frozenset[str] | None) -> Fault | None:
    strangers = (at for at, word in enumerate(words) if allowed and word not in allowed)
    rule = MalRule("unknown-word", "", 0, 0, "", "")
    faults = (Fault(n, n + 1, f'"{words[n]}" is not an allowed word', (), rule) for n in strangers)
    return next(faults, None)


class FaultFinder:
    """For one referee."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._mal_rules = referee, MalRules(referee).of
        self._parsers: dict[tuple[str | None, bool], Parser] = {}
        self._known: dict[tuple[Words, str | None, bool], list[Fault]] = {}

    def _parser(self, kind: str | None, of_phrases: bool) -> Parser:
        if (kind, of_phrases) not in self._parsers:
            grammar = self._referee.grammar
            total = {lhs: sum(r.weight for r in rules) for lhs, rules in grammar.by_lhs.items()}
            rules = [
                Rule(*rule, total[rule[0]] * each.chance * policy.COST_OF_A_FAULT)
                for rule, each in self._mal_rules.items()
                if kind in (None, each.kind) and (each.is_local or not of_phrases)
            ]
            if of_phrases:
                roots = grammar.start, sentence_symbol(grammar)
                usage = self._referee.frequency.items()
                rules += [Rule(_ANY_PHRASE, (s,), uses) for (s, _), uses in usage if s not in roots]
            start = _ANY_PHRASE if of_phrases else grammar.start
            relaxed = replace(grammar, rules=(*grammar.rules, *rules), start=start)
            self._parsers[kind, of_phrases] = Parser(relaxed)
        return self._parsers[kind, of_phrases]

    def faults(
        self, sentences: Sequence[Words], kind: str | None = None, *, of_phrases: bool = False
    ) -> list[list[Fault]]:
        """In each one's likeliest reading, or its likeliest with faults of one kind alone."""
        if len(known := self._known) > policy.MOST_REMEMBERED:
            known = self._known = {}
        fresh = (w for w in dict.fromkeys(sentences) if (w, kind, of_phrases) not in known)
        new = [words for words in fresh if 0 < len(words) <= MAX_CORRECTED_WORDS]
        trees = self._parser(kind, of_phrases).best_parses(new)
        for at, words in enumerate(new):
            tree = trees.tree(at)
            known[words, kind, of_phrases] = self._read(tree) if tree else []
        return [known.get((words, kind, of_phrases), []) for words in sentences]

    def unsound(self, tree: Tree) -> list[Tree]:
        """The smallest phrases of a tree that are no phrase of any kind."""
        nodes = [n for n, (a, b) in tree.spans().items() if 1 < b - a <= policy.SHORT_PHRASE]
        sound = self._referee.parser.labels([node.words() for node in nodes]).sum(axis=1).tolist()
        found = [node for node, symbols in zip(nodes, sound, strict=True) if not symbols]
        return [node for node in found if len(set(found).intersection(node.nodes())) == 1]

    def faults_within(self, tree: Tree) -> list[Fault]:
        """Those of a tree's smallest broken phrases, which hold whatever else is wrong with it."""
        words, found = tree.words(), list[Fault]()
        spans = [(a, b) for a, b in dict.fromkeys(tree.spans().values()) if 1 < b - a < len(words)]
        spans = [(a, b) for a, b in spans if b - a <= policy.SHORT_PHRASE]
        readings = self.faults([words[a:b] for a, b in spans], of_phrases=True)
        for (shift, end), faults in zip(spans, readings, strict=True):  # Lowest first.
            if len(faults) == 1 and not any(shift <= each.begin < end for each in found):
                found.append(faults[0].moved(shift))
        return found

    def _read(self, tree: Tree) -> list[Fault]:
        broken = [node for node in tree.nodes() if node.production in self._mal_rules]
        if len(broken) > policy.MOST_FAULTS:  # Such a sentence can be read in too many ways.
            return []
        spans = tree.spans()
        faults = [self._fault(tree.words(), spans, node) for node in broken]
        phrases, is_clear = frozenset(spans.values()), len(broken) == 1
        found = [each._replace(phrases=phrases, is_clear=is_clear) for each in faults if each]
        return found if all(faults) else []

    def _fault(self, words: Words, spans: dict[Tree, Span], node: Tree) -> Fault | None:
        """None where the reading lacks something that the wording would speak of."""
        rule = self._mal_rules[node.production]
        if _has(node, rule.wanted) and self._is_sound(node):  # "No king" is, as a singular.
            return None
        if any(each.production in self._referee.far_fetched for each in node.nodes()):
            return None
        child, whole = node.children[rule.child], child_spans(node, spans)[rule.child]
        head = _head(child, rule.found) if isinstance(child, Tree) else None
        begin, end = spans[head] if head else whole
        other, around = (whole[1], spans[node][1]), spans[node]
        if agreeing := [c for c in node.children if isinstance(c, Tree) and _has(c, rule.wanted)]:
            other = around = spans[_head(agreeing[0], rule.wanted)]
        elif rule.wanted or "$before" in rule.says or rule.child:
            # A rule such as Object → NP[obj] asks for a value on behalf of the phrase above it.
            own = spans[node] if not rule.wanted and not rule.child else whole
            above = (s for s in spans.values() if s != own and s[0] <= own[0] and own[1] <= s[1])
            first, last = next(above, own)
            other = around = (first, own[0]) if first < own[0] else (own[1], last)
        parts = {
            "phrase": words[begin:end],
            "word": words[begin:end] if not head or head.is_tag else (),
            "other": words[slice(*other)],
            "before": words[other[0] : begin],
        }
        texts = {name: shortened(" ".join(own), 40) for name, own in parts.items() if own}
        wording = Template(rule.says)
        if begin == end or not texts.keys() >= set(wording.get_identifiers()):
            return None
        partner = around if around[0] < around[1] and around != (begin, end) else None
        fault = Fault(begin, end, wording.safe_substitute(texts), (), rule, partner)
        return fault._replace(correction=self._corrected(words, fault, rule, head))

    def _is_sound(self, node: Tree) -> bool:
        parser = self._referee.parser
        symbols = compress(parser.pcfg.nonterminal_ids, parser.labels([node.words()])[0])
        return base_name(node.label) in map(base_name, symbols)

    def _corrected(self, words: Words, fault: Fault, rule: MalRule, head: Tree | None) -> Words:
        """The phrases turned round, or a word's other form. It has yet to be judged."""
        begin, end = fault[:2]
        if rule.kind == WORD_ORDER and (other := fault.other):
            return words[: other[0]] + words[begin:end] + words[slice(*other)] + words[end:]
        if not rule.wanted or not head or not head.is_tag:
            return ()
        name, values = split_symbol(head.label)
        right = with_values(name, [rule.wanted if v == rule.found else v for v in values])
        by_lhs = self._referee.grammar.by_lhs
        own, forms = ([r.rhs for r in by_lhs.get(tag, ())] for tag in (head.label, right))
        if self._referee.edition and words[begin] not in small_words():
            mended = same_word(words[begin], [form[0] for form in forms if len(form) == 1])
            return (*words[:begin], *mended, *words[end:]) if mended else ()
        # A short list is the forms of one word, in the same order for each value.
        if not 0 < len(forms) <= policy.LARGEST_PARADIGM or head.words() not in own:
            return ()
        return words[:begin] + forms[min(own.index(head.words()), len(forms) - 1)] + words[end:]


def _has(node: Tree, value: str) -> bool:
    return value in split_symbol(node.label)[1]


def _head(node: Tree, value: str) -> Tree:
    """The smallest phrase that a value comes up from."""
    carriers = [child for child in node.children if isinstance(child, Tree) and _has(child, value)]
    return _head(carriers[0], value) if len(carriers) == 1 else node


fault_finder = lru_cache(maxsize=2)(FaultFinder)
