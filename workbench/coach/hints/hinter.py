"""Explains what a sentence needs, and chooses the hints to offer for it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from workbench.coach.advice import Advice
from workbench.coach.hints.single_rules import SingleRuleHints
from workbench.coach.hints.textbook_rules import TextbookHints
from workbench.coach.referee import referee_of
from workbench.coach.textbook import Construction, textbook_of
from workbench.coach.trial import Situation
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.wording import spaced
from workbench.team.settings import SETTINGS_FILE

MOST_HINTS = 3
NO_GOOD_RULE = (
    "No good rule found. Write one that joins two neighbouring phrases, or try a shorter version "
    "of the sentence first."
)
NOT_ENGLISH = "The referee rejects this sentence, so it may not be English."
_RULES_TRIED, _GUESSES_TRIED = 7, 15
_MOSTLY_GOOD, _GOOD = 0.5, 0.8
_LIKENESS, _PRECISION, _MARGIN = 0.03, 1.5, 2.0
"""Against the logarithm of the number of the referee's examples that a hint gains."""
_GENERAL = 8


class Phrase(NamedTuple):
    """A phrase of the sentence, as the referee sees it."""

    depth: int
    label: str
    words: Words
    is_built: bool
    """Whether S1 has any symbol for it."""

    def __str__(self) -> str:
        return (
            f"{'✓' if self.is_built else '✗'} {'  ' * self.depth}{self.label}: "
            f"{' '.join(self.words)}"
        )


