"""A missed sentence as something to work on: how far the team is with each construction in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, zip_longest
from typing import NamedTuple, TypeVar

from rapidfuzz import process

from workbench.analysis.parses import PhraseChart
from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.blame import clues_in
from workbench.coach.faults import Fault, fault_finder
from workbench.coach.referee import restricted
from workbench.coach.textbook import Construction
from workbench.coach.trial import Situation
from workbench.engine.sampler import SteeredSampler
from workbench.grammar.model import Grammar, Production, is_punctuation
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.progress import checkpoint

Thing = TypeVar("Thing")


class Target(NamedTuple):
    """The sentences that test one construction."""

    good: dict[Words, Tree]
    near_misses: list[Words]


class Progress(NamedTuple):
    """How S1 does on one target."""

    construction: Construction
    target: Target
    missed: list[Words]
    let_in: list[Words]
    fault: Fault | None
    """In the first of those let in, if it is clear."""

    @property
    def is_done(self) -> bool:
        return not (self.missed or self.let_in)

    def figures(self) -> str:
        good, bad = map(len, self.target)
        parsed = f"{good - len(self.missed)}/{good} good sentences parsed"
        return f"{parsed} · {bad - len(self.let_in)}/{bad} near misses kept out" if bad else parsed

    def left(self) -> list[str]:
        """What is still wrong, by example."""
        reason = f"{self.fault.explanation}." if self.fault else "That is not English."
        return [
            *(f'S1 lets in "{" ".join(words)}" {reason}' for words in self.let_in[:1]),
            *(f'S1 still misses "{" ".join(words)}"' for words in self.missed[:1]),
        ]


def _in_turn(groups: Iterable[Sequence[Thing]]) -> list[Thing]:
    """The first of each, then the second of each, and so on."""
    return [each for row in zip_longest(*groups) for each in row if each is not None]


@dataclass(frozen=True, eq=False)
class Goal:
    """Its targets come from S1 as it was at the start, so that they hold still."""

    start: Situation
    words: Words
    _targets: dict[Construction, Target] = field(default_factory=dict)

    @cached_property
    def tree(self) -> Tree | None:
        """The textbook's."""
        return self.start.constructions.tree(self.words)

    @cached_property
    def constructions(self) -> list[Construction]:
        return self.start.constructions.needs([self.words])[0].constructions

    @cached_property
    def to_tag(self) -> list[Words]:
        """The words of a class that had no tag. Rules can name the others directly."""
        tagged = [node.words() for node in self.tree.nodes() if node.is_tag] if self.tree else None
        entries = tagged or [(word,) for word in self.words if not is_punctuation(word)]
        return _untagged(self.start, dict.fromkeys(entries))

    def untagged(self, now: Situation) -> list[Words]:
        return _untagged(now, self.to_tag)

    def progress(self, now: Situation) -> list[Progress]:
        found = []
        for each in self.constructions:
            if each not in self._targets:
                good = self._good(each)
                self._targets[each] = Target(good, self._near_misses(each, good.values()))
            good, bad = target = self._targets[each]
            missed, let_in = compress(good, ~now.parsed([*good])), [*compress(bad, now.parsed(bad))]
            fault = _clear_fault(now, let_in[0]) if let_in else None
            found.append(Progress(each, target, [*missed], let_in, fault))
        return found

    @cached_property
    def _usable(self) -> frozenset[str]:
        """S1's words, the sentence's, and those that are tagged along with them."""
        vocabulary = Vocabulary(self.start.team)
        groups = vocabulary.groups_to_tag(self.words).values()
        return frozenset(chain(vocabulary.producible, self.words, *chain(*groups)))

    @cached_property
    def _writer(self) -> Grammar:
        return restricted(self.start.constructions.leaning.pcfg.grammar, self._usable)

    def _nodes(self, tree: Tree, construction: Construction) -> list[Tree]:
        book = self.start.constructions.book
        lines = book.lines_in(tree).items() if book else ()
        return [
            n for n, line in lines if line.is_construction and line.construction is construction
        ]

    def _good(self, construction: Construction) -> dict[Words, Tree]:
        """With the sentence's lines for the construction, and the fewest other rules S1 lacks."""
        finder, referee = self.start.constructions, self.start.referee
        assert finder.book and referee and self.tree
        lines = [finder.book.line_of[n.production] for n in self._nodes(self.tree, construction)]
        if not lines:  # It is a rule for leaving something out.
            return {self.words: self.tree}
        own = [rule.production for line in lines for rule in line.rules]
        steering, known = SteeredSampler(self._writer, own), finder.rules_seen.union(own)
        drawn = steering.draw(range(policy.SAMPLES * steering.is_possible), policy.SHORT_SAMPLE)
        short = sorted(dict.fromkeys(filter(None, drawn.sentences)), key=len)[: policy.NEW_SAMPLES]
        parses = finder.leaning.best_parses([*compress(short, referee.judge(short))])
        novelty = {
            tree: sum(not (node.is_tag or node.production in known) for node in tree.nodes())
            for tree in filter(None, map(parses.tree, range(len(parses))))
            if self._nodes(tree, construction) and self._needs_nothing_else(tree)
        }
        least = min(novelty.values(), default=0)
        chosen = [tree for tree, rules in novelty.items() if rules == least] or [self.tree]
        return {tree.words(): tree for tree in chosen[: policy.GOAL_SENTENCES]}

    def _needs_nothing_else(self, tree: Tree) -> bool:
        finder = self.start.constructions
        lines = finder.book.lines_in(tree).values() if finder.book else ()
        used = {line.construction for line in lines if line.is_construction}
        return not any(map(finder.lacks, used.difference(self.constructions)))

    def _near_misses(self, construction: Construction, good: Iterable[Tree]) -> list[Words]:
        """One slip away from a good sentence, with one clear fault. Each kind gets its turn."""
        referee = self.start.referee
        assert referee
        checkpoint()
        slips = [*dict.fromkeys(_in_turn([*self._slips(tree, construction)] for tree in good))]
        bad = [words for words, ok in zip(slips, referee.judge(slips), strict=True) if ok is False]
        kinds = defaultdict[str | None, list[Words]](list)
        for words, faults in zip(bad, fault_finder(referee).faults(bad), strict=True):
            if faults and faults[0].is_clear:
                kinds[faults[0].kind].append(words)
        return _in_turn(kinds.values())[: policy.NEAR_MISSES]

    def _slips(self, tree: Tree, construction: Construction) -> Iterator[Words]:
        """The phrase with a part left out, a word in another form or an object more; or moved."""
        words, spans = tree.words(), tree.spans()
        node = next(iter(self._nodes(tree, construction)), tree)
        for part in filter(lambda part: part is not node, node.nodes()):
            begin, end = spans[part]
            others: list[Words] = [*self._other_forms(part)] if part.is_tag else []
            others += [()] if part in node.children else []
            yield from (words[:begin] + other + words[end:] for other in others)
        end = spans[node][1] - is_punctuation(node.words()[-1])
        yield words[:end] + self._name + words[end:]
        apart = (s for n, s in spans.items() if s[0] >= spans[node][1] or s[1] <= spans[node][0])
        yield from (words[:a] + node.words() + words[b:] for a, b in apart)

    @cached_property
    def _classes(self) -> dict[str, list[Words]]:
        """The textbook's tags, with the words that may be used."""
        book = self.start.constructions.book
        rules = {tag: book.grammar.by_lhs[tag] for tag in sorted(book.grammar.tags)} if book else {}
        return {
            t: [r.rhs for r in own if self._usable.issuperset(r.rhs)] for t, own in rules.items()
        }

    @cached_property
    def _name(self) -> Words:
        """A noun phrase of one word, to stand where none should."""
        names = (words for words in chain(*self._classes.values()) if "".join(words).istitle())
        return next(names, ())

    def _other_forms(self, word: Tree) -> Iterator[Words]:
        """The nearest word of each related class: other values, or one with words in common."""
        own = set(self._classes.get(word.label, ()))
        for tag, members in self._classes.items():
            others = {" ".join(each): each for each in members if each not in own}
            is_related = base_name(tag) == base_name(word.label) or not own.isdisjoint(members)
            if is_related and (found := process.extractOne(" ".join(word.words()), [*others])):
                yield others[found[0]]


