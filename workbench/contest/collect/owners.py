"""Whose each submission is, and which of a team's counts. What is unclear becomes a doubt."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.contest.collect.download import USUAL_FILES, Submission
from workbench.contest.collect.entries import folder_name
from workbench.contest.collect.freezing import open_confined
from workbench.contest.collect.roster import Judge
from workbench.contest.collect.spares import without_spare_words
from workbench.contest.collect.zips import other_readings
from workbench.contest.record import Contest
from workbench.support.errors import InputError
from workbench.support.wording import did_you_mean, listed, name_key
from workbench.team.folder import Team

_Texts = Mapping[str, str]


def _name_parts(name: str) -> list[str]:
    """`Doe, Jane` is `Jane Doe`."""
    last, _, first = name.split(" (")[0].partition(",")
    return [name_key(part) for part in f"{first} {last}".split()]


def _spellings(student: str) -> set[str]:
    """Platforms run a name together, turn it round and drop its middle."""
    parts = _name_parts(student)
    names = parts, parts[:1] + parts[1:][-1:]
    return {"".join(name[at:] + name[:at]) for name in names for at in range(len(name))}


def teams_named(name: str, roster: Sequence[Judge]) -> set[str]:
    """The teams that a name fits most exactly: as their own, or as a member's name or login."""
    members = [each for each in roster if each.team]
    for reading in (name, *other_readings(name)) if name else ():
        key, login, parts = name_key(reading), reading.casefold(), _name_parts(reading)
        named = {m.team for m in members if parts == _name_parts(m.name)} or {
            m.team for m in members if key in _spellings(m.name)
        }
        for teams in (
            {m.team for m in members if m.team == reading},
            {m.team for m in members if key in (name_key(m.team), f"team{name_key(m.team)}")},
            # One student's login may be another's name run together.
            named | {m.team for m in members for x in m.logins if login in (x, x.split("@")[0])},
            # Moodle names a group's submission for the group and one member.
            {t for s, t, _ in members if key in {name_key(t) + each for each in _spellings(s)}},
        ):
            if teams:
                return teams
    return set()


def teams_of(submission: Submission, roster: Sequence[Judge]) -> set[str]:
    """One, if the roster settles whose it is."""
    names = submission.name, *(submission.label.names if submission.label else ())
    fits = [teams for name in names if (teams := teams_named(name, roster))]
    if not fits:
        return teams_named(submission.inner_name, roster)
    teams, label = set.intersection(*fits) or set.union(*fits), submission.label
    return teams & {each.team for each in roster if label and label.number in each.logins} or teams


