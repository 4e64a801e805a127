"""Whether the coach tells the truth about faults, and about what a sentence needs.

    python -m benchmarks.explanations mistakes FOLDER...
    python -m benchmarks.explanations faults SEED FOLDER...
    python -m benchmarks.explanations needs SEED GRAMMATICAL FOLDER...

`mistakes` adds each line of a folder's mistakes.tsv in turn, and counts the bad samples that get
its kind and its line. The other two print 100 of the coach's statements, for a reader to check.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from workbench.coach.fault_report import find_fault
from workbench.coach.trial import Situation
from workbench.engine.sampler import sampler_of
from workbench.grammar.sentences import Words, read_sentence_file
from workbench.team.folder import Team, load_team


def bad_samples(team: Team, seed: int) -> list[Words]:
    drawn = [*filter(None, sampler_of(team.s1).draw(range(1500), seed, most_words=25).sentences)]
    verdicts = Situation(team, {}).referee.judge(drawn)
    return [*dict.fromkeys(w for w, good in zip(drawn, verdicts, strict=True) if good is False)]


def mistakes(folder: Path) -> None:
    sound, right = Situation(load_team(folder), {}), Counter()
    for row in (folder / "mistakes.tsv").read_text("utf-8").splitlines():
        kind, line = row.split("\t")
        text = f"{sound.team.texts['S1.gr']}{line}\n"
        team = sound.team.edited({"S1.gr": text})
        for words in [w for w in bad_samples(team, 101) if not sound.parsed([w])[0]][:20]:
            report = find_fault(Situation(team, {}), words)
            right["sentences"] += 1
            right["kind"] += bool(report.fault) and report.fault.kind == kind
            right["line"] += (report.place or "").endswith(f":{len(text.splitlines())})")
    print(f"{folder.name}: {dict(right)}")


def faults(folder: Path, seed: int) -> Iterator[str]:
    team = load_team(folder)
    for words in bad_samples(team, seed):
        yield "\n    ".join([" ".join(words), *find_fault(Situation(team, {}), words).lines()])


def needs(folder: Path, seed: int, good: list[Words]) -> Iterator[str]:
    situation = Situation(load_team(folder), {})
    for words in random.Random(f"{seed}{folder.name}").sample(good, len(good)):
        unknown, lacking = situation.constructions.needs([words])[0]
        named = [*map(str, lacking), *(f'The word "{word}".' for word in unknown)]
        if named and not situation.parsed([words])[0]:
            yield f"{' '.join(words)}\n    Needs: {random.Random(len(words)).choice(named)}"


def main() -> None:
    what, *arguments = sys.argv[1:]
    if what == "mistakes":
        for folder in arguments:
            mistakes(Path(folder))
        return
    seed, folders = int(arguments[0]), [*map(Path, arguments[1 + (what == "needs") :])]
    good = [s.words for s in read_sentence_file(Path(arguments[1]))] if what == "needs" else []
    found = (needs(each, seed, good) if good else faults(each, seed) for each in folders)
    in_turn = chain.from_iterable(
        zip(folders, row, strict=True) for row in zip(*found, strict=False)
    )
    for number, (folder, text) in enumerate(islice(in_turn, 100), 1):
        print(f"{number}. [{folder.name}] {text}")


if __name__ == "__main__":
    main()
