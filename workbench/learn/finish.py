"""All that is worth doing to the weights and to S2 before handing in, as one proposal."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.analysis.problems.check import find_errors
from workbench.coach.forecast import forecast
from workbench.learn.backoff import propose_backoff
from workbench.learn.proposal import Proposal, measured
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.wording import counted, listed, shortened
from workbench.team.folder import Team

_GOOD_ENOUGH = 0.92


def propose_finish(team: Team, marks: Mapping[str, bool]) -> Proposal:
    found, done, changes = forecast(team, marks), [], dict[str, str]()
    steps = {"trained S2": propose_backoff, "tuned the weights to the sentences": propose_tuning}
    good = found.grammaticality if found and not found.caveat else None
    if good is not None and good < _GOOD_ENOUGH:
        changes |= propose_sample_weights(team, marks).changes
        done += ["made bad samples rare"] if changes else []
    for name, propose in steps.items():
        if more := propose(team.edited(changes)).changes:
            changes |= more
            done.append(name)
    proposal = measured(team, Proposal("Finish", changes), "weights", marks=marks)
    errors = find_errors(proposal.edit.after if proposal.edit else team)
    checked = "The check finds no error."
    if errors:
        checked = (
            f"The check finds {counted(len(errors), 'error')}. The first: "
            f"{shortened(str(errors[0]), 160)}"
        )
    notes = [
        f"cgw has {listed(done)}."
        if done
        else "The weights and S2 are as good as cgw can make them.",
        checked,
    ]
    return replace(proposal, notes=notes)
