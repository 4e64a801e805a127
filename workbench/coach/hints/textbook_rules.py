"""Hints read off the textbook's tree for a sentence."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice

from workbench.coach import policy
from workbench.coach.advice import Advice
from workbench.coach.hints.drafter import Drafter
from workbench.coach.hints.steps import Step, StepPlanner
from workbench.coach.hints.symbol_matches import find_matches
from workbench.coach.hints.symbol_names import NameTaken, SymbolNames
from workbench.coach.hints.translation import Translator
from workbench.coach.referee import usable_words
from workbench.coach.textbook import Construction, Textbook
from workbench.coach.trial import Situation, Trial, first_fit
from workbench.coach.verdicts import JudgedSamples
from workbench.grammar.tree import Tree


class TextbookHints:
    """For one sentence, which the textbook brackets as `tree`."""

    def __init__(self, situation: Situation, book: Textbook, tree: Tree) -> None:
        self._situation, self._book, self._tree = situation, book, tree
        self._words = usable_words(situation.team).union(tree.words())
        self._matches = find_matches(situation.team, book)

    @cached_property
    def is_followed(self) -> bool:
        """Whether the textbook would say most of what S1 says, so that its lines will fit in."""
        said = self._situation.samples.shortest(self._situation.samples.counted)
        return sum(self._book.parser.parses(said)) >= policy.GOOD * len(said)

    def hints(self, most: int) -> list[Advice]:
        """With all the team's symbols that fit. Failing that, with only the sound ones."""
        sound = [m for m in self._matches if m.values and m.soundness >= policy.GOOD]
        found: list[Advice] = []
        for trusted in (self._matches, sound):
            names = SymbolNames(self._situation.team, self._book, self._matches, trusted)
            names.keep_names(node.label for node in self._tree.nodes())
            try:
                steps = [*islice(self._steps(Translator(names, self._tree)), most)]
            except NameTaken:  # A third symbol for one kind of phrase would only confuse.
                continue
            if steps and steps[0].trial.share_good >= (
                policy.MOSTLY if self.is_followed else policy.GOOD
            ):
                return steps
            found = found or steps
        return found

    def _steps(self, translator: Translator) -> Iterator[Advice]:
        """One for each construction that gives new sentences; failing that, one for them all."""
        planner, edits = StepPlanner(translator, self._tree), list[Mapping[str, str]]()
        steps = planner.steps()
        for step in steps[: policy.affordable(self._situation.team, policy.STEPS_TRIED)]:
            if (hint := self._tried(translator, step)) and hint.changes not in edits:
                edits.append(hint.changes)
                yield hint
        if not edits and (whole := planner.whole()):
            yield from filter(None, [self._tried(translator, whole)])

    def _tried(self, translator: Translator, step: Step) -> Advice | None:
        construction, situation = step.construction, self._situation
        drafts = (
            Drafter(translator, step.variants, self._words, x) for x in policy.LIGHTER_WEIGHTS
        )
        if not (trial := first_fit(Trial(situation, d.changes(), d.renames) for d in drafts)):
            return None
        words, said = self._tree.words(), self._showing(translator, construction, trial)
        hint = Advice.hint(construction.title, construction.reason, trial, words)
        if said.counted.any():
            hint = replace(hint, examples=said.typical(words))
        elif not hint.completes:  # It has to wait for another step.
            return None
        return hint if trial.is_sound() else None

    def _showing(
        self, translator: Translator, construction: Construction, trial: Trial
    ) -> JudgedSamples:
        """The sentences that are new because of the construction, not of a stray new word."""
        own = {
            translator.spelled(rule.production)
            for line in self._book.lines
            if line.construction is construction and not line.is_support
            for rule in line.rules
            if all(map(translator.names.can_spell, (rule.lhs, *rule.rhs)))
        }.intersection(trial.new_rules)
        old_tags = {trial.renames.get(tag, tag) for tag in self._situation.team.s1.tags}
        topped_up = [each for each in trial.new_rules if each[0] in old_tags and each not in own]
        new = trial.new_sentences
        return new.among(new.trees.using(own) & ~new.trees.using(topped_up))
