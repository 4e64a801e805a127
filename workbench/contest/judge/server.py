"""Puts the pages together, finds the address that phones can reach, and listens."""

import logging
import re
import socket
import sys
from collections.abc import Callable
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

import ifaddr
from filelock import FileLock, Timeout
from flask import Flask, Response
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from workbench.contest.judge.instructor_pages import instructor_pages
from workbench.contest.judge.phone_pages import phone_pages
from workbench.contest.judge.room import LOOPBACK, Room
from workbench.contest.pages import render
from workbench.support.errors import InputError
from workbench.team.journal import state_folder

if sys.platform != "win32":
    import resource

_LARGEST_REQUEST, _MOST_CONNECTIONS = 4096, 450
_OWN_FILES = 64
"""Kept free of connections, for saving votes and reading pages."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_REFUSALS = {403: "This page is not for you.", 404: "There is no such page."}
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|tun|utun|tap|wg|zt|tailscale|lxc|lxd|cni|ppp)"
    r"|virtual|vmware|vpn|wireguard|wintun",
    re.I,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless", re.I)


class Addresses(NamedTuple):
    """Where to listen, and the addresses to show, the likeliest first."""

    host: str
    shown: list[str]


class Links(NamedTuple):
    """What to open, once the server listens."""

    join: list[str]
    projector: str
    instructor: str


def choose_addresses(lan: bool, address: str = "") -> Addresses:
    if not lan:
        if address:
            raise InputError("--address is the one that phones use, so it needs --lan too.")
        return Addresses(LOOPBACK, [LOOPBACK])
    if shown := [address] if address else lan_addresses():
        return Addresses("0.0.0.0", shown)
    raise InputError(
        "This computer is on no network. Join the room's Wi-Fi or a phone's hotspot, or hand out "
        "the files in ballots/."
    )


def make_app(room: Room, join_url: str) -> Flask:
    app = Flask(__name__)
    app.register_blueprint(phone_pages(room))
    app.register_blueprint(instructor_pages(room, join_url))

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


def serve_contest(
    root: Path, addresses: Addresses, port: int, announce: Callable[[Links], None]
) -> None:
    """Until Ctrl+C."""
    room, lock = Room(root), FileLock(state_folder(root) / "serve.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{root} is being served already. Use that one, or stop it.") from None
    try:
        listener = socket.create_server((addresses.host, port), backlog=1024)
    except OSError as error:
        lock.release()
        raise InputError(
            f"Cannot use port {port}: {error.strerror}. Choose another, as in: --port 8765"
        ) from None
    port = listener.getsockname()[1]
    join = [f"http://{address}:{port}/" for address in addresses.shown]
    own = (
        f"http://{LOOPBACK}:{port}/{page}?key={room.instructors_key}"
        for page in ("projector", "instructor")
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A class does vote all at once.
    try:
        server = create_server(
            make_app(room, join[0]),
            sockets=[listener],
            connection_limit=_room_for_connections(),
            channel_timeout=8,
            cleanup_interval=1,
            max_request_body_size=_LARGEST_REQUEST,
        )
        announce(Links(join, *own))
        server.run()
    finally:
        listener.close()
        lock.release()


def _room_for_connections() -> int:
    """Each is an open file, of which macOS allows 256 until a program asks for more."""
    wanted = _MOST_CONNECTIONS + _OWN_FILES
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            wanted = min(wanted, hard) if hard >= 0 else wanted
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return max(wanted - _OWN_FILES, wanted // 2)


def lan_addresses() -> list[str]:
    """The likeliest first: a real interface before a VPN's or a container's, and Wi-Fi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not (address.is_loopback or address.is_link_local or address.is_unspecified):
                found.append((bool(_VIRTUAL.search(name)), not _WIRELESS.search(name), address))
    return list(dict.fromkeys(str(address) for *_, address in sorted(found)))
