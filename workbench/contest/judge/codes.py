"""The codes with which judges join, and the slips on which they are handed out."""

import secrets
from dataclasses import replace

from workbench.contest.pages import render
from workbench.contest.record import RECORD_FILE, Contest
from workbench.contest.sheets import as_text, csv_text
from workbench.support.wording import name_key

SLIPS_FILE, CODES_FILE = "codes.html", "codes.csv"
_LETTERS = "ACDEFGHJKMNPQRTUVWXY"
_CHARACTERS = _LETTERS + "34679"  # No two of them look alike.
_LENGTH = 6


def typed_code(text: str) -> str:
    return "".join(filter(str.isalnum, text)).upper()


def _new_code() -> str:
    """Letters come first, or a spreadsheet could take it for a number or a date."""
    alphabets = [_LETTERS] * 4 + [_CHARACTERS] * (_LENGTH - 4)
    return "".join(map(secrets.choice, alphabets))


def with_codes(contest: Contest) -> Contest:
    """They do not follow from the seed, since the projector shows that."""
    taken, ballots = {"", *(ballot.code for ballot in contest.ballots)}, []
    for ballot in contest.ballots:
        while not ballot.code:
            if (code := _new_code()) not in taken:
                taken.add(code)
                ballot = replace(ballot, code=code)
        ballots.append(ballot)
    return replace(contest, ballots=ballots, secret=contest.secret or secrets.token_hex(16))


def record_files(contest: Contest) -> dict[str, str]:
    """The record, with the slips and the list of codes that must match it."""
    ballots = sorted(contest.ballots, key=lambda b: (name_key(b.team or ""), name_key(b.judge)))
    rows = [[as_text(b.judge), as_text(b.team or ""), b.code, as_text(b.file)] for b in ballots]
    return {
        SLIPS_FILE: render("codes.html", ballots=ballots, aliases=contest.aliases),
        CODES_FILE: csv_text([("judge", "team", "code", "ballot"), *rows]),
        RECORD_FILE: contest.as_text(),
    }
