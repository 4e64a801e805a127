"""The forecast against the truth, on the even lines of a contest's grammatical sentences.

python -m benchmarks.forecast GRAMMATICAL FOLDER...
"""

import math
import sys
from pathlib import Path
from statistics import mean

from workbench.analysis.scores import score_team
from workbench.coach.forecast import forecast
from workbench.grammar.sentences import read_sentence_file
from workbench.team.folder import load_team


def main(half: slice = slice(1, None, 2)) -> None:
    sentences = read_sentence_file(Path(sys.argv[1]))[half]
    recall_errors, entropy_errors = [], []
    print(
        "| Folder | Recall | Forecast | Bits/word | Forecast | Grammatical "
        "|\n|---|--:|--:|--:|--:|--:|"
    )
    for folder in filter(Path.is_dir, map(Path, sys.argv[2:])):
        team = load_team(folder)
        found, truth = forecast(team, {}), score_team(team, sentences)
        recall, entropy = truth.covered / len(sentences), truth.cross_entropy_of_rest
        recall_errors.append(100 * abs(found.recall - recall))
        if math.isfinite(entropy + found.cross_entropy_of_parsed):
            entropy_errors.append(abs(found.cross_entropy_of_parsed - entropy))
        print(
            f"| {folder.name} | {recall:.0%} | {found.recall:.0%} | {entropy:.2f} | "
            f"{found.cross_entropy_of_parsed:.2f} | {found.grammaticality:.0%} |"
        )
    print(f"\nMean error: {mean(recall_errors):.1f} points, {mean(entropy_errors):.2f} bits/word")


if __name__ == "__main__":
    main()
