"""Judging on phones."""

import http.client
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import ifaddr
import pytest

from tests.support.builders import DATA
from tests.support.classroom import collected, files_of, plain_class, post, serving, written
from workbench.contest.judge import phone_pages, votes
from workbench.contest.judge.phone_pages import FREE_TRIES, SECONDS_A_TRY, RateLimit
from workbench.contest.judge.room import Room
from workbench.contest.judge.server import choose_addresses, make_app
from workbench.contest.judge.votes import count_votes, phone_votes
from workbench.contest.record import read_contest
from workbench.support.errors import InputError

MARKUP = "<b>bold</b>"


@pytest.fixture
def small(cgw, tmp_path):
    """The first judge has markup in their name and in every sentence."""
    files = {f"t{n}/S1.gr": f"1 START {MARKUP} w{n}\n" for n in range(3)}
    files["allowed_words.txt"] = f"{MARKUP} w0 w1 w2"
    return collected(cgw, tmp_path, files, "--judges", f"{MARKUP},Bo,Cy")[:2]


def joined(room, ballot):
    phone = make_app(room, "http://127.0.0.1/").test_client()
    assert phone.post("/join", data={"code": f" {ballot.code.lower()} "}).status_code == 303
    return phone


def test_a_judge_gets_only_their_own_ballot(small):
    root, made = small
    room, (mine, theirs, _) = Room(root), made.ballots
    phone, stranger = joined(room, mine), make_app(room, "http://127.0.0.1/").test_client()
    refused = stranger.post("/join", data={"code": "WRONG1"})
    assert refused.status_code == 403
    assert "Set-Cookie" not in refused.headers
    stranger.set_cookie(room.cookie_name("judge"), mine.code)
    assert "&lt;b" not in stranger.get("/judge", follow_redirects=True).text
    assert (
        stranger.post("/vote", data={"id": next(iter(mine.items)), "answer": "no"}).status_code
        == 403
    )
    assert (
        phone.post("/vote", data={"id": next(iter(theirs.items)), "answer": "no"}).status_code
        == 403
    )
    assert phone_votes(root) == {}
    page = phone.get("/judge").text
    assert page.count("&lt;b&gt;bold") == 2
    assert MARKUP not in page
    assert not any(f"t{n}" in page for n in range(3))
    for path in ("/instructor", "/projector", "/instructor?key=é"):
        assert phone.get(path).status_code == 403


def test_the_instructors_pages_need_the_key_and_this_computer(small):
    root, made = small
    room = Room(root)
    laptop = make_app(room, "http://127.0.0.1/").test_client()
    link = f"/projector?key={room.instructors_key}"
    assert laptop.get(link, environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403
    ballot = root / "ballots/bo.csv"
    ballot.write_bytes(ballot.read_bytes().replace(b",\r\n", b",y\r\n"))
    shown = laptop.get(link, follow_redirects=True)
    assert "key" not in shown.request.url
    assert "<svg" in shown.text
    assert "3 of 9" in shown.text
    assert not any(ballot.code in shown.text or "Bo<" in shown.text for ballot in made.ballots)
    page = laptop.get("/instructor").text
    assert made.ballots[0].code in page
    assert MARKUP not in page


def test_guessing_is_slowed_and_those_who_joined_go_on(small, monkeypatch):
    root, made = small
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(phone_pages, "RateLimit", lambda: RateLimit(lambda: clock.now))
    phone = joined(Room(root), made.ballots[0])
    codes = ["NOPE"] * FREE_TRIES + [made.ballots[1].code]
    statuses = [phone.post("/join", data={"code": code}).status_code for code in codes]
    assert statuses == [403] * FREE_TRIES + [429]
    assert phone.get("/judge").status_code == 200
    clock.now += SECONDS_A_TRY
    assert phone.post("/join", data={"code": codes[-1]}).status_code == 303


def test_a_vote_that_cannot_be_saved_is_not_acknowledged(small):
    root, made = small
    phone = joined(Room(root), made.ballots[0])
    (root / votes.VOTES_FILE).mkdir()
    sent = phone.post("/vote", data={"id": next(iter(made.ballots[0].items)), "answer": "yes"})
    assert sent.status_code == 503
    assert "1 of 3" in phone.get("/judge").text


def test_a_late_team_reaches_the_phones(cgw, tmp_path):
    root, made, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 1, "--judges", "a,b,c")
    phone = joined(Room(root), made.ballots[0])
    assert "1 of 4" in phone.get("/judge").text
    cgw("contest", "add", root, written(tmp_path / "late", files_of(4)))
    assert "1 of 5" in phone.get("/judge").text