class Hinter:
    """For one sentence that S1 misses."""

    def __init__(self, situation: Situation, words: Words) -> None:
        if situation.team.is_large:  # Only the first few rules can be tried, so none is judged.
            situation = replace(situation, refereed=False)
        self._situation, self.words, referee = situation, words, situation.referee
        self._book = textbook_of(referee) if referee else None
        self._tree = self._book.bracket(words) if self._book else None

    @cached_property
    def doubted(self) -> bool:
        """Whether the referee rejects the sentence, and the team has not said that it is good."""
        situation = self._situation
        vouched = situation.marks.get(" ".join(self.words)) or self.words in situation.dev
        referee = None if vouched else referee_of(situation.team)
        return bool(referee and referee.judge([self.words]) == [False])

    @property
    def doubt(self) -> str:
        """What to say of a sentence that is doubted."""
        is_english = self._situation.team.layout.referee in (None, "english")
        return NOT_ENGLISH if is_english else NOT_ENGLISH.replace("English", "grammatical")

    @cached_property
    def obstacle(self) -> str:
        """Why there can be no hint, or nothing."""
        team = self._situation.team
        if strangers := [
            w for w in self.words if team.allowed_words and w not in team.allowed_words
        ]:
            return f"No rule can help, because these are not allowed words: {spaced(strangers)}"
        if self._situation.marks.get(" ".join(self.words)) is False:
            return "You gave this sentence a thumbs-down, so S1 is right to miss it."
        if team.layout.help != "suggest":
            return (
                f"Your course leaves the rules to you ({SETTINGS_FILE}: help = "
                f'"{team.layout.help}").'
            )
        return ""

    @cached_property
    def _from_textbook(self) -> TextbookHints | None:
        return (
            TextbookHints(self._situation, self._book, self._tree)
            if self._book and self._tree
            else None
        )

    def constructions(self) -> list[Construction]:
        return self._from_textbook.constructions() if self._from_textbook else []

    def phrases(self) -> list[Phrase]:
        """Outermost first. Symbols over the same words are one phrase, and one word is none."""
        referee, team = self._situation.referee, self._situation.team
        tree = self._tree or (referee.parser.best_parses([self.words]).tree(0) if referee else None)
        if not tree or not referee:
            return []
        tags = (self._book.grammar if self._book and self._tree else referee.grammar).tags
        parser, found = self._situation.parser, list[tuple[int, str, Words]]()
        pending: list[tuple[Tree, int]] = [(tree, -1)]
        while pending:
            node, depth = pending.pop()
            is_phrase = node.label not in tags and len(node.words()) > 1
            is_new = is_phrase and node.words() not in (self.words, found[-1][2] if found else ())
            found += [(depth + 1, base_name(node.label), node.words())] if is_new else []
            pending += [(c, depth + is_new) for c in reversed(node.children) if isinstance(c, Tree)]
        live = team.s1.reachable()
        usable = [symbol in live for symbol in parser.pcfg.nonterminal_ids]
        built = parser.labels([words for _, _, words in found])[:, usable].sum(axis=1).tolist()
        return [Phrase(*each, symbols > 0) for each, symbols in zip(found, built, strict=True)]

    def hints(self, most: int = MOST_HINTS) -> list[Advice]:
        """Best first. None says mostly bad sentences, unless S1 does already."""
        if self.obstacle or self._situation.parser.score(self.words).parses:
            return []
        book = self._from_textbook
        if book and book.follows_the_book and (found := self._textbook_steps(book, most)):
            return found
        single = SingleRuleHints(self._situation, self.words)
        if not self._situation.referee:
            return self._guesses(single, most)
        completing = islice(single.completing(), _RULES_TRIED)
        tried = ((single.tried(production), likeness) for production, likeness in completing)
        ranked = [
            (self._merit(advice) + _LIKENESS * likeness, advice)
            for advice, likeness in tried
            if advice and not self._is_junk(advice, likeness)
        ]
        rules = [advice for _, advice in sorted(ranked, key=lambda pair: -pair[0])]
        if book and not (rules and _is_good(rules[0], _GOOD) and self._gain(rules[0]) >= _GENERAL):
            steps = self._textbook_steps(book, 1)
            first = bool(steps) and (not rules or self._prefers(steps[0], rules[0]))
            rules = [*steps, *rules] if first else [*rules[:1], *steps, *rules[1:]]
        if not rules and self._situation.referee.judge([self.words]) != [True]:
            return self._guesses(single, most)
        return list(islice(_different(rules), most))

    def _textbook_steps(self, book: TextbookHints, most: int) -> list[Advice]:
        passable: list[Advice] = []
        for translator in book.translators():
            steps = list(islice(book.hints(translator), most))
            # Where the team's symbols are the textbook's, a second set would only confuse.
            if steps and _is_good(steps[0], _MOSTLY_GOOD if book.follows_the_book else _GOOD):
                edits = [step.changes for step in steps]
                distinct = (s for at, s in enumerate(steps) if s.changes not in edits[:at])
                return [step for step in distinct if _is_good(step, _MOSTLY_GOOD)]
            passable += [step for step in steps[:1] if _is_good(step, _MOSTLY_GOOD)]
            if passable and not book.follows_the_book:
                break
        # One step alone may look bad only because the team's own rules carry it.
        whole = filter(None, map(book.all_at_once, () if passable else book.translators()))
        return passable[:1] or list(islice((x for x in whole if _is_good(x, _MOSTLY_GOOD)), 1))

    def _guesses(self, single: SingleRuleHints, most: int) -> list[Advice]:
        tagging, most_tried = (
            single.tagging(),
            max(most, self._situation.affordable(_GUESSES_TRIED)),
        )
        for rules in (single.completing(), () if tagging else single.first_steps()):
            tried = (single.tried(each.production) for each in islice(rules, most_tried))
            guesses = (each.as_guess() for each in _different(filter(None, tried)))
            if found := list(islice(chain([tagging] if tagging else [], guesses), most)):
                return found
        return []

    def _is_junk(self, rule: Advice, likeness: float) -> bool:
        """In a grammar of mostly bad samples, the best rule says mostly bad sentences too.

        There it must at least look like the team's own, or serve sentences unlike this one.
        """
        if rule.trial.adds_faults:
            return True
        if (rule.trial.new_sentences.share or 0) >= _MOSTLY_GOOD or likeness > 0:
            return False
        return len(rule.trial.gained(self._situation.unrelated_misses)) < 2

    def _gain(self, advice: Advice) -> int:
        return len(advice.trial.gained(self._situation.examples[1]))

    def _prefers(self, step: Advice, rule: Advice) -> bool:
        """One rule in the team's own symbols wins, unless it serves next to no other sentence."""
        long = any(len(rhs) > 3 for _, rhs in rule.trial.new_rules)
        if self._gain(rule) < 2 and (long or not _is_good(rule, _MOSTLY_GOOD)):
            return True
        return step.completes and self._merit(step) > self._merit(rule) + _MARGIN

    def _merit(self, advice: Advice) -> float:
        share = advice.trial.new_sentences.share
        return _PRECISION * (0.5 if share is None else share) + math.log1p(self._gain(advice))


def _is_good(advice: Advice, share: float) -> bool:
    found = advice.trial.new_sentences.share
    return found is None or found >= share


def _different(hints: Iterable[Advice]) -> Iterator[Advice]:
    """Of those that add the same sentences, only the first."""
    kept: list[Advice] = []
    for hint in hints:
        said = hint.trial.new_sentences.shortest(hint.trial.new_sentences.counted)[:20]
        if not any(len(other.trial.gained(said)) > 0.8 * len(said) for other in kept):
            kept.append(hint)
            yield hint
