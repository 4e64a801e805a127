"""The judges' pages. They are plain forms, so a reload or a sleeping phone loses nothing."""

import math
import threading
import time
from collections.abc import Callable

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from workbench.contest.judge.codes import typed_code
from workbench.contest.judge.room import Room
from workbench.contest.pages import render
from workbench.contest.record import Ballot
from workbench.support.wording import counted

_COOKIE_SECONDS = 7 * 24 * 3600
FREE_TRIES, SECONDS_A_TRY = 300, 3.0
"""With 100 million codes, that many guesses find one of 150 in one class of two thousand."""


def phone_pages(room: Room) -> Blueprint:
    pages, guesses, guessing = Blueprint("phones", __name__), RateLimit(), threading.Lock()
    cookie = room.cookie_name("judge")

    def own_ballot() -> Ballot | None:
        return room.ballot_of(request.cookies.get(cookie, ""))

    def first_open(ballot: Ballot, query: str = "") -> Response:
        """Each sentence has its own address, so that the browser's Back returns to it."""
        answers = [*map(room.answer, room.contest.to_judge(ballot))]
        number = f"/{answers.index(None) + 1}" if None in answers else ""
        return redirect(f"/judge{number}{query}", 303)

    @pages.get("/")
    def home() -> ResponseReturnValue:
        return first_open(ballot) if (ballot := own_ballot()) else render("join.html")

    @pages.post("/join")
    def join() -> ResponseReturnValue:
        client, typed = request.remote_addr or "", request.form.get("code", "")
        with guessing:
            if seconds := guesses.wait(client):
                wait = counted(seconds, "second")
                fault = f"This network has sent many wrong codes. Wait {wait}, and try again."
                page = render("join.html", fault=fault, typed=typed)
                return page, 429, {"Retry-After": str(seconds)}
            ticket = room.ticket_for(typed_code(typed)) or ""
            if not (ballot := room.ballot_of(ticket)):
                guesses.missed(client)
                fault = "That is nobody's code. Check your slip, or ask the instructor."
                return render("join.html", fault=fault, typed=typed), 403
        response = first_open(ballot)
        response.set_cookie(cookie, ticket, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    @pages.post("/leave")
    def leave() -> ResponseReturnValue:
        response = redirect("/", 303)
        response.delete_cookie(cookie)
        return response

    @pages.get("/judge")
    @pages.get("/judge/<int:number>")
    def sentence(number: int = 0) -> ResponseReturnValue:
        """Without a number, the first that has no answer."""
        if not (ballot := own_ballot()):
            return redirect("/", 303)
        items = list(room.contest.to_judge(ballot).items())
        answers = [room.answer(key) for key, _ in items]
        at = request.args.get("changed", 0, int)
        is_changed = 0 < at <= len(items) and answers[at - 1] is not None
        values = {
            "changed": (at, answers[at - 1]) if is_changed else None,
            "judge": ballot.judge,
            "total": len(items),
            "done": len(items) - answers.count(None),
        }
        if not 0 < number <= len(items):
            if None not in answers:
                return render("done.html", path="/judge", **values)
            number = answers.index(None) + 1
        (key, text), answer = items[number - 1], answers[number - 1]
        values |= {"path": f"/judge/{number}", "number": number, "answer": answer}
        return render("judge.html", key=key, sentence=text, **values)

    @pages.post("/vote")
    def vote() -> ResponseReturnValue:
        if not (ballot := own_ballot()):
            return render("join.html", fault="That vote was not counted. Type your code."), 403
        key, answer = request.form.get("id", ""), request.form.get("answer")
        if key not in ballot.items:
            fault = f"That vote was not counted: this phone now judges as {ballot.judge}."
            return render("fault.html", fault=fault), 403
        if answer not in ("yes", "no"):
            abort(400)
        keys, earlier = [*room.contest.to_judge(ballot)], room.answer(key)
        room.vote(key, answer == "yes")
        is_change = earlier not in (None, answer == "yes") and key in keys
        return first_open(ballot, f"?changed={keys.index(key) + 1}" if is_change else "")

    return pages


class RateLimit:
    """A whole class may share one address, so all its typos are free and the wait stays short."""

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
