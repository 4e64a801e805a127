"""The record of where each of S1's lines came from, and of the help level that was in force.

A line is known by its rule alone, so a new weight, comment or place changes nothing. Its first
entry stands, so typing a hint's line again does not make it the team's own.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, get_args

from workbench.grammar.model import Place, RuleLine
from workbench.grammar.read.lines import parse_line
from workbench.team import shipped
from workbench.team.folder import Team, team_of_texts
from workbench.team.journal import Record, append_record, read_records, record_lines, records_text

RECORD_FILE = "record.jsonl"
IS_KEPT = f"{RECORD_FILE} notes where each line came from, for your write-up and your instructor."
BEGUN_LATE = "the record began in a folder that had none"
LOOKED = "opened the hints or fixes"
Origin = Literal["starter", "own", "hint", "fix", "pasted", "outside"]
ORIGINS: tuple[Origin, ...] = get_args(Origin)


@lru_cache(maxsize=50_000)
def line_key(line: str) -> str | None:
    """None for what is no rule."""
    if not isinstance(parsed := parse_line(line), RuleLine):
        return None
    rule = "\n".join(" ".join((parsed.lhs, *rhs)) for rhs in sorted(parsed.expansions))
    return hashlib.sha256(rule.encode(errors="replace")).hexdigest()[:10]


@lru_cache(maxsize=2)
def line_keys(team: Team) -> dict[Place, str]:
    """Of S1's lines. The backoff is left out, since tools write it."""
    backoff = team.backoff_symbols
    places = (place for place, rules in team.s1.by_line.items() if rules[0].lhs not in backoff)
    return {p: key for p in places if (key := line_key(team.lines[p[0]][p[1] - 1]))}


def _entry(team: Team, origin: Origin, keys: Iterable[str], note: str) -> Record:
    return {"help": team.layout.help, "origin": origin, "note": note, "lines": " ".join(keys)}


def first_record(team: Team, note: str) -> str:
    """For a new folder."""
    return records_text([_entry(team, "starter", line_keys(team).values(), note)])


def read_entries(root: Path) -> list[Record]:
    entries = read_records(root / RECORD_FILE)
    return [e for e in entries if e.get("origin") in ORIGINS and isinstance(e.get("lines"), str)]


def origins_in(entries: Iterable[Record]) -> dict[str, Origin]:
    return {key: e["origin"] for e in reversed([*entries]) for key in e["lines"].split()}


@dataclass(frozen=True, eq=False)
class Provenance:
    """What a folder's record says about its grammar."""

    team: Team

    @cached_property
    def _entries(self) -> list[Record]:
        return read_entries(self.team.layout.root)

    @cached_property
    def origins(self) -> dict[Place, Origin]:
        """Empty where there is no record."""
        known, keys = origins_in(self._entries), line_keys(self.team) if self._entries else {}
        return {place: known.get(key, "outside") for place, key in keys.items()}

    def counts(self, *, phrases_only: bool = False) -> dict[Origin, int] | None:
        s1 = self.team.s1
        places = (
            p for p in self.origins if not phrases_only or s1.by_line[p][0].lhs not in s1.tags
        )
        found = Counter(map(self.origins.__getitem__, places))
        return {origin: found[origin] for origin in ORIGINS} if self._entries else None

    @property
    def state(self) -> Literal["none", "late", "whole"]:
        return "none" if not self._entries else "late" if self.beginning == BEGUN_LATE else "whole"

    @property
    def beginning(self) -> str:
        return str(self._entries[0].get("note")) if self._entries else ""

    @property
    def first_lines(self) -> set[str]:
        """The keys of those that the folder was made with."""
        return {*origins_in(e for e in self._entries[:1] if e["origin"] == "starter")}

    @cached_property
    def unreadable(self) -> int:
        lines = record_lines(self.team.layout.root / RECORD_FILE)
        return sum(bool(line.strip()) for line in lines) - len(self._entries)

    @property
    def help_levels(self) -> list[str]:
        return list(dict.fromkeys(str(entry.get("help")) for entry in self._entries))

    @property
    def looks(self) -> int:
        return sum(entry.get("note") == LOOKED for entry in self._entries)

    def taken(self, origin: Origin) -> int:
        """Hints or fixes, also those that were undone."""
        notes = (entry.get("note") for entry in self._entries if entry["origin"] == origin)
        return sum(note not in ("", LOOKED) for note in notes)


class _Writer:
    """Appends what is news. A folder from before the record starts one here."""

    def __init__(self, team: Team) -> None:
        self._team, entries = team, read_entries(team.layout.root)
        self.known = origins_in(entries)
        if not entries:
            starter = set(line_keys(team_of_texts(shipped.grammar_texts("starter"))).values())
            self.add("starter", starter.intersection(line_keys(team).values()), BEGUN_LATE)
        elif entries[-1].get("help") != team.layout.help:
            self.add("outside", (), "the help level changed")

    def add(self, origin: Origin, keys: Iterable[str], note: str = "") -> None:
        new = sorted(set(keys) - self.known.keys())
        if new or note:
            root = self._team.layout.root
            append_record(root, root / RECORD_FILE, _entry(self._team, origin, new, note))
            self.known |= dict.fromkeys(new, origin)


def record_edit(
    saved: Team, before: Team, after: Team, origin: Origin | None, note: str = ""
) -> None:
    """`saved` is the folder on disk, and `before` holds any typing since.

    With no origin, a tool has only reworded the team's lines, as Rename does.
    """
    writer, old = _Writer(saved), line_keys(before)
    writer.add("outside", line_keys(saved).values())
    writer.add("own", old.values())
    new = {place: key for place, key in line_keys(after).items() if key not in writer.known}
    inherited = {} if origin == "fix" else _forebears(before, after, new, exactly=bool(origin))
    for each in ORIGINS:
        heirs = (new[p] for p, key in inherited.items() if writer.known.get(key) == each)
        writer.add(each, [*heirs])
    writer.add(origin or "own", new.values(), note)


def record_look(saved: Team) -> None:
    """Rules that are read can be typed, so the third rung counts even if nothing is taken."""
    _Writer(saved).add("hint", (), LOOKED)


def record_paste(saved: Team, lines: Iterable[str]) -> None:
    writer = _Writer(saved)
    writer.add("outside", line_keys(saved).values())
    keys = (line_key(line) or line_key(f"1 {line}") for line in lines)  # A weight may follow.
    writer.add("pasted", filter(None, keys))


def _forebears(
    before: Team, after: Team, new: Mapping[Place, str], *, exactly: bool
) -> dict[Place, str]:
    """For a new line, the key of the line that it replaces. `exactly` allows only a parameter."""

    def bare(line: str) -> str | None:
        return line_key(re.sub(r"\[.*?]", "", line))

    found = {}
    for file in {file for file, _ in new}:
        old, now = before.lines.get(file, []), after.lines[file]
        for kind, a, b, c, d in SequenceMatcher(None, old, now).get_opcodes():
            replaced = [*filter(line_key, old[a:b])] if kind == "replace" else []
            alike = {bare(line): line for line in replaced}
            numbers = (number for number in range(c, d) if line_key(now[number]))
            for at, number in enumerate(numbers if replaced else ()):
                nearest = None if exactly else replaced[min(at, len(replaced) - 1)]
                if (file, number + 1) in new and (line := alike.get(bare(now[number]), nearest)):
                    found[file, number + 1] = line_key(line) or ""
    return found
