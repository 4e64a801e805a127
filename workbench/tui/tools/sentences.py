"""Trying a sentence of one's own, and adding it to the dev file."""

from workbench.grammar.sentences import Sentence, tokenize_typed, too_long
from workbench.grammar.writing import append_lines
from workbench.support.errors import InputError
from workbench.support.wording import quoted_words
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Prompt
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Context
from workbench.tui.tools.save import save_changes


async def try_sentence(context: Context) -> None:
    team, session = context.team, context.session
    vocabulary = team.known_words

    def read(typed: str) -> Subject:
        symbol, colon, phrase = typed.partition(": ")
        if colon and symbol in team.s1.nonterminals:
            return Subject(tokenize_typed(phrase, vocabulary), symbol=symbol)
        return Subject(tokenize_typed(typed, vocabulary))

    def reading(typed: str) -> str:
        words = read(typed).words
        if problem := too_long(Sentence(words)):
            raise InputError(problem.message)
        strangers = [word for word in words if word not in vocabulary]
        warning = (
            f"\nNot in the vocabulary: {quoted_words(strangers)}. {key('words')} lists the words."
            if strangers
            else ""
        )
        return f"Read as: {' '.join(words)}{warning}"

    hint = "For a phrase, put its symbol first. NP: the …"
    subject = read(await context.ask(Prompt("Try a sentence", hint, check=reading)))
    if not subject.symbol:
        session.try_sentence(subject.words)
        context.tell(
            f"{key('dev-choose')} opens it, {key('dev-add')} adds it to the dev file, and "
            f"{key('dev-remove')} removes it."
        )
    context.screen.action_pane("tree" if subject.symbol else "dev")
    session.select(subject)


async def add_to_dev(context: Context) -> None:
    """The selected sentence."""
    session, subject = context.session, context.session.subject.value
    if not subject or not subject.words or subject.symbol:
        context.tell(f"First try a sentence ({key('try-sentence')}).", "warn")
        return
    if subject.is_bad:
        context.tell("That sentence is not English, so it does not belong in the dev file.", "warn")
        return
    name = session.buffers.sentence_file
    if name not in session.buffers.files:
        raise InputError(f"{name} cannot be read. Problems ({key('pane-problems')}) says why.")
    text = session.buffers.files[name].current
    if list(subject.words) not in map(str.split, text.split("\n")):
        changes = {name: append_lines(text, [" ".join(subject.words)])}
        await context.apply(context.plan(context.team, changes), reveal=False)
    await save_changes(context, only=[name])
    session.try_sentence(None)
    context.tell(f"It is in {name} now.", "good")
