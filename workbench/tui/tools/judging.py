"""What a team can say of a sentence: its correction, its parse, or that it is bad."""

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Sentence, Words, tokenize_typed, too_long
from workbench.grammar.wording import counted, listed, spaced
from workbench.tui.commands import key, save_or_undo
from workbench.tui.screens.dialogs import Picker, Prompt
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Abandoned, Context
from workbench.tui.widgets.listing import Item

if TYPE_CHECKING:
    from workbench.analysis.discriminants import Claim

_MOST_PARSES = 500


def _subject(context: Context) -> Subject:
    if not (subject := context.session.subject.value):
        raise Abandoned
    return subject


async def correct(context: Context) -> None:
    subject, team, session = _subject(context), context.team, context.session
    vocabulary, text = team.known_words, " ".join(subject.words)

    def read(typed: str) -> Words:
        words = tokenize_typed(typed, vocabulary)
        if problem := too_long(Sentence(words)):
            raise InputError(problem.message)
        if strangers := [word for word in words if word not in vocabulary]:
            raise InputError(f"Use only the vocabulary. It lacks: {spaced(strangers)}")
        if words == subject.words:
            raise InputError("Change as few words as will make it English.")
        return words

    def check(typed: str) -> str:
        return f"This gets a thumbs-up: {' '.join(read(typed))}"

    words = read(await context.ask(Prompt("Correct the sentence", "", text, check, selected=False)))
    if session.judgments.mark(text, False) and session.judgments.mark(" ".join(words), True):
        session.select(replace(subject, correction=words, span=None))


async def take_advice(context: Context) -> None:
    advice = context.screen.advice
    if advice and advice.trial.before.team is context.team:
        await context.apply(advice.trial.edit)
        needs_more = advice.kind in ("hint", "guess") and not advice.completes
        then = "The sentence needs more: here is the next hint." if needs_more else save_or_undo()
        context.tell(f"Changed {listed(advice.changes)}. {then}", "good")


async def reject_example(context: Context) -> None:
    advice = context.screen.advice
    examples = [" ".join(words) for words in advice.examples] if advice else []
    items = [Item(text, "plain", text) for text in examples]
    chosen = await context.ask(Picker("Which of the hint's sentences is not English?", items))
    if context.session.judgments.mark(chosen, False):
        context.tell("It has a thumbs-down now, and no hint will let it in.", "good")


async def pin(context: Context) -> None:
    """The parse that is shown."""
    shown, judgments = context.screen.parse, context.session.judgments
    if not (shown and shown.in_s1 and (tree := shown.tree) and tree.label == context.team.s1.start):
        context.tell("Only S1's parse of a whole sentence can be pinned.", "warn")
        return
    text = " ".join(tree.words())
    is_pinned = text in judgments.pins.value and judgments.pins.value[text].flat() == tree.flat()
    judgments.pin(text, None if is_pinned else tree)
    advice = 'Pinned. To make it win, choose "Learn weights from the pinned parses" (Ctrl+P).'
    if shown.rank <= 1:
        advice = "Pinned. Every save now checks that it is the best parse."
    elif shown.ties_with_the_best:
        advice = "Pinned, but no weights can separate it from parse 1. That takes a new symbol."
    context.tell("Unpinned." if is_pinned else advice)


async def identify_parse(context: Context) -> None:
    from workbench.analysis.discriminants import best_question, claims_of

    subject, team = _subject(context), context.team

    def work() -> list[set["Claim"]]:
        from workbench.engine.forest import Forest
        from workbench.engine.parser import parser_of

        parses = Forest(parser_of(team.s1).chart(subject.words)).parses()
        return [claims_of(parse.tree) for parse in islice(parses, _MOST_PARSES)]

    left = dict(enumerate(await context.work("Comparing the parses", work), 1))
    while claim := best_question([*left.values()]):
        message = f"{claim.question(subject.words)}  ({counted(len(left), 'parse')} left)"
        answer = await context.choose(message, "Yes", "No", "Not sure")
        if answer == 2:
            left = {rank: claims - {claim} for rank, claims in left.items()}
        else:
            left = {rank: claims for rank, claims in left.items() if (claim in claims) != answer}
    if left:
        context.session.select(replace(subject, rank=min(left), sampled=None))
        context.tell(
            f"Parse {min(left)} fits your answers. {key('tree-pin')} pins it as the right one.",
            "good",
        )