def test_a_contest_of_the_first_format_is_served(tmp_path):
    root = shutil.copytree(DATA / "stored/version-1/contest", tmp_path / "c")
    before = count_votes(root, read_contest(root))
    room = Room(root)
    assert "All done" in joined(room, read_contest(root).ballots[0]).get("/judge").text
    assert count_votes(root, read_contest(root)) == before


def test_the_address_comes_from_the_interfaces(monkeypatch):
    def adapter(name, *ips):
        return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])

    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("docker0", "192.0.2.1"),
        adapter("eth0", "169.254.1.1", "198.51.100.7"),
        adapter("wlan0", ("fe80::1", 0, 0), "203.0.113.9"),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert choose_addresses(False) == ("127.0.0.1", ["127.0.0.1"])
    assert choose_addresses(True) == ("0.0.0.0", ["203.0.113.9", "198.51.100.7", "192.0.2.1"])
    assert choose_addresses(True, "room.example").shown == ["room.example"]
    del adapters[1:]
    with pytest.raises(InputError, match="no network"):
        choose_addresses(True)


def test_sixty_judges_lose_no_vote_when_the_server_is_killed(cgw, tmp_path):
    names = ",".join(f"j{n}" for n in range(60))
    options = "--judges", names, "--judges-per-sentence", 10
    root, made, _ = collected(cgw, tmp_path, plain_class(4), *options)
    wanted = {key: int(key[1:]) % 2 == 0 for ballot in made.ballots for key in ballot.items}
    acknowledged, cookies, halfway = {}, {}, threading.Event()

    def judge(ballot):
        try:
            if ballot.judge not in cookies:
                cookies[ballot.judge] = post(port, "/join", code=ballot.code)[1]
            for key in [key for key in ballot.items if key not in acknowledged]:
                answer = "yes" if wanted[key] else "no"
                assert post(port, "/vote", cookies[ballot.judge], id=key, answer=answer)[0] == 303
                acknowledged[key] = wanted[key]
                if 3 * len(acknowledged) > len(wanted):
                    halfway.set()
        except (OSError, http.client.HTTPException):
            assert halfway.is_set()

    with ThreadPoolExecutor(60) as judges:
        with serving(root) as (server, port, _):
            voting = judges.map(judge, made.ballots)
            assert halfway.wait(120)
            server.kill()
            list(voting)
        assert acknowledged.items() <= phone_votes(root).items()
        assert len(acknowledged) < len(wanted)
        with serving(root, port):
            assert "served already" in cgw("contest", "serve", root, "--port", 0)[2]
            list(judges.map(judge, made.ballots))
    assert phone_votes(root) == wanted
    assert count_votes(root, made).missing == {}


@pytest.mark.skipif(not shutil.which("prlimit"), reason="Needs prlimit.")
@pytest.mark.parametrize("limits", ["256:", "256:256"])
def test_a_vote_is_saved_with_more_connections_than_macos_allows_files(small, limits):
    root, made = small
    key = next(iter((ballot := made.ballots[0]).items))
    with serving(root, host=["prlimit", f"--nofile={limits}"]) as (_, port, _), ExitStack() as idle:
        cookie = post(port, "/join", code=ballot.code)[1]
        for _ in range(260):
            idle.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert post(port, "/vote", cookie, id=key, answer="yes")[0] == 303
    assert phone_votes(root) == {key: True}


def test_a_class_behind_one_address_joins_through_its_typos(small):
    root, made = small
    app, code = make_app(Room(root), "http://127.0.0.1/"), made.ballots[0].code
    for phone in (app.test_client() for _ in range(150)):
        assert f'value="{code[1:]}"' in phone.post("/join", data={"code": code[1:]}).text
        assert phone.post("/join", data={"code": code}).status_code == 303


def test_a_slip_says_what_to_do(small):
    assert (small[0] / "codes.html").read_text("utf-8").count("scan the QR code") == 3
