"""What an edit would do to a grammar: its sentences, its samples and its forecast."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, takewhile

import numpy as np

from workbench.analysis.problems.parameters import parameter_problems
from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.blame import Blame, blame_of
from workbench.coach.constructions import ConstructionFinder
from workbench.coach.forecast import Forecast, forecast
from workbench.coach.referee import Referee, referee_of, writer_of
from workbench.coach.verdicts import JudgedSamples, judge_trees
from workbench.edit.safety import Edit, good_sentences
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import Flags
from workbench.engine.sampler import SteeredSampler, sampler_of
from workbench.engine.termination import termination_of
from workbench.grammar.model import Production
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CORRECTED_WORDS, MAX_SENTENCE_WORDS
from workbench.support.progress import checkpoint
from workbench.team.folder import Team
from workbench.team.marks import marked_sentences


@dataclass(frozen=True, eq=False)
class Situation:
    """A grammar and the team's marks, with what every trial compares against."""

    team: Team
    marks: Mapping[str, bool]
    blame_samples: int = policy.MANY_SAMPLES

    @cached_property
    def parser(self) -> Parser:
        """Held here, since trials of a large grammar would push it out of the cache."""
        return parser_of(self.team.s1)

    def parsed(self, sentences: Sequence[Words]) -> Flags:
        return np.array(self.parser.parses(sentences), np.bool_)

    def symbols_for(self, phrases: Sequence[Words]) -> list[list[str]]:
        """For each, S1's symbols in use that build it."""
        live, names = self.team.s1.reachable(), self.parser.pcfg.nonterminal_ids
        return [
            [s for s in compress(names, row) if s in live] for row in self.parser.labels(phrases)
        ]

    @cached_property
    def referee(self) -> Referee | None:
        return referee_of(self.team)

    @cached_property
    def forecast(self) -> Forecast | None:
        return forecast(self.team, self.marks)

    @cached_property
    def blame(self) -> Blame:
        return blame_of(self.team, self.marks, self.blame_samples)

    @cached_property
    def constructions(self) -> ConstructionFinder:
        return ConstructionFinder(self.team)

    @cached_property
    def samples(self) -> JudgedSamples:
        wanted = range(policy.affordable(self.team, policy.SAMPLES))
        trees = sampler_of(self.team.s1).draw(wanted, most_words=MAX_CORRECTED_WORDS)
        return judge_trees(self.team, self.referee, self.marks, trees)

    @cached_property
    def good(self) -> list[Words]:
        return self.samples.shortest(self.samples.good)

    @cached_property
    def bad(self) -> list[Words]:
        """Samples, and the thumbs-down sentences that S1 says."""
        marked = self._split(self.marked(False))[0]
        return list(dict.fromkeys([*marked, *self.samples.shortest(self.samples.bad)]))

    @cached_property
    def unjudged(self) -> list[Words]:
        return self.samples.shortest(~self.samples.good & ~self.samples.bad)

    @cached_property
    def dev(self) -> list[Words]:
        return [s.words for s in self.team.sentences if len(s.words) <= MAX_SENTENCE_WORDS]

    def marked(self, good: bool) -> list[Words]:
        return marked_sentences(self.marks, good)

    def _split(self, sentences: list[Words]) -> tuple[list[Words], list[Words]]:
        flags = self.parsed(sentences)
        return list(compress(sentences, flags)), list(compress(sentences, ~flags))

    @cached_property
    def dev_missed(self) -> list[Words]:
        return self._split(self.dev)[1]

    @cached_property
    def to_keep(self) -> list[Words]:
        """The dev and thumbs-up sentences that S1 parses now."""
        return self._split(good_sentences(self.team, self.marks))[0]

    @cached_property
    def to_keep_out(self) -> list[Words]:
        return self._split(self.marked(False))[1]

    @cached_property
    def examples(self) -> tuple[list[Words], list[Words]]:
        """The referee's example sentences that S1 parses, and those that it misses."""
        return self._split(writer_of(self.team, self.referee).examples if self.referee else [])


