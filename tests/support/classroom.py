"""Downloads as learning platforms make them, and a server to judge on."""

import http.client
import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from urllib.parse import urlencode

from workbench.contest.record import read_contest

NOUNS = [f"{a}{b}" for a in "bcdfg" for b in ("ato", "eso", "ino", "ollo")]
WORDS = " ".join([*NOUNS, "el ve y niño ."])


def files_of(number):
    """A small grammar, whose subject no other team has."""
    subject = NOUNS[number]
    return {
        "S1.gr": f"99 START S1\n1 START S2\n1 S1 el {subject} ve NP .\n9 NP el N\n1 NP el N y NP\n",
        "S2.gr": "1 S2 W\n1 S2 W S2\n" + "".join(f"1 W {word}\n" for word in WORDS.split()),
        "Vocab.gr": "".join(f"1 N {noun}\n" for noun in NOUNS),
        "allowed_words.txt": WORDS,
    }


def under(prefix, files):
    return {prefix + name: text for name, text in files.items()}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def written(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def plain_class(size):
    return {k: v for n in range(size) for k, v in under(f"t{n}/", files_of(n)).items()}


def collected(cgw, tmp_path, files, *options):
    teams, root = written(tmp_path / "teams", files), tmp_path / "c"
    code, out, err = cgw("contest", "collect", teams, root, "--seed", 1, *options)
    assert code == 0, err
    return root, read_contest(root), out


def refused(cgw, tmp_path, files, *options):
    teams, root = written(tmp_path / "teams", files), tmp_path / "c"
    code, _, err = cgw("contest", "collect", teams, root, *options)
    assert code == 2
    assert not root.exists()
    return err


def vote_on_all(root, verdict):
    for ballot in read_contest(root).ballots:
        lines = [f"{key},,{'ny'[verdict(text)]}\n" for key, text in ballot.items.items()]
        (root / "ballots" / ballot.file).write_text("id,sentence,grammatical\n" + "".join(lines))


def scored(cgw, root, *options):
    code, out, err = cgw("contest", "score", root, "--json", *options)
    assert code == 0, err
    return json.loads(out)


@contextmanager
def serving(root, port=0, *options, host=()):
    """Gives the process, its port and the instructor's key. `host` is a command to run it under."""
    run = "from workbench.cli.main import main; main()"
    command = [
        *host,
        sys.executable,
        "-c",
        run,
        "contest",
        "serve",
        root,
        f"--port={port}",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            found = re.search(r"127\.0\.0\.1:(\d+)/projector\?key=(\w+)", server.stdout.readline())
            yield server, int(found[1]), found[2]
        finally:
            server.kill()


def post(port, path, cookie="", **form):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookie}
        connection.request("POST", path, urlencode(form), headers)
        response = connection.getresponse()
        return response.status, response.getheader("Set-Cookie", "").partition(";")[0]
    finally:
        connection.close()
