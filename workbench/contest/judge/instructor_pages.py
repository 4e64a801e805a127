"""The projector's page and the instructor's. They need the key, and this very computer."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from workbench.contest.judge.room import LOOPBACK, Room, same
from workbench.contest.pages import render
from workbench.support.wording import name_key


def instructor_pages(room: Room, join_url: str) -> Blueprint:
    pages, cookie = Blueprint("instructor", __name__), room.cookie_name("instructor")
    qr_code = segno.make(join_url, error="m", micro=False).svg_inline(omitsize=True, light="#fff")

    @pages.before_request
    def require_the_key() -> ResponseReturnValue | None:
        key = request.args.get("key") or request.cookies.get(cookie, "")
        is_here = ip_address(request.remote_addr or "0.0.0.0").is_loopback
        if not (is_here and same(key, room.instructors_key)):
            abort(403)
        if "key" not in request.args:
            return None
        # The class can read the projector's address bar, so the key moves to a cookie.
        response = redirect(request.path, 303)
        response.set_cookie(cookie, key, httponly=True, samesite="Lax")
        return response

    @pages.get("/projector")
    def projector() -> str:
        rows, is_local = room.progress(), urlsplit(join_url).hostname == LOOPBACK
        return render("projector.html", url=join_url, qr_code=qr_code, rows=rows, is_local=is_local)

    @pages.get("/instructor")
    def instructor() -> str:
        rows = sorted(room.progress(), key=lambda row: name_key(row.ballot.judge))
        return render("instructor.html", rows=rows)

    return pages
