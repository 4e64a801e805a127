"""What a sentence needs that S1 lacks. The app, `why`, practice and feedback all ask here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress, product
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.referee import referee_of, restricted
from workbench.coach.textbook import Construction, textbook_of
from workbench.edit.patch import Patch
from workbench.engine.parser import Parser, parser_of
from workbench.engine.sampler import SteeredSampler, evened_sampler
from workbench.grammar.model import Grammar, Production, Rule, is_punctuation
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.team.folder import Team


class Needs(NamedTuple):
    """It may need more than this: S1 can have a construction, and not for these very words."""

    words: list[str]
    """Those that no rule of S1 produces."""
    constructions: list[Construction]
    """Lowest first."""


class ConstructionFinder:
    """S1 lacks a construction only if no sentence with it is found that S1 parses."""

    def __init__(self, team: Team) -> None:
        self._team, self._referee = team, referee_of(team)
        self._words = team.s1.live_words
        self.book = textbook_of(self._referee) if self._referee else None
        self._lacks: dict[Construction, bool] = {}

    @cached_property
    def rules_seen(self) -> set[Production]:
        """The textbook's, in the dev sentences and in samples where light rules come up too."""
        team, book = self._team, self.book
        wanted = range(policy.affordable(team, policy.MANY_SAMPLES))
        drawn = evened_sampler(team.s1).draw(wanted, most_words=policy.SHORT_SAMPLE).sentences
        dev = [each.words for each in team.sentences if len(each.words) <= policy.LONGEST_WRITTEN]
        said = filter(None, [*drawn, *compress(dev, parser_of(team.s1).parses(dev))])
        ended = [words if is_punctuation(words[-1]) else (*words, ".") for words in said]
        if not book:
            return set()
        trees = book.parser.best_parses(ended)
        return {trees.pcfg.productions[number] for number in set(trees.production.tolist())}

    @cached_property
    def _seen(self) -> set[Construction]:
        lines = filter(None, map(self.book.line_of.get, self.rules_seen)) if self.book else ()
        return {line.construction for line in lines if line.is_construction}

    @cached_property
    def leaning(self) -> Parser:
        """The textbook's, with the constructions that S1 has not shown made unlikely."""
        book = self.book
        assert book
        lines = (x for x in book.lines if x.is_construction and x.construction not in self._seen)
        unseen = {
            rule: rule._replace(weight=rule.weight * policy.UNSEEN)
            for x in lines
            for rule in x.rules
        }
        return Parser(
            replace(book.grammar, rules=(*(unseen.get(r, r) for r in book.grammar.rules),))
        )

    @cached_property
    def _writers(self) -> list[Grammar]:
        """For sentences in S1's own words: plain ones, and any at all."""
        parsers = (self.leaning, self.book.parser) if self.book else ()
        return [restricted(parser.pcfg.grammar, self._words) for parser in parsers]

    def lacks(self, construction: Construction) -> bool:
        if self.book and construction not in self._seen and construction not in self._lacks:
            lines = (
                x for x in self.book.lines if x.construction is construction and x.is_construction
            )
            rules, probes = [rule.production for line in lines for rule in line.rules], []
            for steering in (SteeredSampler(each, rules) for each in self._writers):
                wanted = policy.affordable(self._team, policy.NEW_SAMPLES) * steering.is_possible
                probes += steering.draw(range(wanted), policy.SHORT_SAMPLE).sentences
            parsed = list(compress(probes, parser_of(self._team.s1).parses(probes)))
            shown = self.book.constructions_in(parsed, self.leaning)
            self._lacks[construction] = not any(construction in each for each in shown)
        return self._lacks.get(construction, False)

    def tree(self, words: Words) -> Tree | None:
        """The textbook's. Of several readings, it is the one that asks the least of S1."""
        return self.book.bracket(words, self.leaning) if self.book else None

    def needs(self, sentences: Sequence[Words]) -> list[Needs]:
        short = _within_limit(sentences)
        used = self.book.constructions_in(short, self.leaning) if self.book else [[] for _ in short]
        return [
            Needs(
                [w for w in dict.fromkeys(words) if w not in self._words],
                [*filter(self.lacks, own)],
            )
            for words, own in zip(sentences, used, strict=True)
        ]

    def untagged(self, sentences: Sequence[Words]) -> list[list[str]]:
        """For each, words that S1 has only where a rule spells them out, if tags make it parse."""
        team, s1 = self._team, self._team.s1
        classes = _word_classes(s1)
        loose = set(chain(*sentences)).difference(*classes.values())
        lent = self._fitting_tags(classes, loose) if loose & self._words else []
        if not any(word in self._words for _, (word,) in lent):
            return [[] for _ in sentences]
        rules = (Rule(*each, policy.LENT_TAG * s1.usual_weight(each[0])) for each in lent)
        short = _within_limit(sentences)
        trees = Parser(team.edited(Patch(team).add_rules(rules).changes()).s1).best_parses(short)
        nodes = (tree.spans() if tree else () for tree in map(trees.tree, range(len(short))))
        used = (dict.fromkeys(n.words()[0] for n in own if n.production in lent) for own in nodes)
        return [[word for word in own if word in self._words] for own in used]

    def _fitting_tags(self, own: Mapping[str, set[str]], words: set[str]) -> list[Production]:
        """A tag of S1's fits a word if the referee has the word in a class like it."""
        theirs, found = (
            _word_classes(self._referee.grammar) if self._referee else {},
            set[Production](),
        )
        families = {(name, len(values)) for name, values in map(split_symbol, own)}
        for name, members in theirs.items():
            if wanted := members & words:
                alike = [t for t in own if len(own[t] & members) >= policy.FITS_TAG * len(own[t])]
                # Pronoun[pl] may have no word left, and still be in rules as Pronoun[?n].
                family, values = split_symbol(name)
                tags = [name] if (family, len(values)) in families else alike
                found.update(product(tags, zip(wanted)))
        return sorted(found)


def _within_limit(sentences: Sequence[Words]) -> list[Words]:
    """One that is too long to explain is left empty, so that the others keep their places."""
    return [words if len(words) <= MAX_EXPLAINED_WORDS else () for words in sentences]


def _word_classes(grammar: Grammar) -> dict[str, set[str]]:
    """The symbols in use whose rules are mostly single words, with those words."""
    rules = {lhs: grammar.by_lhs.get(lhs, ()) for lhs in grammar.reachable()}
    singles = {lhs: {r.rhs[0] for r in own if len(r.rhs) == 1} for lhs, own in rules.items()}
    words = {lhs: {s for s in own if s in grammar.words} for lhs, own in singles.items()}
    return {lhs: own for lhs, own in words.items() if 2 * len(own) >= len(rules[lhs]) > 0}
