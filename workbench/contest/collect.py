"""Freezes the teams' folders, draws their samples and writes the ballots."""

import random
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from workbench.analysis.problems.check import find_problems
from workbench.analysis.samples import Sample, samples
from workbench.contest.assignment import assign_judges
from workbench.contest.ballots import blank_ballot
from workbench.contest.freeze import freeze
from workbench.contest.record import (
    BALLOTS_FOLDER,
    RECORD_FILE,
    TEAMS_FOLDER,
    Ballot,
    Contest,
    Entry,
)
from workbench.engine.parser import parser_of
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_JUDGED_WORDS
from workbench.grammar.names import fresh_name
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted, shortened
from workbench.grammar.writing import append_lines
from workbench.team.files import create_folder, require_unused
from workbench.team.folder import Team, load_team
from workbench.team.layout import NoGrammar

PRACTICE_FILE = "practice.sen"


@dataclass(frozen=True)
class Rules:
    """The instructor's choices for a contest."""

    words: frozenset[str]
    seed: int
    samples: int = 20
    judges_per_sentence: int = 3
    judges: Sequence[str] = ()
    """Empty where the teams judge each other."""
    practice: bool = False


def collect(teams: Path, root: Path, rules: Rules) -> Contest:
    """The contest is built aside and moved into place, so a failure leaves nothing behind."""
    require_unused(root)
    try:
        folders = sorted(
            p for p in teams.iterdir() if p.is_dir() and p.name[0] != "." and p != root
        )
        root.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cgw-", dir=root.parent) as scratch:
            contest = _build(folders, Path(scratch, "contest"), rules)
            if root.exists():
                root.rmdir()
            Path(scratch, "contest").rename(root)
    except OSError as error:
        raise InputError(
            f"{error.filename}: {error.strerror}. Check the path, and try again."
        ) from None
    return contest


def _build(folders: list[Path], root: Path, rules: Rules) -> Contest:
    entries, excluded, teams = [], {}, [folder.name for folder in folders]
    for done, folder in enumerate(folders):
        checkpoint("Collecting teams", done, len(folders))
        frozen = root / TEAMS_FOLDER / folder.name
        try:
            freeze(folder, frozen, rules.words)
            entries.append(_enter(folder.name, load_team(frozen), rules))
        except (InputError, OSError, MemoryError) as error:
            excluded[folder.name] = (
                str(error).partition("\n")[0] or "It is too large. Make it smaller."
            )
            if isinstance(error, NoGrammar):  # Such as __MACOSX: nobody is there to judge.
                teams.remove(folder.name)
            shutil.rmtree(frozen, ignore_errors=True)
    if len(entries) < 2:
        reasons = "".join(f"\n{name}: {reason}" for name, reason in excluded.items())
        raise InputError(
            f"A contest needs two teams that load, and there {'is 1' if entries else 'are 0'}. "
            f"TEAMS holds one folder for each team.{reasons}"
        )

    dice = random.Random(f"ballots {rules.seed}")
    authors: dict[str, set[str]] = {}
    for entry in entries:
        for sentence in entry.sentences:
            authors.setdefault(sentence, set()).add(entry.name)
    judges = list(dict.fromkeys(rules.judges)) or teams
    assigned = assign_judges(authors, judges, rules.judges_per_sentence, dice)
    # Each row has an id of its own, drawn at random, so ballots cannot be matched up by id.
    rows = sum(map(len, assigned.values()))
    ids = iter(dice.sample(range(10**6, 10**7), rows))
    ballots, stems = [], set[str]()
    for judge, sentences in assigned.items():
        stem = fresh_name(re.sub(r"[^\w-]", "_", judge).lower()[:60], stems)
        stems.add(stem)
        ballots.append(Ballot(judge, f"{stem}.csv", {f"s{next(ids)}": each for each in sentences}))
    create_folder(root / BALLOTS_FOLDER, {b.file: blank_ballot(b.items) for b in ballots})

    contest = Contest(
        rules.seed, rules.samples, rules.judges_per_sentence, entries, excluded, ballots
    )
    texts = {RECORD_FILE: contest.as_text()}
    if rules.practice:
        texts[PRACTICE_FILE] = append_lines("", dice.sample(sorted(authors), len(authors)))
    create_folder(root, texts)
    return contest


def _enter(name: str, team: Team, rules: Rules) -> Entry:
    parser_of(team.whole), parser_of(team.s1)  # A grammar past a limit is refused now, not later.
    sentences, rejected = [], []
    # Each team has a seed of its own, or teams with like grammars would get like samples.
    seed = random.Random(f"{rules.seed} {name}").getrandbits(48)
    for sample in islice(samples(team.s1, seed=seed), rules.samples):
        if reason := _unfit(sample, rules.words):
            rejected.append(reason)
        else:
            sentences.append(sample.text)
    errors = [problem for problem in find_problems(team) if problem.severity == "error"]
    notes = [f"{p.place}: [{p.code}] {shortened(p.message, 110)}" for p in errors[:5]]
    notes += [f"and {counted(len(errors) - 5, 'more error')}"] if errors[5:] else []
    return Entry(name, sentences, rejected, notes)


def _unfit(sample: Sample, allowed: frozenset[str]) -> str:
    if sample.tree is None:
        return "ran away"
    words = sample.tree.words()
    if not 0 < len(words) <= MAX_JUDGED_WORDS:
        return f"over {MAX_JUDGED_WORDS} words" if words else "empty"
    return "" if allowed.issuperset(words) else "word outside the list"
