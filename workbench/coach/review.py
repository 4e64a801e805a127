"""The answer to "was that right?": what the app, History, `cgw compare` and the API all show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NamedTuple

from workbench.analysis.problems.parameters import parameter_problems
from workbench.analysis.problems.unknown_words import unknown_words
from workbench.coach import policy
from workbench.coach.line_tests import Case, LineFault, LineTests
from workbench.coach.trial import Situation, balloons
from workbench.grammar.model import Place
from workbench.grammar.notation import BLANK
from workbench.grammar.sentences import Words
from workbench.support.wording import counted, listed

Verdict = Literal["wrong", "unsure", "right", "note"]
_SIGNS: dict[Verdict, str] = {"wrong": "✗", "unsure": "?", "right": "✓", "note": "·"}
_MOST_LISTED = 20


class Remark(NamedTuple):
    """One thing that the review has to say."""

    verdict: Verdict
    text: str
    places: Sequence[Place] = ()
    kind: str | None = None
    """Of the fault, for the lesson that goes with it."""

    @property
    def sign(self) -> str:
        return _SIGNS[self.verdict]


def _named(places: Iterable[Place]) -> str:
    """As in: lines 30 and 31 of S1.gr"""
    by_file = defaultdict[str, list[str]](list)
    for file, line in sorted(places):
        by_file[file].append(str(line))
    return listed(
        f"{len(own)} lines of {file}"
        if own[3:]
        else f"line{'s' * (len(own) > 1)} {listed(own)} of {file}"
        for file, own in by_file.items()
    )


def _quoted(words: Words) -> str:
    return f'"{" ".join(words)}"'


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """What S1 says in `new` and not in `old`, and the other way round. It goes by samples."""

    old: Situation
    new: Situation

    @cached_property
    def _added(self) -> LineTests:
        return LineTests(self.old, self.new)

    @cached_property
    def _gained(self) -> list[Case]:
        return [each for each in self._added.cases if each.is_new]

    @cached_property
    def _lost(self) -> list[Case]:
        return [each for each in LineTests(self.new, self.old).cases if each.is_new]

    @cached_property
    def faults(self) -> list[LineFault]:
        """The lines that let new bad sentences in, worst first."""
        return self._added.faults(new=True)

    @cached_property
    def now_says(self) -> list[Words]:
        """Some of the new sentences: the faults' examples, and then the shortest."""
        found = [*(each.example for each in self.faults), *(each.words for each in self._gained)]
        return list(dict.fromkeys(found))[:_MOST_LISTED]

    @cached_property
    def _dev_lost(self) -> list[Words]:
        return list(compress(self.old.to_keep, ~self.new.parsed(self.old.to_keep)))

    @cached_property
    def no_longer_says(self) -> list[Words]:
        """Dev and thumbs-up sentences, and then the shortest."""
        return [*dict.fromkeys([*self._dev_lost, *(c.words for c in self._lost)])][:_MOST_LISTED]

    @cached_property
    def remarks(self) -> list[Remark]:
        """The worst news first."""
        found = [
            *([*self._unfinished()] or self._on_new_lines()),
            *self._idle(),
            *self._on_losses(),
        ]
        if balloons(self.old.team, self.new.team):
            longer = "Samples are far longer now, or never end. Lighten a rule that holds itself."
            found.append(Remark("wrong", longer, (), "runaway"))
        if untried := len(self._added.groups) - len(self._added.tried):
            found.append(
                Remark("note", f"So much has changed that {untried:,} lines went untried.")
            )
        order = list(_SIGNS).index
        same = Remark("note", "S1 says the same sentences as before, in all that cgw tried.")
        return sorted(found, key=lambda each: order(each.verdict)) or [same]

    def remarks_near(self, file: str, line: int) -> list[Remark]:
        """Those on the line that is being typed, or has just been, come first."""
        here = {(file, line), (file, line - 1)}
        return sorted(self.remarks, key=lambda each: here.isdisjoint(each.places))

    def _unfinished(self) -> Iterator[Remark]:
        """A blank, a missing arrow or a symbol with no rules has to be mended before all else."""
        old, new = self.old.team, self.new.team
        changed = {line for name in new.layout.grammar_files for line in new.lines[name]}
        changed = changed.difference(*old.lines.values())
        problems = parameter_problems(new) if any("[" in line for line in changed) else []
        if new.s1.words.keys() - old.s1.words.keys() - old.vocabulary:
            problems += [
                each
                for each in unknown_words(new)
                if each.severity == "error" or BLANK in each.message
            ]
        for each in problems:
            if new.lines[each.file][each.line - 1] in changed:
                text = f"Line {each.line} of {each.file}: {each.message}"
                yield Remark("unsure", text, [(each.file, each.line)], each.code)

    def _idle(self) -> Iterator[Remark]:
        """The new lines that no sentence can have yet."""
        s1, had = self.new.team.s1, self.old.team.s1.sources
        live, idle = s1.reachable(), defaultdict[str, list[Place]](list)
        changed = (rules[0] for production, rules in s1.sources.items() if production not in had)
        for place in {(rule.file, rule.line) for rule in changed if rule.lhs not in live}:
            sides = {rule.lhs for rule in s1.by_line[place]}
            if sides.isdisjoint(live | self.new.team.backoff_symbols):
                idle[min(sides)].append(place)
        if idle:
            tops = sorted(idle.keys() - s1.used.keys() or idle)
            which = "each" if tops[1:] else "it"
            text = f"S1 does not use {listed(tops)} yet. Put {which} in a rule that S1 does use."
            yield Remark("note", text, [place for own in idle.values() for place in own])

    def _on_new_lines(self) -> Iterator[Remark]:
        wrong = {each[:2] for each in self.faults}
        still = [each for each in self._added.faults(new=False) if each[:2] not in wrong]
        for verb, faults in (("now", self.faults), ("still", still[:1])):
            for each in faults:
                few = "a few bad sentences, such as " if each.share < policy.ALARM else ""
                text = f"S1 {verb} says {few}{_quoted(each.example)} {each.explanation}"
                yield Remark("wrong", text, [each[:2]], each.kind)
        wrong.update(each[:2] for each in still)
        lines = defaultdict[Verdict, dict[Place, list[Case]]](dict)
        fair = [each for each in self._gained if wrong.isdisjoint(each.places)]
        # Where S1's other lines make bad sentences, they spoil some of a sound line's too.
        usual = self.old.samples.share or 1
        enough = max(policy.MOSTLY, policy.NEARLY_ALL * usual)
        for group in self._added.groups:
            places = {self._added.places[production] for production in group} - wrong
            if own := [each for each in fair if not places.isdisjoint(each.places)]:
                good, bad = (
                    sum(each.is_good is wanted for each in own) for wanted in (True, False)
                )
                is_right = good and good >= enough * (good + bad)
                lines["right" if is_right else "unsure" if bad else "note"] |= dict.fromkeys(
                    places, own
                )
        yield from (self._on_some_lines(verdict, own) for verdict, own in lines.items())

    def _on_some_lines(self, verdict: Verdict, lines: dict[Place, list[Case]]) -> Remark:
        """The example is of the last line, which is likeliest to be the one just written."""
        s1 = self.new.team.s1
        phrases = [place for place in lines if s1.by_line[place][0].lhs not in s1.tags]
        cases, names = lines[max(phrases or lines)], _named(phrases or lines)
        good, bad = ([c.words for c in cases if c.is_good is wanted] for wanted in (True, False))
        if verdict == "right":
            text = f"Yes: no fault found in {names}. S1 now says {_quoted(good[0])}"
        elif verdict == "unsure":
            doubter = "The referee doubts" if self.new.referee else "You rejected"
            text = (
                f"{doubter} {len(bad)} of {counted(len(good + bad), 'new sentence')} "
                f"from {names}, such as {_quoted(bad[0])} "
                "The cause may be in another line."
            )
        else:
            text = f"New from {names}: {_quoted(cases[0].words)} Only you can judge it."
        return Remark(verdict, text, list(lines))

    def _on_losses(self) -> Iterator[Remark]:
        good, bad = ([c.words for c in self._lost if c.is_good is x] for x in (True, False))
        if self._dev_lost:
            which = counted(len(set(self._dev_lost)), "dev or thumbs-up sentence")
            yield Remark("wrong", f"S1 has lost {which}: {_quoted(min(self._dev_lost, key=len))}")
        elif 2 * len(good) > len(bad):  # A few that go with many bad ones are no cause to undo.
            yield Remark("unsure", f"S1 no longer says some good English: {_quoted(good[0])}")
        if bad:
            yield Remark("right", f"S1 no longer says bad sentences such as {_quoted(bad[0])}")
        if self._lost and not (good or bad or self._dev_lost):
            yield Remark("note", f"S1 no longer says {_quoted(self._lost[0].words)}")

    @cached_property
    def _bad(self) -> set[Words]:
        """Those of its sentences that the team's marks or the referee reject."""
        return {each.words for each in (*self._gained, *self._lost) if each.is_good is False}

    def sections(self) -> dict[str, list[Words]]:
        both = {"S1 now says:": self.now_says, "S1 no longer says:": self.no_longer_says}
        return {heading: sentences for heading, sentences in both.items() if sentences}

    def shown(self, words: Words) -> str:
        return " ".join(words) + "   (looks bad)" * (words in self._bad)

    def lines(self) -> list[str]:
        lines = [f"{each.sign} {each.text}" for each in self.remarks]
        for heading, sentences in self.sections().items():
            lines += ["", heading, *(f"  {self.shown(words)}" for words in sentences)]
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def as_json(self) -> dict[str, Any]:
        return {
            "now_says": [*map(" ".join, self.now_says)],
            "no_longer_says": [*map(" ".join, self.no_longer_says)],
            "faults": [f._asdict() | {"example": " ".join(f.example)} for f in self.faults],
            "remarks": [{"verdict": each.verdict, "text": each.text} for each in self.remarks],
        }
