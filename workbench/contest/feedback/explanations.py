"""Asks the coach why a team's samples were rejected, and why it missed test sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.coach.constructions import ConstructionFinder
from workbench.coach.fault_report import find_fault
from workbench.coach.referee import OTHER
from workbench.coach.trial import Situation
from workbench.support.errors import InputError
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.support.wording import quoted_words
from workbench.team.folder import Team, load_team

_MISSING_WORDS = "Missing words"


class Rejection(NamedTuple):
    """Why S1 says a bad sentence."""

    rule: str
    explanation: str
    """Empty where the coach is not sure."""


class Miss(NamedTuple):
    """A test sentence that S1 does not parse."""

    text: str
    needs: str


class Explained(NamedTuple):
    """For one team."""

    rejections: dict[str, Rejection]
    misses: dict[str, list[Miss]]
    """By construction, the commonest first."""


def explain(
    folder: Path, verdicts: Mapping[str, bool], missed: Sequence[str], referee: Path | None
) -> Explained:
    try:
        team = load_team(folder)
        if referee:
            team = replace(team, layout=replace(team.layout, referee=str(referee)))
        return Explained(_rejections(Situation(team, verdicts)), _grouped_misses(team, missed))
    except InputError:  # The standings say why, or it is past one of the coach's limits.
        return Explained({}, {})


def _rejections(situation: Situation) -> dict[str, Rejection]:
    found = {}
    for words in situation.marked(False):
        report = find_fault(situation, words) if len(words) <= MAX_EXPLAINED_WORDS else None
        if report and report.place:
            found[" ".join(words)] = Rejection(report.place, " ".join(report.reasons()))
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
