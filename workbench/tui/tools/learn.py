"""The learning tools: each shows its proposal, and writes only what is accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.coach.write_up import WriteUp
from workbench.grammar.sentences import Sentence, read_sentence_file
from workbench.learn.backoff import propose_backoff
from workbench.learn.finish import propose_finish
from workbench.learn.mix import propose_mix
from workbench.learn.pins import propose_pinned
from workbench.learn.proposal import Proposal
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.diffs import diff_texts
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Picker, Prompt, ProposalView
from workbench.tui.tools.context import Context
from workbench.tui.tools.export import export
from workbench.tui.tools.paths import existing, typed_path
from workbench.tui.tools.save import save_changes
from workbench.tui.widgets.listing import Item


async def weights(context: Context) -> None:
    judgments = context.session.judgments
    tools: dict[str, Callable[[Team], Proposal]] = {
        "Tune for good samples: make the bad ones rare": partial(
            propose_sample_weights, marks=judgments.marks.value
        ),
        "Learn weights from the pinned parses": partial(propose_pinned, pins=judgments.pins.value),
    }
    from_sentences: dict[str, Callable[[Team, Sequence[Sentence]], Proposal]] = {
        "Train S2, the safety net, on sentences": propose_backoff,
        "Tune all the weights to the sentences (EM)": propose_tuning,
        "Set the best mix of S1 and S2": propose_mix,
    }
    items = [Item(title, "plain", title) for title in (*from_sentences, *tools)]
    chosen = await context.ask(Picker("Weights: Finish does the first two for you", items))
    if chosen in tools:
        await offer(context, tools[chosen])
    else:
        extra = await _more_sentences(context)
        await offer(context, lambda team: from_sentences[chosen](team, extra))


async def finish(context: Context) -> None:
    marks = context.session.judgments.marks.value

    def propose(team: Team) -> Proposal:
        proposal = propose_finish(team, marks)
        then = "Accepting saves your files, writes a page for your write-up, and exports a folder."
        return replace(proposal, notes=[*proposal.notes, then])

    await offer(context, propose, goes_on=True)
    context.tell("")
    team = context.team

    def write_up() -> Path:
        context.session.buffers.recorder.flush()
        return WriteUp(context.session.coaching.situation(team)).write()

    page = f"For your write-up, build on {await context.work('Writing the page', write_up)}"
    own = f"If your instructor uses cgw, hand in {team.layout.root.resolve()} instead."
    await export(context, team.layout.grader, own, page)


async def _more_sentences(context: Context) -> Sequence[Sentence]:
    question = "This learns from the dev and thumbs-up sentences. Add a file of more?"
    hint = "Type its path, or just press Enter."
    typed = await context.ask(Prompt(question, hint, check=existing, optional=True))
    return read_sentence_file(typed_path(typed)) if typed else ()


async def offer(
    context: Context, propose: Callable[[Team], Proposal], *, goes_on: bool = False
) -> None:
    team = context.team

    def work() -> tuple[Proposal, str]:
        proposal = propose(team)
        return proposal, diff_texts(team.texts, proposal.changes)

    proposal, diff = await context.work("Learning", work)
    await context.ask(ProposalView(proposal.title, proposal.report(), diff, goes_on=goes_on))
    if proposal.edit:
        await context.apply(proposal.edit)
    await save_changes(context, proposal.title)
    context.tell(f"Saved. {key('undo')} takes it back.", "good")
