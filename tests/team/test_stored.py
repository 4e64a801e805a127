"""What each release stored opens whole. That release wrote tests/data/stored itself."""

import json
import shutil

import pytest

from tests.support.builders import DATA
from tests.support.driving import opened
from workbench.team.history import History
from workbench.team.marks import read_marks, read_pins


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(DATA / "stored/version-1", tmp_path / "stored")


async def test_marks_pins_history_and_a_draft(stored):
    folder = stored / "team"
    assert read_marks(folder) == {"owls hunt .": True, "mice hunt owls .": False}
    assert (
        repr(read_pins(folder))
        == "{'owls hunt mice .': (START (S1 (NP owls) (VP hunt (NP mice)) .))}"
    )
    history = History(folder)
    first, second = history.versions()
    assert first.note == "before saved S1.gr"
    assert second.note == "saved S1.gr"
    assert second.figures == {"covered": 2, "cross_entropy": 1.0, "good": 9, "judged": 10}
    assert history.texts(second)["S1.gr"] == history.texts(first)["S1.gr"] + "1 VP sleep\n"
    async with opened(folder) as app:
        await app.press("enter", "ctrl+s", "f9")
        assert "before saved S1.gr" in app.screen
    assert (folder / "S1.gr").read_text() == history.texts(second)["S1.gr"] + "1 NP NP and NP"


@pytest.mark.parametrize("version", [1, 2])
def test_a_contest_gives_the_same_standings(tmp_path, cgw, version):
    stored = shutil.copytree(DATA / f"stored/version-{version}", tmp_path / "stored")
    code, out, _ = cgw("contest", "score", stored / "contest", "--json")
    then, now = json.loads((stored / "standings.json").read_text()), json.loads(out)
    for old, new in zip(then.pop("teams"), now["teams"], strict=True):
        assert new["cross_entropy"] == pytest.approx(old.pop("cross_entropy"))
        assert {key: new[key] for key in old} == old
    assert code == 0
    assert {key: now[key] for key in then} == then