def is_a_try(now: Situation, sentences: Iterable[Words], rules: Iterable[Production]) -> bool:
    """Whether most parts of one of these rules are words or phrases of one of the sentences."""
    sides = [[*map(base_name, rhs)] for lhs, rhs in rules if lhs not in now.team.s1.tags]
    for words in sentences if sides else ():
        chart = PhraseChart(now.team, words)
        built = (symbol for span in chart.spans() for symbol in chart.symbols(*span))
        names = set(map(base_name, chain(words, built)))
        if any(2 * sum(map(names.__contains__, rhs)) > len(rhs) for rhs in sides):
            return True
    return False


def _clear_fault(situation: Situation, words: Words) -> Fault | None:
    """The referee's reading has to fit the way in which S1 builds the sentence."""
    tree = situation.parser.best_parses([words]).tree(0)
    assert tree and situation.referee
    finder = fault_finder(situation.referee)
    faults = (clue.fault for clue in clues_in(tree, finder.faults([words])[0], finder))
    return next((fault for fault in faults if fault and fault.is_clear), None)


def _untagged(situation: Situation, entries: Iterable[Words]) -> list[Words]:
    vocabulary = Vocabulary(situation.team)
    lacking = (each for each in entries if not vocabulary.producible.issuperset(each))
    return [each for each in lacking if not vocabulary.real_tags(each)]
