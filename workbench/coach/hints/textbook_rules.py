"""Hints read off the textbook's tree for a sentence."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from workbench.coach.advice import SHOWN, Advice
from workbench.coach.hints.drafter import Drafter
from workbench.coach.hints.steps import StepPlanner, needed_rules
from workbench.coach.hints.symbol_matches import Match, find_matches
from workbench.coach.hints.symbol_names import SymbolNames
from workbench.coach.hints.translation import Translator, Variant
from workbench.coach.referee import usable_words
from workbench.coach.textbook import Construction, Textbook
from workbench.coach.trial import Situation, Trial
from workbench.coach.verdicts import JudgedSamples
from workbench.grammar.tree import Tree
from workbench.support.wording import counted

_SOUND = 0.8
_MOST_STEPS_TRIED = 4


class TextbookHints:
    """For one sentence, which the textbook brackets as `tree`."""

    def __init__(self, situation: Situation, book: Textbook, tree: Tree) -> None:
        self._situation, self._book, self._tree = situation, book, tree
        self._words = usable_words(situation.team).union(tree.words())
        self._matches = find_matches(situation.team, book, usable_words(situation.team))

    def _translator(self, trusted: Sequence[Match], *, share: bool) -> Translator:
        spelling = SymbolNames(
            self._situation.team, self._book, self._matches, trusted, share=share
        )
        spelling.keep_names(node.label for node in self._tree.nodes())
        return Translator(spelling)

    @cached_property
    def _closest(self) -> Translator:
        return self._translator(self._matches, share=False)

    @cached_property
    def follows_the_book(self) -> bool:
        """Whether nearly all of S1's phrase rules are ones that the textbook would derive."""
        s1 = self._situation.team.s1
        rules = [own[0] for own in s1.by_line.values() if own[0].lhs not in s1.tags]
        live = s1.reachable(self._closest.spelling.spell(self._book.root))
        rules = [rule for rule in rules if rule.lhs in live]
        mapped = [rule for rule in rules if rule.lhs in self._closest.spelling.meaning]
        enough = 0.7 * len(rules)
        return (
            len(mapped) >= enough
            and sum(bool(self._closest.derivation(r)) for r in mapped) >= enough
        )

    def translators(self) -> Iterator[Translator]:
        """From the one that uses most of the team's symbols to the one that trusts none of them."""
        tags = self._situation.team.s1.tags
        if not self.follows_the_book:
            yield self._translator(self._matches, share=True)
        yield self._closest
        sound = [m for m in self._matches if m.values and m.soundness >= _SOUND]
        if len(sound) < len(self._matches):
            yield self._translator(sound, share=False)
        yield self._translator(
            [m for m in sound if m.symbol in tags and m.soundness == 1], share=False
        )

    def constructions(self) -> list[Construction]:
        """The constructions that S1 lacks for this sentence, lowest first."""
        translator = next(self.translators())
        return StepPlanner(translator, needed_rules(translator, self._tree)).constructions()

    def hints(self, translator: Translator) -> Iterator[Advice]:
        """One for each construction that gives new sentences; failing that, one for them all."""
        planner = StepPlanner(translator, needed_rules(translator, self._tree))
        steps, found = list(planner.steps()), False
        for step in steps[:_MOST_STEPS_TRIED]:
            if advice := self._tried(translator, step.construction, step.variants, len(steps) - 1):
                found = True
                yield advice
        if steps[1:] and not found and (advice := self.all_at_once(translator)):
            yield advice

    def all_at_once(self, translator: Translator) -> Advice | None:
        planner = StepPlanner(translator, needed_rules(translator, self._tree))
        if not planner.needed:
            return None
        return self._tried(
            translator, planner.constructions()[-1], planner.completed(planner.needed), 0
        )

    def _tried(
        self,
        translator: Translator,
        construction: Construction,
        variants: Sequence[Variant],
        others: int,
    ) -> Advice | None:
        for scale in (1, 0.3, 0.1, 0.01):
            drafter = Drafter(translator, variants, self._words, scale)
            trial = Trial(self._situation, drafter.changes(), drafter.renames)
            if not trial.changes or not trial.is_safe or self._leaves_a_symbol_undefined(trial):
                return None
            if not trial.balloons:
                break
        else:
            return None
        words, said = self._tree.words(), self._showing(translator, construction, trial)
        completes = bool(trial.after.parsed([words])[0])
        if not completes and not said.counted.any():  # It has to wait for another step.
            return None
        more = f"{counted(others, 'more step')} after it" if others else "a first step"
        examples = (said if said.counted.any() else trial.new_sentences).typical(SHOWN, words)
        outcome = "makes it parse" if completes else more
        return Advice(
            "hint", construction.title, construction.reason, trial, outcome, examples, completes
        )

    def _leaves_a_symbol_undefined(self, trial: Trial) -> bool:
        """It would be read as a word."""
        return not self._words.issuperset(trial.team.s1.words.keys() - trial.before.team.s1.words)

    def _showing(
        self, translator: Translator, construction: Construction, trial: Trial
    ) -> JudgedSamples:
        """The sentences that are new because of the construction, not of a stray new word."""
        own = {
            translator.spelled(rule.production)
            for line in self._book.lines
            if line.construction is construction and not line.is_support
            for rule in line.rules
            if all(map(translator.spelling.can_spell, (rule.lhs, *rule.rhs)))
        }.intersection(trial.new_rules)
        old_tags = {trial.renames.get(tag, tag) for tag in self._situation.team.s1.tags}
        topped_up = [each for each in trial.new_rules if each[0] in old_tags and each not in own]
        return trial.new_sentences.using(own, but_not=topped_up)
