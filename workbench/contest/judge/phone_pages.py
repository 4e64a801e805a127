"""The judges' pages. They are plain forms, so a reload or a sleeping phone loses nothing."""

import math
import threading
import time
from collections.abc import Callable

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from workbench.contest.judge.codes import typed_code
from workbench.contest.judge.room import Room
from workbench.contest.pages import render
from workbench.contest.record import Ballot
from workbench.support.wording import counted

_COOKIE, _COOKIE_SECONDS = "cgw-judge", 7 * 24 * 3600
FREE_TRIES, SECONDS_A_TRY = 10, 3.0


def phone_pages(room: Room) -> Blueprint:
    pages, guesses, guessing = Blueprint("phones", __name__), RateLimit(), threading.Lock()

    def own_ballot() -> Ballot | None:
        return room.ballot_of(request.cookies.get(_COOKIE, ""))

    @pages.get("/")
    def home() -> ResponseReturnValue:
        return redirect("/judge", 303) if own_ballot() else render("join.html")

    @pages.post("/join")
    def join() -> ResponseReturnValue:
        client, code = request.remote_addr or "", typed_code(request.form.get("code", ""))
        with guessing:
            if seconds := guesses.wait(client):
                fault = f"Too many wrong codes. Wait {counted(seconds, 'second')}, and try again."
                return render("join.html", fault=fault), 429, {"Retry-After": str(seconds)}
            if not (ticket := room.ticket_for(code)):
                guesses.missed(client)
                fault = "That is nobody's code. Check your slip, or ask the instructor."
                return render("join.html", fault=fault), 403
        response = redirect("/judge", 303)
        response.set_cookie(_COOKIE, ticket, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    @pages.post("/leave")
    def leave() -> ResponseReturnValue:
        response = redirect("/", 303)
        response.delete_cookie(_COOKIE)
        return response

    @pages.get("/judge")
    @pages.get("/judge/<int:number>")
    def sentence(number: int = 0) -> ResponseReturnValue:
        """Without a number, the first that has no answer."""
        if not (ballot := own_ballot()):
            return redirect("/", 303)
        items = list(room.contest.to_judge(ballot).items())
        answers = [room.answer(key) for key, _ in items]
        values = {
            "judge": ballot.judge,
            "total": len(items),
            "done": len(items) - answers.count(None),
        }
        if not 0 < number <= len(items):
            if None not in answers:
                return render("done.html", **values)
            number = answers.index(None) + 1
        (key, text), answer = items[number - 1], answers[number - 1]
        return render("judge.html", number=number, key=key, sentence=text, answer=answer, **values)

    @pages.post("/vote")
    def vote() -> ResponseReturnValue:
        if not (ballot := own_ballot()):
            return render("join.html", fault="That vote was not counted. Type your code."), 403
        key, answer = request.form.get("id", ""), request.form.get("answer")
        if key not in ballot.items:
            abort(403)
        if answer not in ("yes", "no"):
            abort(400)
        room.vote(key, answer == "yes")
        return redirect("/judge", 303)

    return pages


class RateLimit:
    """A whole class may share one address, so a few slips are free and the wait stays short."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._forgiven_at: dict[str, float] = {}

    def wait(self, client: str) -> int:
        """The seconds until this client may try a code, whether it is right or wrong."""
        owed = self._forgiven_at.get(client, -math.inf) - self._clock()
        return math.ceil(max(0.0, owed - (FREE_TRIES - 1) * SECONDS_A_TRY))

    def missed(self, client: str) -> None:
        since = max(self._clock(), self._forgiven_at.get(client, -math.inf))
        self._forgiven_at[client] = since + SECONDS_A_TRY
