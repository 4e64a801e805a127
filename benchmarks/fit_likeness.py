"""Fits the weights that shortlist single rules, and prints them for hints/likeness.py.

    python -m benchmarks.fit_likeness FOLDER...

It deletes each rule that a dev sentence needs, and makes that rule as likely as it can among the
candidates (a softmax regression). The candidates are found with the present weights.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.ablation import ablations
from workbench.coach.hints.candidates import RuleFinder
from workbench.coach.hints.likeness import WEIGHTS
from workbench.coach.hints.single_rules import shortlist
from workbench.coach.trial import Situation
from workbench.team.folder import load_team

STEPS, RATE, DECAY = 3000, 0.1, 0.002


def fitted(choices: list[tuple[np.ndarray, int]]) -> np.ndarray:
    weights = np.zeros(len(WEIGHTS))
    for _ in range(STEPS):
        slope = np.zeros_like(weights)
        for features, right in choices:
            odds = np.exp((scores := features @ weights) - scores.max())
            slope += features[right] - odds @ features / odds.sum()
        weights += RATE * (slope / len(choices) - DECAY * weights)
    return weights


def main() -> None:
    choices = []
    for team in map(load_team, map(Path, sys.argv[1:])):
        for damaged, (words, *_) in ablations(team):
            deleted = next(iter(team.s1.sources.keys() - damaged.s1.sources.keys()))
            # Once among all that are scored, and once on the shortlist, where dev_gained is known.
            for found in (
                RuleFinder(damaged).fillings(words),
                shortlist(Situation(damaged, {}), words),
            ):
                if deleted in found:
                    rows = [[each.get(name, 0) for name in WEIGHTS] for each in found.values()]
                    choices.append((np.array(rows, float), list(found).index(deleted)))
    print(f"# From {len(choices)} choices")
    for name, weight in zip(WEIGHTS, fitted(choices), strict=True):
        print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    main()
