"""Saves are exact, and all or nothing."""

import os
import stat
from contextlib import nullcontext

import pytest

from tests.support.builders import posix_only
from workbench.support.errors import InputError
from workbench.support.files import read_text, save_texts


@pytest.mark.parametrize(
    "original",
    [
        b"1 A a\r\n1\tB\tOLD # c \r\n",
        b"\xef\xbb\xbf1 A a\n1 B OLD",
        b"1 A a\r\n1 B OLD\n\x0c\n1 C c\r1 D d\r\n",
        "# a\u2028# b\n1 B OLD\n".encode(),
    ],
)
def test_a_save_changes_only_the_edited_bytes(tmp_path, original):
    (tmp_path / "S1.gr").write_bytes(original)
    save_texts(tmp_path, {"S1.gr": read_text(tmp_path / "S1.gr").replace("OLD", "NEW")})
    assert (tmp_path / "S1.gr").read_bytes() == original.replace(b"OLD", b"NEW")


@posix_only
def test_a_save_keeps_links_and_modes(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "S1.gr").symlink_to("real")
    save_texts(tmp_path, {"S1.gr": "new"})
    assert (tmp_path / "S1.gr").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640


def test_a_failed_write_leaves_every_file_as_it_was(starter, monkeypatch):
    before = {path: path.read_bytes() for path in starter.iterdir()}
    outcomes = iter([None, None, OSError(28, "No space left on device")])

    def fsync(_):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match=r"S2\.gr could not be saved: No space"):
        save_texts(starter, {"S1.gr": "one", "S2.gr": "two"})
    assert {path: path.read_bytes() for path in starter.iterdir()} == before


@pytest.mark.parametrize(("failures", "saved"), [(2, True), (99, False)])
def test_a_held_file_is_tried_again_and_a_save_is_all_or_nothing(
    starter, monkeypatch, failures, saved
):
    before = {path: path.read_bytes() for path in starter.iterdir()}
    replace, attempts = os.replace, iter(range(100))

    def held(source, target):
        if str(target).endswith("S2.gr") and next(attempts) < failures:
            raise PermissionError(13, "The file is in use")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    with nullcontext() if saved else pytest.raises(InputError, match="No file was changed"):
        save_texts(starter, {"S1.gr": "one", "New.gr": "new", "S2.gr": "two"})
    new = {starter / "S1.gr": b"one", starter / "New.gr": b"new", starter / "S2.gr": b"two"}
    assert {path: path.read_bytes() for path in starter.iterdir()} == before | (
        new if saved else {}
    )
