"""The best weights for the two start rules."""

from collections.abc import Sequence

import numpy as np

from workbench.grammar.sentences import Sentence
from workbench.learn.backoff import unseen_backoff_scores
from workbench.learn.proposal import Proposal, measured
from workbench.learn.shares import backoff_share, best_share, cross_validated_shares, with_share
from workbench.learn.training import log2_probs, split_at_start, training_text
from workbench.render.plots import line_plot
from workbench.support.errors import InputError
from workbench.team.folder import Team


def propose_mix(team: Team, extra: Sequence[Sentence] = ()) -> Proposal:
    training = training_text(team, extra)
    s1 = log2_probs(split_at_start(team)[0], training.words)
    s2 = unseen_backoff_scores(team, training)
    if not team.mixes or np.isinf(s2).all():
        raise InputError(
            "There is nothing to mix until the start symbol leads to S1 and to an S2 that parses "
            f'these sentences. Choose "Repair S2", or run: cgw backoff {team.layout.root} --repair'
        )
    share = best_share(training, s1, s2)

    def point(s1_percent: float) -> tuple[float, float]:
        return s1_percent, training.figure(s1, s2, 1 - s1_percent / 100).bits_per_word

    plot = line_plot(
        [point(percent) for percent in range(1, 100)],
        "Bits per word against S1's weight out of 100 (● is the best)",
        (66, 11),
        range(0, 101, 25),
        point(100 * (1 - share)),
    )
    notes = [f"The best mix is S1 {100 * (1 - share):.0f} : S2 {100 * share:.0f}.", *training.notes]
    cross_validated = (
        training.figure(s1, s2, backoff_share(team)),
        training.figure(s1, s2, cross_validated_shares(training, s1, s2)),
    )
    proposal = Proposal("Set the mix", with_share(team, share), notes, plot=plot)
    return measured(team, proposal, "nothing", training.sentences, cross_validated)
