"""The manual against the product."""

import re

from docs.generate import DOCS, keys_page
from tests.support.builders import said, team_of
from tests.support.driving import opened
from tests.support.terminal import in_terminal, needs_terminal
from workbench import load
from workbench.engine.parser import parser_of
from workbench.team.new_folders import new_folder


@needs_terminal
def test_the_tutorial_in_a_real_terminal(tmp_path):
    rows = re.findall(
        r"\| ((?:press|type) .*) \| `(.*)` \|", (DOCS / "tutorial.md").read_text("utf-8")
    )
    assert len(rows) > 10
    new_folder(tmp_path / "my-team")
    with in_terminal(tmp_path / "my-team") as app:
        app.until("S1 2/27")
        for actions, expected in rows:
            for verb, arguments in re.findall(r"(press|type)((?: `[^`]+`)+)", actions):
                for name in re.findall("`([^`]+)`", arguments):
                    app.press(name.replace("\\|", "|") if verb == "type" else name.lower())
            app.until(expected)
    team = load(tmp_path / "my-team")
    assert team.forecast().grammaticality > 0.95
    assert team.report().as_json()["lines"]["hint"] == 0
    assert (tmp_path / "my-team-export/S1.gr").exists()


async def test_the_page_of_keys(starter):
    async with opened(starter) as app:
        assert keys_page(app.app.workspace) == (DOCS / "keys.md").read_text("utf-8")


def test_the_pattern_for_gaps():
    rules = (DOCS / "formats.md").read_text("utf-8").split("### Gaps")[1].split("```")[1]
    good = ["what does the king ride ?", "the ants that the king rides ride the horse ."]
    bad = ["what does the king ride the horse ?", "the king rides .", "what do the king ride ?"]
    verdicts = parser_of(team_of(rules).s1).parses([*map(said, good + bad)])
    assert verdicts == [True, True, False, False, False]
