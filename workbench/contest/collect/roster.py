"""The class list: which student is in which team, and whose a submission is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.contest.sheets import Table, sheet_fault, tables_in

_TEAM = ("team", "teamname", "teams", "group", "groupname", "groups")
_STUDENT = ("student", "studentname", "students", "name", "fullname")
_FIRST, _LAST = ("firstname", "givenname", "first"), ("lastname", "surname", "familyname", "last")
_LOGIN = ("username", "loginid", "email", "emailaddress")
_EXAMPLE = 'Its first row is "student,team", and each other row is like "Jane Doe,owls".'


class Judge(NamedTuple):
    """A student, a whole team or a guest."""

    name: str
    team: str
    """The one whose sentences they do not get. Empty for none."""


def name_key(name: str) -> str:
    """Platforms drop a name's capitals, accents and spaces."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    return letters or name


def _spellings(student: str) -> set[str]:
    """`Jane Doe` is also `Doe, Jane` and `doejane`."""
    parts = [name_key(part) for part in re.findall(r"[^\s,]+", student.split(" (")[0])]
    names = parts, parts[:1] + parts[1:][-1:]  # Also without a middle name.
    return {"".join(name[at:] + name[:at]) for name in names for at in range(len(name))}


def team_named(names: Sequence[str], roster: Sequence[Judge]) -> str | None:
    """The team that the first telling name stands for: its own name, or a member's."""
    for name in filter(None, names):
        key, members = name_key(name), [each for each in roster if each.team]
        for teams in (
            {team for _, team in members if team == name},
            {team for _, team in members if key in (name_key(team), f"team{name_key(team)}")},
            {team for student, team in members if key in _spellings(student)},
            # Moodle names a group's submission for the group and one member.
            {t for s, t in members if key in {name_key(t) + each for each in _spellings(s)}},
        ):
            if len(teams) == 1:
                return teams.pop()
    return None


def read_roster(path: Path) -> list[Judge]:
    tables = [table for table, _ in tables_in(path)]
    rows = next(filter(None, map(_under_headings, tables)), None) or next(
        filter(None, map(_two_columns, tables)), None
    )
    if not rows:
        raise sheet_fault(path, 1, f"This roster names no students and teams. {_EXAMPLE}")
    spelled: dict[str, str] = {}
    judges: dict[Judge, None] = {}
    for number, student, team in rows:
        if not student:
            raise sheet_fault(path, number, f"The team {team} has no student here. Write a name.")
        judges[Judge(student, spelled.setdefault(team.casefold().rstrip("."), team))] = None
    uses = Counter(name for name, _ in judges)
    return [Judge(f"{n} ({t or 'no team'})" if uses[n] > 1 else n, t) for n, t in judges]


def _cell(cells: list[str], at: int) -> str:
    text = " ".join(cells[at].split()) if at < len(cells) else ""
    return unicodedata.normalize("NFKC", text)


def _under_headings(table: Table) -> list[tuple[int, str, str]]:
    for heading, cells in enumerate(table, 1):
        keys = [name_key(cell) for cell in cells]
        team, student, first, last, login = (
            [keys.index(name) for name in names if name in keys][:1]
            for names in (_TEAM, _STUDENT, _FIRST, _LAST, _LOGIN)
        )
        if team and (who := first + last if first and last else student or login):
            rows = (
                (number, " ".join(_cell(row, at) for at in who).strip(), _cell(row, team[0]))
                for number, row in enumerate(table[heading:], heading + 1)
                if row != cells
            )
            return [row for row in rows if row[2] or any(map(str.isalnum, row[1]))]
    return []


def _two_columns(table: Table) -> list[tuple[int, str, str]]:
    """Without headings, the student comes first."""
    rows = [(n, cells) for n, cells in enumerate(table, 1) if any(map(str.strip, cells))]
    if not rows[1:] or any(len(cells) != 2 for _, cells in rows):
        return []
    if any(set(cells[1]) & set(";\t") for _, cells in rows):  # As in: Doe, Jane;owls
        return []
    return [(number, _cell(cells, 0), _cell(cells, 1)) for number, cells in rows]
