"""Chooses the hints to offer for a sentence that S1 misses."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from workbench.coach import policy
from workbench.coach.advice import Advice, best_first
from workbench.coach.hints.single_rules import SingleRuleHints
from workbench.coach.hints.textbook_rules import TextbookHints
from workbench.coach.trial import Situation
from workbench.grammar.model import is_punctuation
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree


def find_hints(situation: Situation, words: Words, most: int = policy.MOST_ADVICE) -> list[Advice]:
    """Best first. None says mostly bad sentences, unless S1 does already."""
    if situation.parser.score(words).parses:
        return []
    finder, referee = situation.constructions, situation.referee
    tree = finder.tree(words)
    book = TextbookHints(situation, finder.book, tree) if finder.book and tree else None
    if book and book.is_followed and (steps := book.hints(most)):
        return steps
    single = SingleRuleHints(situation, words)
    rules = best_first(filter(None, single.checked())) if referee else []
    if book and tree:
        # One rule can be the construction itself, in the team's symbols. Any other comes after it.
        rules.sort(key=lambda rule: not (rule.likeness > 0 or _fits(rule, tree)))
        if not (
            rules and (rules[0].likeness > 0 or _fits(rules[0], tree)) and _is_general(rules[0])
        ):
            rules[:0] = book.hints(1)
    if rules or (referee and referee.judge([words]) == [True]):
        return list(islice(_different(rules), most))
    tagging = single.tagging()
    for found in (single.completing(), () if tagging else single.first_steps()):
        guesses = (each.as_guess() for each in _different(single.tried(found)))
        if hints := list(islice(chain([tagging] if tagging else [], guesses), most)):
            return hints
    return []


def _fits(rule: Advice, theirs: Tree) -> bool:
    """Whether it joins phrases, and cuts through none of the textbook's."""
    words, new = theirs.words(), rule.trial.new_rules
    if not (own := rule.trial.after.parser.best_parses([words]).tree(0)):
        return False
    spans, last = own.spans(), len(words) - is_punctuation(words[-1])
    nodes = [node for node in spans if node.production in new]
    made = [(spans[node][0], min(spans[node][1], last)) for node in nodes]
    crosses = (a < c < b < d or c < a < d < b for a, b in made for c, d in theirs.spans().values())
    return not any(node.is_tag for node in nodes) and not any(crosses)


def _is_general(rule: Advice) -> bool:
    """Whether it serves other sentences too, and says as good ones as S1 does."""
    trial, before = rule.trial, rule.trial.before
    is_sound = (trial.new_sentences.share or 0) >= (before.samples.share or 0) - (1 - policy.GOOD)
    return is_sound and len(trial.gained(before.examples[1])) >= policy.FEWEST_GAINED


def _different(hints: Iterable[Advice]) -> Iterator[Advice]:
    """Of those that add the same sentences, only the first."""
    kept: list[Advice] = []
    for hint in hints:
        said = hint.trial.new_sentences.shortest(hint.trial.new_sentences.counted)[: policy.PHRASES]
        if not any(len(other.trial.gained(said)) > policy.GOOD * len(said) for other in kept):
            kept.append(hint)
            yield hint
