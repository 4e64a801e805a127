"""Makes S2 accept every string of allowed words, and leaves the team's own rules as they are."""

from workbench.analysis.problems.gaps import find_gap, words_to_accept
from workbench.learn.bigram import UNIFORM_SYMBOLS, uniform_rules
from workbench.learn.proposal import Proposal, measured
from workbench.learn.s2_text import write_backoff
from workbench.team.backoff import BACKOFF_SYMBOL
from workbench.team.folder import Team

_TITLE = "Repair S2"
_SHARE_OF_S2 = 0.05


def repair_changes(team: Team) -> dict[str, str]:
    """Nothing where S2 is whole already."""
    team.require_readable()
    if find_gap(team)[1] is None:
        return {}
    earlier = [r for r in team.whole.rules if not UNIFORM_SYMBOLS.isdisjoint((r.lhs, *r.rhs))]
    own = sum(
        rule.weight for rule in team.whole.by_lhs.get(BACKOFF_SYMBOL, ()) if rule not in earlier
    )
    rules = uniform_rules(words_to_accept(team), own * _SHARE_OF_S2 / (1 - _SHARE_OF_S2) or 1)
    heading = ["a last resort for any string of allowed words, whatever tags they have."]
    return write_backoff(team, heading, rules, set(earlier))


def propose_repair(team: Team) -> Proposal:
    changes = repair_changes(team)
    if not changes:
        return Proposal(_TITLE, notes=["S2 already accepts every string that was tried."])
    note = (
        "S2 gains a last resort that lists every allowed word itself, so moving words between "
        "tags can never break it again. Your own S2 rules stay as they are."
    )
    return measured(team, Proposal(_TITLE, changes, [note]), "nothing")
