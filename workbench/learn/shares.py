"""S2's share of the start symbol: reading it, choosing it and writing it."""

import numpy as np

from workbench.edit.patch import reweighted
from workbench.engine.pcfg import Flags, Floats
from workbench.grammar.model import Rule
from workbench.learn.training import Training
from workbench.team.folder import Team


def backoff_share(team: Team) -> float:
    rules = team.whole.by_lhs[team.start]
    total = sum(rule.weight for rule in rules)
    return (
        sum(rule.weight for rule in rules if team.backoff.is_entry(rule)) / total if total else 0.0
    )


def best_share(training: Training, s1: Floats, s2: Floats, among: Flags | None = None) -> float:
    """The likeliest share, given each half's log2 probabilities. Neither half ever gets 0."""
    chosen = np.isfinite(np.maximum(s1, s2)) & (True if among is None else among)
    as_missed, odds = (
        training.as_missed[chosen],
        np.exp2(np.clip(s1[chosen] - s2[chosen], -500, 500)),
    )
    floor = min(0.25, 0.5 / max(1, len(as_missed)))
    low, high = floor, 1 - floor
    for _ in range(40):  # The likelihood is concave, so bisect on its slope.
        share = (low + high) / 2
        slope = (1 - as_missed) @ (
            (1 - odds) / (share + (1 - share) * odds)
        ) + as_missed.sum() / share
        low, high = (share, high) if slope > 0 else (low, share)
    return low


def cross_validated_shares(training: Training, s1: Floats, s2: Floats) -> Floats:
    """For each sentence, the share that the other folds choose."""
    shares = np.zeros(len(s1))
    for fold in training.folds:
        shares[fold] = best_share(training, s1, s2, ~fold)
    return shares


def with_share(team: Team, share: float) -> dict[str, str]:
    """Texts in which S2 has this share of the start rules' weights.

    One rule for S1 is written as a percentage. Several stay, since rounding them would change S1.
    """
    rules = team.whole.by_lhs[team.start]
    entries = team.backoff.entries
    own = [rule for rule in rules if not team.backoff.is_entry(rule)]

    def sharing(some: list[Rule], whole: float) -> dict[Rule, float]:
        total = sum(rule.weight for rule in some)
        return {rule: whole * (rule.weight / total if total else 1 / len(some)) for rule in some}

    if own[1:] and (kept := sum(rule.weight for rule in own)):
        return reweighted(team, sharing(entries, kept * share / (1 - share)), digits=3)
    weights = sharing(entries, 100 * share) | sharing(own, 100 * (1 - share))
    return reweighted(team, weights, digits=3)
