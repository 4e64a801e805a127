"""The samples that are most worth a team's judgment."""

from collections.abc import Mapping

from workbench.analysis.samples import Sample
from workbench.coach.forecast import judge_trees, why_no_forecast
from workbench.coach.referee import referee_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.limits import MAX_CORRECTED_WORDS
from workbench.grammar.problem import InputError
from workbench.team.folder import Team

_SAMPLES = 1_000
_SEED = 1
"""Not the scored sequence's, whose start would then be judged bad ones first."""


def doubted_samples(team: Team, marks: Mapping[str, bool]) -> list[Sample]:
    """Shortest first."""
    team.require_readable()
    if not (referee := referee_of(team)):
        raise InputError(f"Doubts come with the forecast. {why_no_forecast(team)}")
    trees = sampler_of(team.s1).draw(range(_SAMPLES), _SEED, most_words=MAX_CORRECTED_WORDS)
    bad = judge_trees(team, referee, marks, trees).bad & trees.exists
    distinct = {trees.sentences[at]: at for at in bad.nonzero()[0].tolist()}
    return [Sample.of(trees.tree(distinct[words])) for words in sorted(distinct, key=len)]
