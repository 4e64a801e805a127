"""A grammar, and the questions that can be asked of it.

Methods import the engine when they are called, so that each waits only for what it uses.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.analysis.cky import CkyTable, cky_table
from workbench.analysis.samples import Sample, samples_from
from workbench.analysis.scores import Scores, score_team
from workbench.api.parses import Parses, best_parses, parser_for
from workbench.grammar.notation import NLTK_NOTATION
from workbench.grammar.sentences import (
    Sentence,
    Words,
    read_sentence_file,
    tokenize_open,
    tokenize_typed,
    words_of,
)
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.files import normalised
from workbench.team.folder import Team, open_team, team_of_texts
from workbench.team.history import last_other_save
from workbench.team.marks import read_marks

if TYPE_CHECKING:
    from workbench.analysis.agenda import Agenda
    from workbench.coach.explanation import Explanation
    from workbench.coach.fault_report import FaultReport
    from workbench.coach.forecast import Forecast
    from workbench.coach.review import Review
    from workbench.coach.trial import Situation
    from workbench.coach.write_up import WriteUp
    from workbench.learn.plain_em import Iteration

Said = str | Sequence[str]
"""A sentence as people type it, or a list of its words, which is taken exactly."""
Text = str | os.PathLike[str] | Iterable[Said]
"""A file of sentences, or a list of them."""

_TEXT_NAME = "<text>"


class Grammar:
    """A team's grammar as it was when it was loaded. Nothing here changes a file.

    Bad input raises `InputError`. So does a broken line, in every method but `check`.
    """

    def __init__(self, team: Team, *, has_folder: bool = True) -> None:
        self.team, self._has_folder = team, has_folder

    def __repr__(self) -> str:
        source = self.team.layout.root if self._has_folder else _TEXT_NAME
        state = "broken: see check()" if self.team.errors else f"from {self.team.start}"
        return f"<Grammar {source}: {len(self.team.whole.rules):,} rules, {state}>"

    def as_given(self) -> "Grammar":
        """The same rules for `parse` and `chart`, with their numbers not rescaled."""
        return Grammar(replace(self.team, as_given=True), has_folder=self._has_folder)

    def words(self, sentence: Said) -> Words:
        """How a sentence is read: `The king rides.` is `the king rides .`"""
        tokenize = tokenize_open if self.team.layout.treebank else tokenize_typed
        return words_of(sentence, partial(tokenize, vocabulary=self.team.known_words))

    def score(self, sentences: Text | None = None) -> Scores:
        """Coverage and cross-entropy on the dev sentences, a file of sentences, or a list."""
        return score_team(
            self.team, self._sentences(sentences, "score"), partial(parser_for, self.team)
        )

    def parse(self, sentence: Said, best: int = 1, start: str | None = None) -> Parses:
        """Up to `best` parses under the whole grammar, best first. None at all is a result."""
        require_at_least("best", best, 1)
        team = self._readable()
        grammar = team.s1 if team.layout.treebank and not start else team.whole
        return best_parses(team, grammar, self.words(sentence), best, start)

    def chart(self, sentence: Said, start: str | None = None) -> CkyTable:
        """The CKY table: every phrase that S1 finds."""
        team = self._readable()
        return cky_table(team, self.words(sentence), start, parser_for(team, team.s1))

    def agenda(self, sentence: Said, start: str | None = None) -> "Agenda":
        """The order in which S1's phrases leave the agenda, under best-first and A* search."""
        from workbench.analysis.agenda import agenda_of

        team = self._readable()
        return agenda_of(team, self.words(sentence), start, parser_for(team, team.s1))

    def em(self, sentences: Text | None = None, iterations: int = 5) -> "list[Iteration]":
        """Each step of plain EM on S1, from the dev sentences, a file of sentences, or a list."""
        from workbench.learn.plain_em import plain_em

        require_at_least("iterations", iterations, 1)
        chosen = self._sentences(sentences, "em")
        return list(plain_em(self.team.s1, chosen, iterations))

    def sample(self, n: int = 20, seed: int = 0, start: str | None = None) -> list[Sample]:
        """Random sentences from S1. Seed 0 gives the app's."""
        require_at_least("n", n, 0)
        return list(islice(self.samples(seed, start), n))

    def samples(self, seed: int = 0, start: str | None = None) -> Iterator[Sample]:
        """The same sentences as `sample`, without end."""
        s1 = self._readable().s1
        return samples_from(s1, start or s1.start, seed=seed)

    def check(self) -> list[Problem]:
        """The problems, worst first."""
        from workbench.analysis.problems.check import find_problems

        return list(find_problems(self.team))

    def explain(self, sentence: Said, hints: int = 3) -> "Explanation":
        """Why S1 misses a sentence, with as much help as cgw.toml allows."""
        from workbench.coach.explanation import explain

        require_at_least("hints", hints, 0)
        return explain(self._situation(), self.words(sentence), hints)

    def fix(
        self, sentence: Said, correction: Said | None = None, *, anyway: bool = False
    ) -> "FaultReport":
        """The fault in a bad sentence of S1's. `anyway` goes on though the referee accepts it."""
        from workbench.coach.fault_report import find_fault

        situation, words = self._situation(), self.words(sentence)
        corrected = () if correction is None else self.words(correction)
        insists = anyway or situation.marks.get(" ".join(words)) is False
        return find_fault(situation, words, corrected, insists=insists).with_fixes()

    def forecast(self) -> "Forecast":
        """Estimates of the contest's three scores, and what to practise."""
        from workbench.coach.forecast import forecast, require_forecast

        team, marks = self._readable(), self._marks()
        now = require_forecast(team, marks)
        earlier = last_other_save(team) if self._has_folder else None
        return now.since(forecast(earlier, marks) if earlier else None)

    def compare(self, new: "Grammar") -> "Review":
        """What `new` says that this grammar does not, and the other way round."""
        from workbench.coach.review import Review
        from workbench.coach.trial import Situation

        if not isinstance(new, Grammar):
            raise InputError('Compare with a loaded grammar, as in: old.compare(load("new"))')
        return Review(*(Situation(each._readable(), each._marks()) for each in (self, new)))

    def report(self) -> "WriteUp":
        """The write-up: lines by origin, scores over time, known faults and constructions."""
        from workbench.coach.trial import Situation
        from workbench.coach.write_up import WriteUp

        if not self._has_folder:
            raise InputError("A write-up needs a folder. Use load(FOLDER), and not loads(TEXT).")
        return WriteUp(Situation(self._readable(), self._marks()))

    def _sentences(self, sentences: Text | None, command: str) -> Sequence[Sentence]:
        team = self._readable()
        if isinstance(sentences, str) and " " in sentences and not os.path.lexists(sentences):
            raise InputError(f"There is no such file. Put sentences in a list: [{sentences!r}]")
        if isinstance(sentences, str | os.PathLike):
            return read_sentence_file(Path(sentences))
        if sentences is not None:
            if chosen := [Sentence(self.words(each)) for each in sentences]:
                return chosen
            raise InputError("The list of sentences is empty. Put at least one in it.")
        if team.sentence_errors:
            raise BrokenFiles(team.sentence_errors)
        if not team.sentences:
            raise InputError(
                "There is no sentence to score. Write one a line in "
                f"{team.layout.sentence_file or 'dev.sen'}, "
                f"or name a file of them: cgw {command} {team.layout.root} FILE"
                if self._has_folder
                else f'There is no sentence to score. Give a list, as in: {command}(["owls hunt"])'
            )
        return team.sentences

    def _situation(self) -> "Situation":
        from workbench.coach.trial import Situation

        self._readable().require_help()
        return Situation(self.team, self._marks())

    def _readable(self) -> Team:
        self.team.require_readable()
        return self.team

    def _marks(self) -> dict[str, bool]:
        return dict(read_marks(self.team.layout.root)) if self._has_folder else {}


def load(folder: str | os.PathLike[str], start: str | None = None) -> Grammar:
    """Read a team's folder. `start` names the start symbol, where the folder has no evident one."""
    return Grammar(open_team(Path(folder).expanduser()).starting_from(start))


def loads(text: str, start: str | None = None) -> Grammar:
    """Read rules from a string, in cgw's notation or in NLTK's."""
    text = normalised(text)
    team = team_of_texts({_TEXT_NAME: text})
    if any(error.code == NLTK_NOTATION for error in team.reading.errors) and not team.whole.rules:
        from workbench.grammar.nltk.reader import translate

        translation = translate(text, _TEXT_NAME)
        team, start = team_of_texts({_TEXT_NAME: translation.text}), start or translation.start
    return Grammar(replace(team, layout=replace(team.layout, start=start)), has_folder=False)


def require_at_least(name: str, value: int, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise InputError(f"{name} cannot be {value!r}. Give a whole number, {least} or more.")
