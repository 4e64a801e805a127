"""Tagging words."""

from workbench.analysis.edits import with_rules
from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.wording import counted
from workbench.tui.screens.words import WordsView
from workbench.tui.tools.context import Context


async def words(context: Context) -> None:
    team = context.team

    def survey() -> Vocabulary:
        team.require_readable()
        vocabulary = Vocabulary(team)
        _ = vocabulary.tags, vocabulary.producible, vocabulary.suggested_tags  # Cached for the UI.
        return vocabulary

    rules = await context.ask(WordsView(await context.work("Reading the vocabulary", survey)))

    def tag() -> dict[str, str]:
        from workbench.learn.repair import repair_changes

        changes = with_rules(team, rules)
        return changes | repair_changes(team.edited(changes))

    if rules:
        context.edit(team, await context.work("Tagging", tag))
        added = f"Gave {counted(len(rules), 'word')} the tag {rules[0].lhs}."
        context.tell(f"{added} Use it in a rule of S1.gr, then Ctrl+S.", "good")
