"""Chooses the hints to offer for a sentence that S1 misses."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from workbench.coach import policy
from workbench.coach.advice import Advice, best_first
from workbench.coach.hints.single_rules import single_rules, tagging
from workbench.coach.hints.textbook_rules import TextbookHints
from workbench.coach.trial import Situation
from workbench.grammar.model import is_punctuation
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree, crosses


def find_hints(situation: Situation, words: Words, most: int = policy.MOST_ADVICE) -> list[Advice]:
    """Best first. None says mostly bad sentences, unless S1 does already."""
    if situation.parser.score(words).parses:
        return []
    finder, referee = situation.constructions, situation.referee
    tree = finder.tree(words)
    book = TextbookHints(situation, finder.book, tree) if finder.book and tree else None
    if book and book.is_followed and (steps := book.hints(most)):
        return steps
    tried = list(single_rules(situation, words))
    rules = best_first(r for r in tried if r.trial.is_sound()) if referee else []
    if book and tree:
        # One rule can be the construction itself, in the team's symbols. Any other comes after it.
        real = [rule for rule in rules if _is_construction(rule, tree)]
        others = [
            rule for rule in rules if rule not in real and (_is_general(rule) or _fits(rule, tree))
        ]
        steps, lacking = [] if real else book.hints(1), finder.needs([words])[0].constructions
        rules = [*real, *steps, *others] if lacking else [*real, *others, *steps]
    if not rules and not (referee and referee.judge([words]) == [True]):
        rules = [*chain(tagging(situation, words), map(Advice.as_guess, tried))]
    return list(islice(_different(rules), most))


def _is_general(rule: Advice) -> bool:
    """Whether it serves other sentences than the one in hand."""
    trial, before = rule.trial, rule.trial.before
    return len(trial.gained([*before.examples[1], *before.dev_missed])) >= policy.FEWEST_GAINED


def _is_construction(rule: Advice, theirs: Tree) -> bool:
    """It brings the team's idle rules into use, or builds the textbook's phrase in general."""
    revives = len(rule.trial.team.s1.reachable()) > len(rule.trial.before.team.s1.reachable())
    return rule.trial.is_sound(1) and (revives or (_fits(rule, theirs) and _is_general(rule)))


def _fits(rule: Advice, theirs: Tree) -> bool:
    """Whether it adds no word to a class, and cuts through none of the textbook's phrases."""
    trial, words = rule.trial, theirs.words()
    own = trial.after.parser.best_parses([words]).tree(0)
    spans, last = own.spans() if own else {}, len(words) - is_punctuation(words[-1])
    nodes = [node for node in spans if node.production in trial.new_rules]
    made, phrases = ((spans[n][0], min(spans[n][1], last)) for n in nodes), theirs.spans().values()
    return not any(n.is_tag for n in nodes) and not any(crosses(span, phrases) for span in made)


def _different(hints: Iterable[Advice]) -> Iterator[Advice]:
    """Of those that add the same sentences, only the first."""
    kept: list[Advice] = []
    for hint in hints:
        said = hint.trial.new_sentences.shortest(hint.trial.new_sentences.counted)[: policy.PHRASES]
        if not any(len(other.trial.gained(said)) > policy.GOOD * len(said) for other in kept):
            kept.append(hint)
            yield hint
