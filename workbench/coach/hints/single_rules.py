"""Hints of one rule, found from S1's own chart. They serve where the team has its own ways."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from workbench.analysis.diagnosis import first_dead_word
from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.advice import Advice
from workbench.coach.hints.candidates import RuleFinder
from workbench.coach.trial import Situation, Trial, first_fit
from workbench.edit.patch import Patch
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule, is_punctuation, show_production
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.progress import checkpoint
from workbench.support.wording import listed

_CHECKED = "One rule in your own symbols. The referee accepts most of what it adds."
_TAGS = "A guess from the headings in your vocabulary. A rule can use these words by their tags."
_NO_WORSE = (
    "One rule in your own symbols. Its sentences are no worse than S1's others, but most of those "
    "are bad too: fix some bad samples soon."
)


class Found(NamedTuple):
    """A rule that the search proposes."""

    production: Production
    likeness: float
    """To the rules that the team has written."""


class SingleRuleHints:
    """For one sentence."""

    def __init__(self, situation: Situation, words: Words) -> None:
        self._situation, self._words, self._s1 = situation, words, situation.team.s1
        self.finder = RuleFinder(situation.team)

    def _with(self, production: Production) -> Parser | None:
        checkpoint("Trying rules")
        rule = Rule(*production, self._s1.usual_weight(production[0]))
        with suppress(InputError):  # The rule may close a loop that never ends.
            return Parser(replace(self._s1, rules=(*self._s1.rules, rule)))
        return None

    def completing(self) -> Iterator[Found]:
        """Best first, less any that is an earlier one with words in the place of tags."""
        chosen: list[Production] = []
        ranked = self.finder.ranked(self._words) if self.finder.can_search(self._words) else []
        for production, likeness, certain in ranked[: policy.RULES_SEARCHED]:
            if any(self._only_names_words_of(production, other) for other in chosen):
                continue
            if certain or ((parser := self._with(production)) and parser.score(self._words).parses):
                chosen.append(production)
                yield Found(production, likeness)

    def _only_names_words_of(self, production: Production, other: Production) -> bool:
        s1 = self._s1
        return (production[0], len(production[1])) == (other[0], len(other[1])) and all(
            own == theirs or (own not in s1.nonterminals and (theirs, (own,)) in s1.sources)
            for own, theirs in zip(production[1], other[1], strict=True)
        )

    def first_steps(self) -> Iterator[Found]:
        """Rules that get S1 further into the sentence, found by mending shorter versions."""
        words = self._words
        if not self.finder.can_search(words):
            return
        stuck = first_dead_word(self._situation.parser.chart(words, every_phrase=True))[0]
        ending = words[-1:] if is_punctuation(words[-1]) else ()
        cuts = range(stuck + 1, min(stuck + 6, len(words) - len(ending)))
        helpers = [words[:cut] + end for cut in cuts for end in dict.fromkeys([ending, (".",)])]
        # A subject that S1 cannot build yet is mended in a sentence that it can otherwise parse.
        helpers += [
            words[:cut] + frame[1:] for cut in cuts for frame in self._situation.to_keep[:2]
        ]
        for production, likeness, _ in self.finder.ranked(words, helpers)[: policy.RULES_SEARCHED]:
            parser = None if production[0] in self._s1.tags else self._with(production)
            if parser and first_dead_word(parser.chart(words, every_phrase=True))[0] > stuck:
                yield Found(production, likeness)

    def tried(self, found: Iterable[Found]) -> Iterator[Advice]:
        """Each as heavy as a typical sibling, or lighter if that would make sentences balloon."""
        team = self._situation.team
        for production, likeness in islice(found, policy.affordable(team, policy.RULES_TRIED)):
            weight = self._s1.usual_weight(production[0])
            rules = (Rule(*production, float(f"{x * weight:.2g}")) for x in policy.LIGHTER_WEIGHTS)
            changes = (Patch(team).add_rules([rule]).changes() for rule in rules)
            if trial := first_fit(Trial(self._situation, each) for each in changes):
                yield replace(self._advice(show_production(production), trial), likeness=likeness)

    def checked(self) -> Iterator[Advice]:
        """In a grammar of mostly bad samples, the best rule says mostly bad sentences too.

        There it must at least look like the team's own, or serve sentences unlike this one.
        """
        for rule in self.tried(self.completing()):
            trial = rule.trial
            if not trial.adds_faults and (
                (trial.new_sentences.share or 0) >= policy.MOSTLY
                or rule.likeness > 0
                or len(trial.gained(self._situation.unrelated_misses)) >= policy.FEWEST_GAINED
            ):
                yield rule

    def tagging(self) -> Advice | None:
        """Tags for the words that are still under Misc, from the headings in the vocabulary."""
        vocabulary = Vocabulary(self._situation.team)
        if not (groups := vocabulary.groups_to_tag(self._words)):
            return None
        named = (
            f"{' '.join(next(e for e in own if set(e) <= set(self._words)))} as {tag}"
            for tag, own in groups.items()
        )
        trial = Trial(
            self._situation,
            Patch(self._situation.team).add_rules(vocabulary.tag_rules(groups)).changes(),
        )
        if not trial.is_safe:
            return None
        return replace(self._advice(f"Tag {listed(named, 9)}", trial), kind="guess", reason=_TAGS)

    def _advice(self, title: str, trial: Trial) -> Advice:
        completes = bool(trial.after.parsed([self._words])[0])
        examples = trial.new_sentences.typical(policy.MOST_EXAMPLES, self._words)
        outcome = "makes it parse" if completes else "a first step"
        reason = _CHECKED if (trial.new_sentences.share or 0) >= policy.MOSTLY else _NO_WORSE
        return Advice("hint", title, reason, trial, outcome, examples, completes)