class Owners:
    """A download's submissions, sorted into teams."""

    def __init__(
        self, submissions: Sequence[Submission], roster: Sequence[Judge], starter: Team
    ) -> None:
        self.doubts: list[str] = []
        self.skipped: dict[str, str] = {}
        teams = self._by_roster(submissions, roster) if roster else self._by_name(submissions)
        self.teams = {name: self._in_order(name, teams[name]) for name in sorted(teams)}
        """Each team's submissions, in the order in which they are tried."""
        if not roster:
            self.doubts += _twins(self.teams, starter)

    def _by_roster(
        self, submissions: Sequence[Submission], roster: Sequence[Judge]
    ) -> dict[str, list[Submission]]:
        teams = defaultdict(list)
        for each in submissions:
            fits = sorted(teams_of(each, roster))
            if len(fits) == 1:
                teams[fits[0]].append(each)
            elif not each.folder:
                self.skipped[each.source] = f"It is no one team's on the roster. {each.fault}"
            elif fits:
                self.doubts.append(
                    f"{each.source} fits the teams {listed(fits)} alike. Mend the roster, or move "
                    "its files into a folder named for its team."
                )
            else:
                self.doubts.append(
                    f'{each.source}: "{each.name}" is no team, student or login on the roster.'
                    f"{did_you_mean(each.name, {name for judge in roster for name in judge[:2]})} "
                    'Add its team to the roster, or write it in a column "login" in the row of a '
                    "member, or take it out of the download."
                )
        for team, own in teams.items():
            self.doubts += _namesakes(team, own)
        return teams

    def _by_name(self, submissions: Sequence[Submission]) -> dict[str, list[Submission]]:
        owned = defaultdict(list)
        for each in submissions:
            owned[
                each.label.owner if each.label else re.sub(r"(?i)\.zip$", "", each.source)
            ].append(each)
        teams: dict[str, list[Submission]] = {}
        alike, names = defaultdict(list), {each.name for each in submissions}
        for own in owned.values():
            name, number = folder_name(own[0].name), 1
            while name.casefold() in map(str.casefold, teams):
                name = f"{folder_name(own[0].name)} ({(number := number + 1)})"
            teams[name] = own
            if own[0].folder and not own[0].label:
                unnumbered = re.sub(r" \d$", "", own[0].name)  # As macOS names a second one.
                bare = without_spare_words(unnumbered if unnumbered in names else own[0].name)
                alike[bare].append(own[0].source)
        self.doubts += (
            f"{listed(sources)} may be one team. If so, keep one. If not, give them other names."
            for sources in alike.values()
            if sources[1:]
        )
        return teams

    def _in_order(self, team: str, submissions: list[Submission]) -> list[Submission]:
        """The latest first. Only a platform can tell, since copying changes a file's date."""
        ordered = sorted(submissions, key=lambda each: (not each.folder, -each.order))
        loading = [(each, texts) for each in ordered if ordered[1:] and (texts := _texts(each))]
        for earlier, texts in loading[1:]:
            latest, its_texts = loading[0]
            if its_texts != texts and not _is_later(latest, earlier):
                self.doubts.append(
                    f"{team} has two grammars, and nothing says which is the later: "
                    f"{latest.source}; and {earlier.source}. Take one out of the download."
                )
        names = [{path.name for path in s.folder.glob("*.gr")} for s in ordered if s.folder]
        for earlier, own in zip(ordered[1:], names[1:], strict=False):
            lacking = sorted(
                n for n in own - names[0] if n.lower() in USUAL_FILES or names[0] < own
            )
            if lacking and _is_later(ordered[0], earlier):
                self.doubts.append(
                    f"The latest upload of {team}, {ordered[0].source}, lacks {listed(lacking)}, "
                    f"which {earlier.source} has. Put the files that count into one folder, and "
                    "take the others out."
                )
        return ordered


def with_aliases(contest: Contest, people: Collection[str]) -> Contest:
    """They are numbered in an order that neither the alphabet nor the seed gives away."""
    names = [*(entry.name for entry in contest.entries), *contest.aliases.values()]
    taken, new = set(map(name_key, names)), [p for p in people if p not in contest.aliases]
    free = (alias for n in itertools.count(1) if name_key(alias := f"Team {n}") not in taken)
    drawn = zip(random.SystemRandom().sample(new, len(new)), free, strict=False)
    return replace(contest, aliases=contest.aliases | dict(drawn))


def _is_later(one: Submission, other: Submission) -> bool:
    """Canvas gives only a student's last upload, so two zips of theirs came together."""
    if not (one.label and other.label):
        return False
    zips = all(each.source.lower().endswith(".zip") for each in (one, other))
    together = zips and one.label.number and one.label.owner == other.label.owner
    return one.order > other.order > 0 and not (together and one.label.file != other.label.file)


def _texts(submission: Submission) -> _Texts:
    """Of its grammar, if that loads."""
    with suppress(InputError, OSError):  # It is reported when the team is entered.
        if submission.folder and not (team := open_confined(submission.folder)).errors:
            return {name: team.texts[name] for name in team.layout.grammar_files}
    return {}


def _namesakes(team: str, submissions: Sequence[Submission]) -> Iterator[str]:
    by_name: dict[str, dict[str, str]] = defaultdict(dict)
    for each in submissions:
        if each.label and name_key(each.name) != name_key(team):
            by_name[each.name][each.label.owner] = each.source
    for name, sources in by_name.items():
        if len(sources) > 1:
            yield (
                f"Different people called {name} handed in {'; and '.join(sources.values())}. "
                "Move each one's files into a folder named for their team."
            )


def _twins(teams: Mapping[str, list[Submission]], starter: Team) -> Iterator[str]:
    """Teammates often both upload their work. Files that were handed out show nothing."""
    holders = defaultdict(list)
    for name, (latest, *_) in teams.items():
        texts = _texts(latest) if latest.label else {}
        if texts and texts.get("S1.gr") != starter.texts.get("S1.gr", ""):
            holders[frozenset(texts.items())].append(name)
    for names in holders.values():
        if 1 < len(names) < len(teams):
            yield f"{listed(names)} handed in the same grammar. Say who is in which team: --roster"