@dataclass(frozen=True, eq=False)
class Trial:
    """What an edit would do. Each measure is taken when it is first asked for."""

    before: Situation
    changes: Mapping[str, str]
    renames: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def edit(self) -> Edit:
        checkpoint("Trying an edit")
        return Edit(self.before.team, self.changes, self.before.marks)

    @property
    def team(self) -> Team:
        return self.edit.after

    @cached_property
    def after(self) -> Situation:
        return replace(self.before, team=self.team)

    @cached_property
    def is_safe(self) -> bool:
        """It can be read, loses nothing that must stay, and lets no thumbs-down sentence in.

        This is quick enough for every candidate. The one that is taken passes `Edit.harm` too.
        """
        try:
            self.team.require_readable()
            kept = self.after.parsed(self.before.to_keep).all()
        except InputError:  # It may close a loop that never ends.
            return False
        slips = len(parameter_problems(self.team))
        new_slips = slips and slips > len(parameter_problems(self.before.team))
        # A symbol that is left without rules would be read as a word.
        new_words = self.team.s1.words.keys() - self.before.team.s1.words.keys()
        is_defined = new_words <= Vocabulary(self.team).words
        return bool(
            kept and is_defined and not new_slips and not self.gained(self.before.to_keep_out)
        )

    @property
    def lines_added(self) -> int:
        old, new = self.before.team.lines, self.team.lines
        return sum(len(new[file]) - len(old[file]) for file in self.changes)

    @cached_property
    def stopped(self) -> list[Words]:
        return self.lost(self.before.bad)

    @cached_property
    def old_sentences(self) -> JudgedSamples:
        """Samples that S1 would stop saying."""
        texts = {file: self.before.team.texts[file] for file in self.changes}
        return Trial(self.after, texts).all_new_sentences

    @property
    def costs_too_much(self) -> bool:
        """Whether it takes good sentences away with the bad, or leaves the samples worse."""
        covered, missed = self.before.examples
        old, new = (each.samples.share or 0 for each in (self.before, self.after))
        return (
            len(self.lost(covered)) > policy.MOST_RECALL_LOST * (len(covered) + len(missed))
            or (self.old_sentences.share or 0) > policy.MOST_GOOD_LOST
            or new < old - policy.NOISE
        )

    def gained(self, missed: list[Words]) -> list[Words]:
        return list(compress(missed, self.after.parsed(missed)))

    def lost(self, covered: list[Words]) -> list[Words]:
        return list(compress(covered, ~self.after.parsed(covered)))

    @property
    def forecast(self) -> Forecast | None:
        return self.after.forecast

    def _renamed(self, production: Production) -> Production:
        (lhs, rhs), name = production, self.renames.get
        return name(lhs, lhs), tuple(map(name, rhs, rhs))

    @cached_property
    def new_rules(self) -> list[Production]:
        before = self.before.team.s1.sources
        old = set(map(self._renamed, before)) if self.renames else before
        return [production for production in self.team.s1.sources if production not in old]

    @cached_property
    def all_new_sentences(self) -> JudgedSamples:
        """Samples that S1 could not say before. The others count as neither good nor bad."""
        steering = SteeredSampler(self.team.s1, self.new_rules)
        wanted = policy.affordable(self.team, policy.NEW_SAMPLES) * steering.is_possible
        trees = steering.draw(range(wanted), policy.SHORT_SAMPLE)
        judged = judge_trees(self.team, self.before.referee, self.before.marks, trees)
        return judged.among(trees.exists & ~self.before.parsed(trees.sentences))

    @cached_property
    def new_sentences(self) -> JudgedSamples:
        """Less those with a rule that S1 had got wrong already, if any are left."""
        blame, new = self.before.blame, self.all_new_sentences
        faulty = (self._renamed(p) for p, rule in blame.rules.of.items() if rule in blame.misfits)
        fair = new.counted & ~new.trees.using(faulty)
        return new.among(fair) if fair.any() else new

    @property
    def share_good(self) -> float:
        """Of its new sentences. Those that nobody can judge do not count against it."""
        return 1.0 if self.new_sentences.share is None else self.new_sentences.share

    def is_sound(self, enough: float = policy.MOSTLY) -> bool:
        """In a grammar of mostly bad samples, the best rule says mostly bad sentences too."""
        return self.share_good >= min(enough, (self.before.samples.share or 0) - policy.WORSE)


def balloons(before: Team, after: Team) -> bool:
    """Whether samples have become far longer, or endless."""
    old, new = termination_of(before.s1), termination_of(after.s1)
    longer = new.expected_length > 1.25 * old.expected_length + 3 and old.probability > 0
    return longer or new.probability < old.probability - (0.01 if old.runs_away else 1e-9)


def first_fit(trials: Iterable[Trial]) -> Trial | None:
    """Of one edit with ever lighter weights, the first that does not make the samples balloon."""
    safe = takewhile(lambda trial: trial.changes and trial.is_safe, trials)
    return next((trial for trial in safe if not balloons(trial.before.team, trial.team)), None)
