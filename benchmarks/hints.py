"""Plays a team that always takes the first hint: shortest sentence first, and in other orders.

    python -m benchmarks.hints JUDGED OUT [FOLDER...]

JUDGED holds grammatical.sen and ungrammatical.sen, of which the even lines are used. The grammars
that result are written to OUT, to be read.
"""

import random
import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from workbench.coach.hints.hinter import find_hints
from workbench.coach.practice import checklist
from workbench.coach.referee import referee_of
from workbench.coach.trial import Situation
from workbench.coach.verdicts import judge_trees
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import RuleLine
from workbench.grammar.read.lines import parse_line
from workbench.grammar.sentences import Words, read_sentence_file
from workbench.support.files import create_folder
from workbench.team.folder import Team, load_team
from workbench.team.new_folders import new_folder

HEADINGS = (
    "| Grammar | Dev | Grammatical | Tokens | Recall | Unseen | Bad accepted "
    "| Rule lines | Seconds |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)


class Scorer:
    def __init__(self, judged: Path, half: slice) -> None:
        self.good, self.bad = (
            [each.words for each in read_sentence_file(judged / name)][half]
            for name in ("grammatical.sen", "ungrammatical.sen")
        )
        held_out = {each.words for each in read_sentence_file(judged / "grammatical.sen")[2::3]}
        self.unseen = [words for words in self.good if words in held_out]
        """Those that the referee was not developed on."""

    def row(self, name: str, team: Team, seconds: Sequence[float] = ()) -> None:
        trees = sampler_of(team.s1).draw(range(2000), seed=7, most_words=60)
        lines = sum(isinstance(parse_line(line), RuleLine) for line in team.lines["S1.gr"])
        parsed = Situation(team, {}).parsed
        print(
            f"| {name} | {parsed([each.words for each in team.sentences]).sum()} "
            f"| {judge_trees(team, referee_of(team), {}, trees).share:.0%} "
            f"| {statistics.mean(len(words) for words in trees.sentences if words):.1f} "
            f"| {parsed(self.good).mean():.0%} "
            f"| {parsed(self.unseen).sum()} of {len(self.unseen)} | {parsed(self.bad).mean():.1%} "
            f"| {lines} | {statistics.median(seconds or [0]):.2f} |",
            flush=True,
        )


def following_hints(team: Team, words: Words, seconds: list[float]) -> Team:
    for _ in range(12):
        began = time.perf_counter()
        if not (hints := find_hints(Situation(team, {}), words, 1)):
            break
        seconds.append(time.perf_counter() - began)
        team = team.edited(hints[0].changes)
    return team


def through_the_dev_sentences(team: Team, seconds: list[float], seed: int = 0) -> Team:
    dev = sorted((each.words for each in team.sentences), key=len)
    for words in random.Random(seed).sample(dev, len(dev)) if seed else dev:
        team = following_hints(team, words, seconds)
    return team


def main(half: slice = slice(1, None, 2)) -> None:
    scorer, out = Scorer(Path(sys.argv[1]), half), Path(sys.argv[2])
    print(HEADINGS)
    new_folder(out / "starter")
    for folder in (out / "starter", *map(Path, sys.argv[3:])):
        team, seconds = load_team(folder), []
        scorer.row(folder.name, team)
        for seed in range(11, 16):
            scorer.row("in another order", through_the_dev_sentences(team, [], seed))
        team = through_the_dev_sentences(team, seconds)
        scorer.row(f"after {len(seconds)} hints", team, seconds)
        create_folder(out / f"{folder.name}-hinted", team.texts)
        if folder == out / "starter":
            tried, seconds = set(), []
            for _ in range(60):
                words = next(s for each in checklist(team) for s in each.missed if s not in tried)
                tried.add(words)
                team = following_hints(team, words, seconds)
            scorer.row("then 60 practice sentences", team, seconds)
            create_folder(out / "starter-practised", team.texts)


if __name__ == "__main__":
    main()
