"""Split and Make agree, on the rule under the cursor. The team sorts the words itself."""

from collections.abc import Callable, Mapping, Sequence

from workbench.coach.fixes.features import Feature
from workbench.coach.fixes.manual_agreement import HandAgreement
from workbench.coach.fixes.shapes import Shape, Shapes
from workbench.coach.fixes.split import Split, choices_at, name_for
from workbench.coach.trial import Situation, Trial
from workbench.edit.safety import Edit
from workbench.grammar.read.lines import fields
from workbench.grammar.writing import is_valid_symbol
from workbench.learn.backoff import repair_changes
from workbench.support.diffs import diff_texts
from workbench.support.errors import InputError
from workbench.team.folder import Team
from workbench.tui.commands import key, save_or_undo
from workbench.tui.screens.dialogs import Prompt, ProposalView
from workbench.tui.screens.sorter import Sortable, Sorter
from workbench.tui.tools.context import Context, Cursor
from workbench.tui.tools.editor import cursor_on_rule

_FEATURES = {
    "Number": ("?n", ("sg", "pl")),
    "Case": ("?c", ("subj", "obj")),
    "Verb form": ("?v", ("base", "finite", "ing", "en")),
}


async def _rule_at(context: Context, cursor: Cursor, team: Team) -> tuple[Shapes, list[Shape]]:
    """The line's rules, longest first."""

    def work() -> Shapes:
        team.require_readable()
        return Shapes(team)

    shapes = await context.work("Reading the rules", work)
    own = [s for s in shapes.all if cursor[:2] in shapes.places[s] and not shapes.is_word_rule(s)]
    if not own:
        raise InputError("Put the cursor on one of S1's phrase rules, such as VP → Verb NP.")
    return shapes, sorted(own, key=lambda shape: -len(shape.rhs))


def _entries(shapes: Sequence[Shape]) -> list[Sortable]:
    return [Sortable(shape.lhs, " ".join(shape.rhs)) for shape in shapes]


async def split(context: Context) -> None:
    (cursor, symbol), team = cursor_on_rule(context), context.team
    shapes, rules = await _rule_at(context, cursor, team)
    rule = next((each for each in rules if symbol in each.rhs and shapes.is_symbol(symbol)), None)
    if not rule:
        raise InputError("Put the cursor on the symbol to split, on the right side of the rule.")
    written = fields(team.lines[cursor.file][cursor.line - 1])[2:]
    earlier = sum(field.text == symbol and field.end < cursor.column for field in written)
    positions = [at for at, token in enumerate(rule.rhs) if token == symbol]
    places = shapes.same_place(rule, positions[min(earlier, len(positions) - 1)])
    choices = sorted(choices_at(shapes, symbol), key=lambda shape: shape.lhs)
    question = f"What can {symbol} be in {rule}?"
    classes = await context.ask(Sorter(question, ("fits", "not here"), _entries(choices)))
    if not (banned := [shape for shape, out in zip(choices, classes, strict=True) if out]):
        raise InputError('Nothing was changed: put at least one choice into "not here".')

    def check(name: str) -> str:
        if not is_valid_symbol(name) or name in team.whole.nonterminals or name in team.vocabulary:
            raise InputError("Type a name with no spaces that no symbol or word has yet.")
        return ""

    name = await context.ask(Prompt("A name for those that fit", "", name_for(places), check))
    await _offer(context, team, f"Split {symbol}", Split(shapes, places, banned, name).changes)


async def make_agree(context: Context) -> None:
    (cursor, _), team = cursor_on_rule(context), context.team
    shapes, (rule, *_) = await _rule_at(context, cursor, team)
    positions = [at for at, token in enumerate(rule.rhs) if shapes.is_symbol(token)]
    if len(positions) > 2:
        entries = [Sortable(str(rule), rule.rhs[at]) for at in positions]
        left_out = await context.ask(Sorter("Which must agree?", ("agrees", "free"), entries))
        positions = [at for at, out in zip(positions, left_out, strict=True) if not out]
    if len(positions) < 2:
        raise InputError("It takes two symbols to agree, such as NP and VP in S1 → NP VP .")
    names = " and ".join(rule.rhs[at] for at in positions)
    name = [*_FEATURES][await context.choose(f"In what must {names} agree?", *_FEATURES)]
    variable, values = _FEATURES[name]
    while (own := team.reading.variables.get(variable)) and not set(values) <= set(own):
        variable += variable[-1]  # The team's variable of that name means something else.
    values = tuple(own or values)
    plan = HandAgreement(shapes, rule, positions)
    words = sorted(plan.words(), key=lambda shape: shape.lhs)
    if not words:
        raise InputError(
            f"No word is a {names} yet. First give some words those tags ({key('words')})."
        )
    sorter = Sorter(f"The {name.lower()} of each word.", ("any", *values), _entries(words))
    chosen = zip(words, await context.ask(sorter), strict=True)
    classes = {word: frozenset([values[number - 1]]) for word, number in chosen if number}
    feature = Feature(name.lower(), {variable: values})
    await _offer(context, team, f"Make {names} agree", lambda: plan.changes(feature, classes))


async def _offer(
    context: Context, team: Team, title: str, write: Callable[[], Mapping[str, str]]
) -> None:
    situation = Situation(team, context.session.judgments.marks.value)

    def work() -> tuple[Edit, list[str]]:
        trial = Trial(situation, write())
        trial.team.require_readable()
        if trial.edit.unparsed_words:
            trial = Trial(situation, {**trial.changes, **repair_changes(trial.team)})
        report = trial.edit.harm or "S1 keeps every dev and thumbs-up sentence."
        rows = trial.forecast.since(situation.forecast).rows() if trial.forecast else []
        return trial.edit, [report, *(f"Forecast: {row.brief}{row.change}" for row in rows)]

    edit, report = await context.work("Trying it", work)
    await context.ask(ProposalView(title, report, diff_texts(team.texts, edit.changes)))
    await context.apply(edit)
    context.tell(f"Done. {save_or_undo()}", "good")
