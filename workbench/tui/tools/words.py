"""Tagging words."""

from functools import partial

from workbench.analysis.vocabulary import Vocabulary
from workbench.edit.patch import Patch
from workbench.grammar.model import Rule
from workbench.support.wording import counted, listed
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.screens.words import WordsPlace, WordsView
from workbench.tui.tools.context import Context


def _survey(team: Team) -> Vocabulary:
    team.require_readable()
    vocabulary = Vocabulary(team)
    _ = vocabulary.tags, vocabulary.producible  # These are cached for the UI.
    _ = vocabulary.suggested_tags, vocabulary.all_headings
    return vocabulary


def _tagged(team: Team, rules: list[Rule]) -> dict[str, str]:
    return Patch(team).add_rules(rules).changes()


async def words(context: Context) -> None:
    """Until Esc."""
    place = WordsPlace()
    while True:
        team = context.team
        vocabulary = await context.work("Reading the vocabulary", partial(_survey, team))
        if rules := await context.ask(WordsView(vocabulary, place)):
            changes = await context.work("Tagging", partial(_tagged, team, rules))
            await context.apply(context.plan(team, changes))
            tags, count = dict.fromkeys(r.lhs for r in rules), len({rule.rhs for rule in rules})
            place.news = f"Tagged {counted(count, 'word')} as {listed(tags)}."
            context.tell(f"{place.news} Use it in a rule of S1.gr, then {key('save')}.", "good")
