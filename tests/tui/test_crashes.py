"""These fail when Textual changes the private names that tui/crashes.py relies on."""

import re
import tempfile
from pathlib import Path

import pytest
from textual.app import App

from tests.support.builders import PROJECT
from workbench.tui.crashes import CrashReportingApp


class Failing:
    def on_mount(self):
        raise ZeroDivisionError


@pytest.mark.parametrize("base", [App, CrashReportingApp])
async def test_a_crash_is_reported_in_the_place_of_textuals_traceback(
    base, tmp_path, monkeypatch, capfd
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    app = type("FailingApp", (Failing, base), {})()
    await app.run_async(headless=True)
    assert ("Traceback" in "".join(capfd.readouterr())) == (base is App)
    if base is not App:
        assert "ZeroDivisionError" in Path(app.fault.split("the file ")[1]).read_text("utf-8")


def test_no_other_module_uses_those_names():
    private = re.compile(r"\b_(handle_exception|exit_renderables|border_(sub)?title)\b")
    files = (PROJECT / "workbench").rglob("*.py")
    assert [file.name for file in files if private.search(file.read_text("utf-8"))] == [
        "crashes.py"
    ]
