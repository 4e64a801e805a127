"""Fits the weights in workbench/analysis/why/ranking.py, and prints them.

    python -m benchmarks.fit_ranking FOLDER...

Rules are deleted as in the ablation benchmark, but no judged sentence is used: a repair is good if
it agrees with the intact grammar on samples from all the folders. The weights maximise the softmax
probability of the good repairs, pulled toward 0.
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, repeat
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks.ablation import Referee, ablations, accepted
from workbench.analysis.samples import samples
from workbench.analysis.why.candidates import RuleFinder
from workbench.analysis.why.ranking import WEIGHTS
from workbench.engine.pcfg import Flags, Floats
from workbench.grammar.sentences import Words
from workbench.team.folder import load_team

CANDIDATES = 120
PULL = 0.15

Case = tuple[Floats, Flags]


def short_samples(folder: Path, number: int) -> list[Words]:
    drawn = islice(samples(load_team(folder).s1), number)
    return [tree.words() for tree, _ in drawn if tree and 2 < len(tree.words()) < 13]


def cases(folder: Path, pool: list[Words]) -> list[Case]:
    team, dice = load_team(folder), random.Random(0)
    others = [words for words, ok in zip(pool, accepted(team.s1, pool), strict=True) if not ok]
    referee = Referee(team, pool, dice.sample(others, 250))
    found = []
    trials = [(d, w) for d, lost in ablations(team) for w in dice.sample(lost, min(2, len(lost)))]
    for damaged, words in trials:
        lost = referee.lost(damaged)[:40]
        ranked = RuleFinder(damaged).ranked(words)[:CANDIDATES]
        good = np.array([referee.approves(damaged, rule, words, lost) for rule, _ in ranked])
        if good.any():
            found.append(
                (np.array([[f[name] for name in WEIGHTS] for _, f in ranked], float), good)
            )
    print(f"{folder.name}: {len(found)} cases", file=sys.stderr)
    return found


def loss(weights: Floats, data: list[Case]) -> tuple[float, Floats]:
    total, slope = PULL * weights @ weights, 2 * PULL * weights
    for features, good in data:
        scores = features @ weights
        total += logsumexp(scores) - logsumexp(scores[good])
        slope = slope + softmax(scores) @ features - softmax(scores[good]) @ features[good]
    return total, slope


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:]]
    pool = [words for folder in folders for words in short_samples(folder, 200)]
    with ProcessPoolExecutor() as workers:
        data = [case for own in workers.map(cases, folders, repeat(pool)) for case in own]
    fitted = minimize(loss, np.array([*WEIGHTS.values()]), args=(data,), jac=True).x
    for name, weight in zip(WEIGHTS, fitted, strict=True):
        print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    main()
