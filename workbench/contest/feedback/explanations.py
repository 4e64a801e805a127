"""Asks the coach why a team's samples were rejected, and why it missed test sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.constructions import ConstructionFinder
from workbench.coach.fault_report import find_fault
from workbench.coach.referee import OTHER, referee_of
from workbench.coach.trial import Situation
from workbench.coach.verdicts import verdicts
from workbench.contest.collect.course import with_referee
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CORRECTED_WORDS
from workbench.support.wording import quoted_words
from workbench.team.folder import Team, load_team
from workbench.team.marks import marked_sentences

_MISSING_WORDS = "Missing words"
_NO_OBJECTION = "cgw's referee has no objection to this sentence, so no rule is blamed."


class Miss(NamedTuple):
    """A test sentence that S1 does not parse."""

    text: str
    needs: str


class Explained(NamedTuple):
    """For one team."""

    rejections: dict[str, list[str]]
    """Only what the coach is sure of."""
    misses: dict[str, list[Miss]]
    """By construction, the commonest first."""


def explain(
    folder: Path, marks: Mapping[str, bool], missed: Sequence[str], referee: Path | None
) -> Explained:
    try:
        team = with_referee(load_team(folder), referee)
        return Explained(_rejections(team, marks), _grouped_misses(team, missed))
    except InputError:  # The standings say why, or it is past one of the coach's limits.
        return Explained({}, {})


def _rejections(team: Team, marks: Mapping[str, bool]) -> dict[str, list[str]]:
    """Judges can be wrong, so a rule is blamed only where the referee objects too."""
    referee, rejected = referee_of(team), marked_sentences(marks, False)
    opinions = dict(zip(rejected, verdicts(team, referee, {}, rejected), strict=True))
    found = {" ".join(words): [_NO_OBJECTION] for words, is_good in opinions.items() if is_good}
    situation = Situation(team, {t: m for t, m in marks.items() if t not in found}, policy.FEEDBACK)
    for words in (words for words, is_good in opinions.items() if is_good is False):
        report = find_fault(situation, words) if len(words) <= MAX_CORRECTED_WORDS else None
        if report and report.fault and (charge := report.charge) and charge.fault:
            if situation.blame.is_guilty(charge.rule):
                found[" ".join(words)] = [*report.reasons(), report.accusation]
            elif charge.fault.is_clear:
                found[" ".join(words)] = [f"{charge.fault.explanation}.", *report.reasons()[1:]]
    return found


def _grouped_misses(team: Team, missed: Sequence[str]) -> dict[str, list[Miss]]:
    sentences, groups = sorted((tuple(text.split()) for text in missed), key=len), defaultdict(list)
    finder = ConstructionFinder(team)
    found = zip(sentences, finder.needs(sentences), finder.untagged(sentences), strict=True)
    for words, (unknown, lacking), untagged in found:
        named = (
            [f"the {'words' if unknown[1:] else 'word'} {quoted_words(unknown)}"] if unknown else []
        )
        named += [f'a tag for "{word}"' for word in untagged]
        heading = lacking[0].group if lacking else _MISSING_WORDS if named else OTHER
        groups[heading].append(Miss(" ".join(words), "; ".join(named + [c.label for c in lacking])))
    order = sorted(groups, key=lambda name: (name == OTHER, -len(groups[name])))
    return {name: groups[name] for name in order}
