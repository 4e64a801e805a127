"""The class list: which student is in which team."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.contest.sheets import Table, sheet_fault, tables_in
from workbench.support.wording import listed, name_key

_TEAM = ("team", "teamname", "teams", "group", "groupname", "groups")
_STUDENT = ("student", "studentname", "students", "fullname", "member", "membername", "name")
_FIRST = ("firstname", "givenname", "forename", "first", "name")
_LAST = ("lastname", "surname", "familyname", "last")
_ABOUT_A_TEAM = re.compile("team|group")
_LOGIN = re.compile("login|username|mail|^uni$|id$|^idnumber$|^studentn(o|umber)$")
_ROW_NUMBER = re.compile(r"\d{,3}")
_EXAMPLE = 'Make its first row "student,team", and each other row like "Jane Doe,owls".'


class Judge(NamedTuple):
    """A student, a whole team or a guest."""

    name: str
    team: str
    """The one whose sentences they do not get. Empty for none."""
    logins: frozenset[str] = frozenset()
    """Also addresses and student numbers, in lower case."""


def read_roster(path: Path) -> list[Judge]:
    found = (list(_rows(path, table)) for table, _ in tables_in(path))
    if not (rows := next(filter(None, found), None)):
        message = "No row names a column of students and a column of teams, with students under it."
        raise sheet_fault(path, 1, f"{message} {_EXAMPLE}")
    spelled: dict[str, str] = {}
    first_rows: dict[Judge, tuple[int, list[str]]] = {}
    for number, cells, (name, team, logins) in rows:
        if not name:
            raise sheet_fault(path, number, f"The team {team} has no student here. Write a name.")
        judge = Judge(name, spelled.setdefault(team.casefold().rstrip("."), team), logins)
        earlier, its_cells = first_rows.setdefault(judge, (number, cells))
        if its_cells != cells:
            advice = "If they are two people, make the names differ. If not, delete a row."
            raise sheet_fault(path, number, f"{name} is in row {earlier} too. {advice}")
    return _with_distinct_names([*first_rows])


def _with_distinct_names(judges: list[Judge]) -> list[Judge]:
    names, in_teams = Counter(j.name for j in judges), Counter(j[:2] for j in judges)

    def distinct(judge: Judge) -> str:
        if in_teams[judge[:2]] > 1:
            return f"{judge.name} ({' '.join(sorted(judge.logins)) or 'no login'})"
        return f"{judge.name} ({judge.team or 'no team'})" if names[judge.name] > 1 else judge.name

    return [judge._replace(name=distinct(judge)) for judge in judges]


def _cell(cells: list[str], at: int) -> str:
    text = " ".join(cells[at].split()) if at < len(cells) else ""
    return unicodedata.normalize("NFKC", text)


def _rows(path: Path, table: Table) -> Iterator[tuple[int, list[str], Judge]]:
    """Those under the first row that names the columns."""
    for heading, cells in enumerate(table, 1):
        keys = [name_key(cell) for cell in cells]
        team, student, first, last = (
            [keys.index(name) for name in names if name in keys][:1]
            for names in (_TEAM, _STUDENT, _FIRST, _LAST)
        )
        of_teams = [at for at, key in enumerate(keys) if _ABOUT_A_TEAM.search(key)]
        logins = [at for at, key in enumerate(keys) if _LOGIN.search(key) and at not in of_teams]
        who = first + last if first and last else student or logins[:1]
        if not (of_teams and who):
            continue
        if not team and of_teams[1:]:
            rivals = listed(f'"{cells[at]}"' for at in of_teams)
            message = f'{rivals} could each be the teams. Change the right one to "team".'
            raise sheet_fault(path, heading, message)
        for number, row in enumerate(table[heading:], heading + 1):
            name = " ".join(_cell(row, at) for at in who).strip()
            own = (_cell(row, at).casefold() for at in logins)
            known = frozenset(each for each in own if not _ROW_NUMBER.fullmatch(each))
            judge = Judge(name, _cell(row, (team or of_teams)[0]), known)
            if keys[(team or of_teams)[0]] == "groups" and "," in judge.team:
                message = f'{name} is in several groups: "{judge.team}". Keep only the team.'
                raise sheet_fault(path, number, message)
            if row != cells and (judge.team or any(map(str.isalnum, name))):
                yield number, [name_key(_cell(row, at)) for at in range(len(cells))], judge
        return
