"""Plants one over-generating rule, marks 40 samples, and looks for the rule among the suspects.

    python -m benchmarks.suspects FOLDER

A plant is one of S1's own rules with a symbol replaced, dropped or added, at its left side's
median weight. A sample is marked by whether the intact grammar parses it. Plants that give fewer
than three bad samples are passed over.
"""

import random
import sys
from itertools import count, islice
from pathlib import Path
from statistics import median

from workbench.analysis.edits import with_rules
from workbench.analysis.samples import samples
from workbench.analysis.thumbs import Thumbs
from workbench.engine.parser import parser_of
from workbench.grammar.model import Rule
from workbench.team.folder import Team, load_team

PLANTS = 50


def plant(team: Team, dice: random.Random) -> Rule:
    live = team.s1.reachable()
    model = dice.choice([r for r in team.s1.rules if r.lhs in live - team.s1.tags - {team.start}])
    at, symbol = dice.randrange(max(1, len(model.rhs))), dice.choice(sorted(live - {team.start}))
    middle = dice.choice([(symbol,), (), (symbol, *model.rhs[at : at + 1])])
    rhs = model.rhs[:at] + middle + model.rhs[at + 1 :] or (symbol,)
    return Rule(model.lhs, rhs, median(rule.weight for rule in team.s1.by_lhs[model.lhs]))


def main() -> None:
    team, ranks = load_team(Path(sys.argv[1])), []
    for seed in count():
        rule = plant(team, random.Random(seed))
        planted = team.edited(with_rules(team, [rule]))
        drawn = [tree.words() for tree, _ in islice(samples(planted.s1, seed=seed), 40) if tree]
        marks = dict(zip(map(" ".join, drawn), parser_of(team.s1).parses(drawn), strict=True))
        if list(marks.values()).count(False) >= 3:
            suspects = [
                [r.production for r in each.rules] for each in Thumbs(planted, marks).suspects
            ]
            ranks.append(
                next((n for n, s in enumerate(suspects, 1) if s == [rule.production]), 999)
            )
            if len(ranks) == PLANTS:
                break
    first, top_three = (sum(rank <= most for rank in ranks) / PLANTS for most in (1, 3))
    print(f"{PLANTS} plants out of {seed + 1}: first {first:.0%}, in the top three {top_three:.0%}")


if __name__ == "__main__":
    main()
