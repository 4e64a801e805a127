"""The manual against the product."""

import re

from docs.generate import DOCS, keys_page
from tests.driving import opened
from tests.support import said, team_of
from workbench.engine.parser import parser_of


async def test_the_tutorial(tmp_path):
    rows = re.findall(r"\| (press .*) \| `(.*)` \|", (DOCS / "tutorial.md").read_text("utf-8"))
    assert len(rows) > 10
    async with opened(tmp_path / "my-team", (80, 24)) as app:
        for actions, expected in rows:
            for verb, arguments in re.findall(r"(press|type)((?: `[^`]+`)+)", actions):
                names = re.findall("`([^`]+)`", arguments)
                if verb == "type":
                    await app.type(*names)
                    await app.app.workers.wait_for_complete()
                else:
                    await app.press(*(name.lower().replace("/", "underscore") for name in names))
            assert expected in app.screen, app.screen
        assert keys_page(app.app.workspace) == (DOCS / "keys.md").read_text("utf-8")
    assert (tmp_path / "my-team-export/S1.gr").exists()


def test_the_pattern_for_gaps():
    rules = (DOCS / "formats.md").read_text("utf-8").split("### Gaps")[1].split("```")[1]
    good = ["what does the king ride ?", "the ants that the king rides ride the horse ."]
    bad = ["what does the king ride the horse ?", "the king rides .", "what do the king ride ?"]
    verdicts = parser_of(team_of(rules).s1).parses([*map(said, good + bad)])
    assert verdicts == [True, True, False, False, False]
