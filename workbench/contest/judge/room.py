"""What the server knows: the ballots and the answers so far. Its threads share one Room."""

import hmac
import threading
from pathlib import Path
from typing import NamedTuple

from workbench.contest.judge.codes import record_files, with_codes
from workbench.contest.judge.votes import phone_votes, read_ballot_files, store_vote
from workbench.contest.record import RECORD_FILE, Ballot, Contest, changing, read_contest
from workbench.support.files import write_files

LOOPBACK = "127.0.0.1"


class JudgeProgress(NamedTuple):
    """How far one judge is."""

    ballot: Ballot
    done: int
    total: int


class Room:
    """One contest while it is being judged."""

    def __init__(self, root: Path) -> None:
        with changing(root) as stored:
            self._contest = contest = with_codes(stored)
            if contest != stored:
                write_files({root / name: text for name, text in record_files(contest).items()})
        self._root, self._lock, self._read_at = root, threading.Lock(), 0
        self._by_phone, self._by_file = phone_votes(root), read_ballot_files(root, contest).answers

    @property
    def contest(self) -> Contest:
        """Read again after `cgw contest add`."""
        if (saved_at := (self._root / RECORD_FILE).stat().st_mtime_ns) != self._read_at:
            self._contest, self._read_at = read_contest(self._root), saved_at
        return self._contest

    def _signed(self, text: str) -> str:
        return hmac.new(self._contest.secret.encode(), text.encode(), "sha256").hexdigest()[:32]

    @property
    def instructors_key(self) -> str:
        return self._signed("instructor")

    def cookie_name(self, role: str) -> str:
        """A browser shares its cookies among all ports, so each contest has names of its own."""
        return f"cgw-{role}-{self._signed('cookie')[:8]}"

    def ticket_for(self, code: str) -> str | None:
        """For a judge's cookie. Unlike a code it is too long to guess, so it needs no slowing."""
        is_known = any(ballot.code == code for ballot in self.contest.ballots)
        return self._signed(f"judge {code}") if is_known else None

    def ballot_of(self, ticket: str) -> Ballot | None:
        ballots = self.contest.ballots
        return next((b for b in ballots if same(ticket, self._signed(f"judge {b.code}"))), None)

    def answer(self, key: str) -> bool | None:
        return self._by_phone.get(key, self._by_file.get(key))

    def vote(self, key: str, verdict: bool) -> None:
        with self._lock:
            if self._by_phone.get(key) != verdict:  # It may be sent again.
                store_vote(self._root, key, verdict)
            self._by_phone[key] = verdict

    def progress(self) -> list[JudgeProgress]:
        """With the files that have come back meanwhile."""
        contest = self.contest
        self._by_file = read_ballot_files(self._root, contest).answers
        rows = ((ballot, contest.to_judge(ballot)) for ballot in contest.ballots)
        return [
            JudgeProgress(ballot, sum(self.answer(key) is not None for key in items), len(items))
            for ballot, items in rows
        ]


def same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
