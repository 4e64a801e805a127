"""Deletes each rule that a dev sentence needs, and asks for a repair.

    python -m benchmarks.ablation GRAMMATICAL UNGRAMMATICAL FOLDER...

A repair is good if the sentence parses, it restores 80% of the grammatical sentences that the
deletion lost, and it accepts at most 3 more ungrammatical ones than the intact grammar.
"""

import argparse
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from workbench.coach.hints.hinter import find_hints
from workbench.coach.trial import Situation
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import Flags
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Words, read_sentence_file
from workbench.grammar.writing import replace_lines
from workbench.team.folder import Team, load_team


def accepted(grammar: Grammar, sentences: Sequence[Words]) -> Flags:
    return np.array(Parser(grammar).parses(sentences), np.bool_)


def ablations(team: Team) -> Iterator[tuple[Team, list[Words]]]:
    """The folder without one line of S1's rules, and the dev sentences that this loses."""
    dev = [sentence.words for sentence in team.sentences]
    intact = accepted(team.s1, dev)
    for (file, line), rules in team.s1.by_line.items():
        if (
            "Vocab" in file
            or file == "S2.gr"
            or len(rules) > 1
            or rules[0].lhs == team.start != "S1"
        ):
            continue
        damaged = team.edited({file: replace_lines(team.texts[file], {line: [""]})})
        if not damaged.errors and (lost := intact & ~accepted(damaged.s1, dev)).any():
            yield damaged, [dev[index] for index in np.flatnonzero(lost)]


class Examiner:
    def __init__(self, intact: Team, good: Sequence[Words], bad: Sequence[Words]) -> None:
        self.good = [s for s, ok in zip(good, accepted(intact.s1, good), strict=True) if ok]
        self.bad, self.allowance = bad, accepted(intact.s1, bad).sum() + 3

    def lost(self, damaged: Team) -> list[Words]:
        kept = parser_of(damaged.s1).parses(self.good)
        return [words for words, ok in zip(self.good, kept, strict=True) if not ok]

    def approves(self, repaired: Team, words: Words, lost: list[Words]) -> bool:
        parser = parser_of(repaired.s1)
        return (
            parser.score(words).parses
            and sum(parser.parses(lost)) >= 0.8 * len(lost)
            and sum(parser.parses(self.bad)) <= self.allowance
        )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("grammatical", type=Path)
    options.add_argument("ungrammatical", type=Path)
    options.add_argument("folders", type=Path, nargs="+")
    arguments = options.parse_args()
    good, bad = (
        [s.words for s in read_sentence_file(p)]
        for p in (arguments.grammatical, arguments.ungrammatical)
    )
    for folder in arguments.folders:
        team = load_team(folder)
        examiner, verdicts, seconds = Examiner(team, good, bad), [], []
        for damaged, (words, *_) in ablations(team):
            began = time.perf_counter()
            repairs = find_hints(Situation(damaged, {}), words)
            seconds.append(time.perf_counter() - began)
            lost = examiner.lost(damaged)
            verdicts.append([examiner.approves(each.trial.team, words, lost) for each in repairs])
        if not verdicts:
            print(f"{folder.name}: no deletion loses a dev sentence")
            continue
        first, top_three = (statistics.mean(any(v[:k]) for v in verdicts) for k in (1, 3))
        print(
            f"{folder.name}: {len(verdicts)} deletions, good repair first {first:.0%}, "
            f"in the top three {top_three:.0%}, median {statistics.median(seconds):.2f} s"
        )


if __name__ == "__main__":
    main()
