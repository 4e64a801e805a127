"""A laptop and a phone, as two network namespaces that only reach each other."""

import re
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack

import pytest

from tests.support.browsers import chromium
from tests.support.classroom import collected, plain_class, serving
from workbench.contest.judge.votes import phone_votes

LAPTOP, PHONE = "192.0.2.1", "192.0.2.2"
VISIT = """
import sys
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
for url, _, form in (step.partition(" ") for step in sys.argv[1:]):
    sys.stdout.buffer.write(browser.open(url, form.encode() or None, 30).read())
"""


@pytest.fixture
def hosts():
    """For each, what runs a command on it."""
    names = [f"cgw-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    with ExitStack() as made:
        for name in names:
            if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name]).returncode:
                pytest.skip("This user may not make network namespaces.")
            made.callback(subprocess.run, ["ip", "netns", "delete", name])
        steps = [f"-n {names[0]} link add wlan0 type veth peer name wlan0 netns {names[1]}"]
        for name, address in zip(names, (LAPTOP, PHONE), strict=True):
            steps += [f"-n {name} address add {address}/24 dev wlan0"]
            steps += [f"-n {name} link set {device} up" for device in ("lo", "wlan0")]
        if any(subprocess.run(["ip", *step.split()]).returncode for step in steps):
            pytest.skip("This system cannot join two network namespaces.")
        yield [["ip", "netns", "exec", name] for name in names]


def visit(host, *steps):
    command = [*host, sys.executable, "-c", VISIT, *steps]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_phone_scans_the_projector_and_votes(cgw, tmp_path, hosts):
    if not shutil.which("zbarimg"):
        pytest.skip("There is no reader of QR codes: install zbarimg.")
    (laptop, phone), (root, made, _) = hosts, collected(cgw, tmp_path, plain_class(2))
    with serving(root, host=laptop) as (_, port, _):
        assert "refused" in visit(phone, f"http://{LAPTOP}:{port}/").stderr
    with serving(root, 0, "--lan", host=laptop) as (_, port, key):
        page, picture = tmp_path / "projector.html", tmp_path / "projector.png"
        page.write_text(
            visit(laptop, f"http://127.0.0.1:{port}/projector?key={key}").stdout, "utf-8"
        )
        with chromium(1280, 720) as browser:
            browser.get(page.as_uri())
            browser.save_screenshot(picture)
        url = subprocess.check_output(["zbarimg", "-q", "--raw", picture], text=True).strip()
        assert url == f"http://{LAPTOP}:{port}/"
        first = next(iter((ballot := made.ballots[0]).items))
        seen = visit(phone, url, f"{url}join code={ballot.code}", f"{url}vote id={first}&answer=no")
        assert re.findall(r'id="place">(\d+)', seen.stdout) == ["1", "2"]
        assert "403" in visit(phone, f"{url}instructor?key={key}").stderr
    assert phone_votes(root) == {first: False}
