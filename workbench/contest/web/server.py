"""Puts the pages together, and listens."""

import logging
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from flask import Flask, Response
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from workbench.contest.pages import render
from workbench.contest.web.address import LOOPBACK, lan_addresses
from workbench.contest.web.instructing import instructors_pages
from workbench.contest.web.judging import judging_pages
from workbench.contest.web.room import Room
from workbench.grammar.problem import InputError
from workbench.team.state_folder import state_folder

_LARGEST_REQUEST, _MOST_CONNECTIONS = 4096, 450
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_REFUSALS = {403: "This page is not for you.", 404: "There is no such page."}


class Place(NamedTuple):
    """Where to listen, and the addresses to show, the likeliest first."""

    host: str
    shown: list[str]


class Links(NamedTuple):
    """What to open, once the server listens."""

    join: list[str]
    projector: str
    instructor: str


def choose_place(lan: bool, address: str = "") -> Place:
    if not lan:
        if address:
            raise InputError("--address is the one that phones use, so it needs --lan too.")
        return Place(LOOPBACK, [LOOPBACK])
    if shown := [address] if address else lan_addresses():
        return Place("0.0.0.0", shown)
    raise InputError(
        "This computer is on no network. Join the room's Wi-Fi or a phone's hotspot, or hand out "
        "the files in ballots/."
    )


def make_app(room: Room, join_url: str) -> Flask:
    app = Flask(__name__)
    app.register_blueprint(judging_pages(room))
    app.register_blueprint(instructors_pages(room, join_url))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int]:
        status = error.code or 500
        return render("fault.html", fault=_REFUSALS.get(status, "That did not work.")), status

    @app.errorhandler(InputError)
    def cannot_save(error: InputError) -> tuple[str, int]:
        print(error, file=sys.stderr)  # It names the instructor's files, so no judge sees it.
        return render("fault.html", fault="Nothing was saved. Tell the instructor."), 503

    return app


def serve(root: Path, place: Place, port: int, announce: Callable[[Links], None]) -> None:
    """Until Ctrl+C."""
    room, lock = Room(root), FileLock(state_folder(root) / "serve.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{root} is being served already. Use that one, or stop it.") from None
    try:
        listener = socket.create_server((place.host, port), backlog=1024)
    except OSError as error:
        lock.release()
        raise InputError(
            f"Cannot use port {port}: {error.strerror}. Choose another, as in: --port 8765"
        ) from None
    port = listener.getsockname()[1]
    join = [f"http://{address}:{port}/" for address in place.shown]
    own = (
        f"http://{LOOPBACK}:{port}/{page}?key={room.instructors_key}"
        for page in ("projector", "instructor")
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A class does vote all at once.
    try:
        server = create_server(
            make_app(room, join[0]),
            sockets=[listener],
            connection_limit=_MOST_CONNECTIONS,
            channel_timeout=20,
            cleanup_interval=5,
            max_request_body_size=_LARGEST_REQUEST,
        )
        announce(Links(join, *own))
        server.run()
    finally:
        listener.close()
        lock.release()
