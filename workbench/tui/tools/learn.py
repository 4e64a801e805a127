"""The learning tools: each shows its proposal, and writes only what is accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench.grammar.sentences import Sentence, read_sentence_file
from workbench.learn.backoff import propose_backoff
from workbench.learn.finish import propose_finish
from workbench.learn.mix import propose_mix
from workbench.learn.perceptron import propose_pinned
from workbench.learn.proposal import Proposal
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.diffs import diff_texts
from workbench.support.files import create_folder
from workbench.team.folder import Team
from workbench.treebank.induction import propose_induction
from workbench.treebank.reader import read_treebank
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Prompt, ProposalView
from workbench.tui.tools.context import Context
from workbench.tui.tools.export import export
from workbench.tui.tools.paths import ask_for_new_folder, existing, typed_path
from workbench.tui.tools.save import save_changes


async def train_backoff(context: Context) -> None:
    extra = await _more_sentences(context, "Train S2")
    context.session.coaching.has_tried_training = True
    await offer(context, lambda team: propose_backoff(team, extra))


async def tune(context: Context) -> None:
    extra = await _more_sentences(context, "Tune the weights")
    await offer(context, lambda team: propose_tuning(team, extra))


async def tune_samples(context: Context) -> None:
    marks = context.session.judgments.marks.value
    await offer(context, lambda team: propose_sample_weights(team, marks))


async def finish(context: Context) -> None:
    marks = context.session.judgments.marks.value

    def propose(team: Team) -> Proposal:
        proposal = propose_finish(team, marks)
        then = "Accepting saves your files, and then exports a folder to hand in."
        return replace(proposal, notes=[*proposal.notes, then])

    await offer(context, propose, goes_on=True)
    context.tell("")
    await export(context, context.team.layout.grader)


async def set_mix(context: Context) -> None:
    extra = await _more_sentences(context, "Set the mix")
    await offer(context, lambda team: propose_mix(team, extra))


async def learn_from_pins(context: Context) -> None:
    pins = context.session.judgments.pins.value
    await offer(context, lambda team: propose_pinned(team, pins))


async def induce(context: Context) -> None:
    prompt = Prompt("The file or folder of Penn-bracketed trees", "Type its path.", check=existing)
    trees, out = typed_path(await context.ask(prompt)), await ask_for_new_folder(context, "trees")

    def work() -> tuple[Proposal, str]:
        proposal = propose_induction(read_treebank(trees), out)
        return proposal, diff_texts({}, proposal.changes)

    proposal, diff = await context.work("Learning", work)
    await context.ask(ProposalView(proposal.title, proposal.report(), diff))
    create_folder(out, proposal.changes)
    await context.choose(f"Done. To open it, quit and run: cgw {out}")


async def _more_sentences(context: Context, verb: str) -> Sequence[Sentence]:
    question = f"{verb} from the dev and thumbs-up sentences. Add a file of more?"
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
