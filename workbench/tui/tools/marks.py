"""What a team can say of a sentence: its correction, or its right parse."""

from dataclasses import replace
from itertools import islice

from workbench.analysis.parses import Claim, best_question, claims_of
from workbench.engine.forest import Forest
from workbench.engine.parser import parser_of
from workbench.grammar.sentences import Sentence, Words, tokenize_typed, too_long
from workbench.support.errors import InputError
from workbench.support.wording import counted, quoted_words
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Prompt
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Abandoned, Context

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
            raise InputError(f"Use only the vocabulary. It lacks: {quoted_words(strangers)}")
        if words == subject.words:
            raise InputError("Change as few words as will make it English.")
        return words

    def check(typed: str) -> str:
        return f"This gets a thumbs-up: {' '.join(read(typed))}"

    words = read(await context.ask(Prompt("Correct the sentence", "", text, check, selected=False)))
    if session.judgments.mark(text, False) and session.judgments.mark(" ".join(words), True):
        session.select(replace(subject, correction=words, span=None))


async def pin(context: Context) -> None:
    """The parse that is shown."""
    shown, judgments = context.screen.parse, context.session.judgments
    if not (shown and shown.in_s1 and (tree := shown.tree) and tree.label == context.team.s1.start):
        context.tell("Only S1's parse of a whole sentence can be pinned.", "warn")
        return
    text = " ".join(tree.words())
    is_pinned = text in judgments.pins.value and judgments.pins.value[text].flat() == tree.flat()
    judgments.pin(text, None if is_pinned else tree)
    advice = f'Pinned. To make it win, choose "Weights" ({key("palette")}) and learn from the pins.'
    if shown.rank <= 1:
        advice = "Pinned. Every save now checks that it is the best parse."
    elif shown.ties_with_the_best:
        advice = "Pinned, but no weights can separate it from parse 1. That takes a new symbol."
    context.tell("Unpinned." if is_pinned else advice)


async def identify_parse(context: Context) -> None:
    subject, team = _subject(context), context.team

    def work() -> list[set[Claim]]:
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
