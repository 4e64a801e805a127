import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support.builders import DATA, team_folder
from workbench.cli.main import main
from workbench.support.process import set_up_process
from workbench.team.new_folders import new_folder
from workbench.tui import preferences

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
set_up_process()


def pytest_addoption(parser):
    parser.addoption(
        "--update-snapshots", action="store_true", help="Rewrite tests/data/snapshots."
    )
    parser.addoption("--keys-seed", default="", help="Press other random keys.")


@pytest.fixture(autouse=True)
def own_preferences(tmp_path, monkeypatch):
    """No test reads or changes the preferences of whoever runs it, or depends on their terminal."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(preferences, "user_config_path", lambda *_, **__: tmp_path / "config/cgw")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def starter(tmp_path):
    new_folder(tmp_path / "team")
    return tmp_path / "team"


@pytest.fixture
def copy_of(tmp_path):
    """A copy of a team's folder that may be changed."""

    def copy(name):
        (tmp_path / name).mkdir()
        for file in team_folder(name).iterdir():
            shutil.copyfile(file, tmp_path / name / file.name)
        return tmp_path / name

    return copy


@pytest.fixture
def cgw(capsys):
    """Runs a command, and gives its exit code, stdout and stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(each) for each in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def case(tmp_path):
    return lambda name: shutil.copytree(DATA / "cases" / name, tmp_path / name)
