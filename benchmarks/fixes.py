"""Plays a team that takes the first fix for one bad sample after another, and then tunes.

    python -m benchmarks.fixes JUDGED OUT FOLDER...

It stops after twenty fixes, or a hundred samples. JUDGED is as for benchmarks.hints.
The grammars that result are written to OUT.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.hints import HEADINGS, Scorer
from workbench.analysis.scores import score_team
from workbench.coach.fault_report import find_fault
from workbench.coach.trial import Situation
from workbench.grammar.sentences import Sentence
from workbench.support.files import create_folder
from workbench.support.process import set_up_process
from workbench.team.folder import Team, load_team


def following_fixes(team: Team, seconds: list[float], kinds: Counter[str]) -> Team:
    tried = set()
    while len(tried) < 100 and kinds.total() - kinds["none"] < 20:
        samples = Situation(team, {}).forecast.samples
        bad = (
            words
            for words, is_bad in zip(samples.trees.sentences, samples.bad, strict=True)
            if is_bad
        )
        if not (words := next((w for w in bad if 0 < len(w) <= 15 and w not in tried), None)):
            break
        tried.add(words)
        began = time.perf_counter()
        fixes = find_fault(Situation(team, {}), words).with_fixes().fixes
        seconds.append(time.perf_counter() - began)
        kinds[fixes[0].kind if fixes else "none"] += 1
        team = team.edited(fixes[0].changes) if fixes else team
    return team


def main(half: slice = slice(1, None, 2)) -> None:
    from workbench.learn.backoff import propose_backoff
    from workbench.learn.sample_weights import propose_sample_weights

    set_up_process()
    scorer, out = Scorer(Path(sys.argv[1]), half), Path(sys.argv[2])
    print(HEADINGS)
    for folder in map(Path, sys.argv[3:]):
        team, seconds, kinds = load_team(folder), [], Counter()
        scorer.row(folder.name, team)
        fixed = following_fixes(team, seconds, kinds)
        scorer.row(", ".join(f"{n} {kind}" for kind, n in kinds.most_common()), fixed, seconds)
        gone = 1 - Situation(fixed, {}).parsed(Situation(team, {}).bad).mean()
        grown = sum(len(fixed.lines[name]) - len(lines) for name, lines in team.lines.items())
        print(f"| {gone:.0%} of its first bad samples are gone, and it has {grown} more lines |")
        tuned = fixed.edited(propose_sample_weights(fixed, {}).changes)
        entropies = []
        for name, each in (("fixed", fixed), ("tuned", tuned)):
            create_folder(out / f"{folder.name}-{name}", each.texts)
            trained = each.edited(propose_backoff(each).changes)
            entropies.append(
                score_team(trained, [*map(Sentence, scorer.good)]).cross_entropy_of_rest
            )
        scorer.row(f"tuned, {entropies[1] - entropies[0]:+.2f} bits/word after backoff", tuned)


if __name__ == "__main__":
    main()
