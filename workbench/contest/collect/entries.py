"""Enters one submission: freezes it, draws its samples and notes its problems."""

import itertools
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workbench.analysis.problems.check import find_problems
from workbench.analysis.problems.termination import never_finishing, runaway
from workbench.analysis.samples import Sample, samples
from workbench.contest.collect.authorship import work_done
from workbench.contest.collect.download import Submission
from workbench.contest.collect.freezing import freeze, freeze_folder
from workbench.contest.collect.zips import storable
from workbench.contest.record import Entry, WordList
from workbench.grammar.model import Grammar, Production
from workbench.support.errors import InputError
from workbench.support.limits import MAX_JUDGED_WORDS
from workbench.support.wording import counted, shortened
from workbench.team.folder import Team
from workbench.team.layout import Layout
from workbench.team.settings import SETTINGS_FILE, read_settings

OUTSIDE_THE_LIST = "word outside the list"
_MOST_SHOWN = 3
_OWN_S1 = (
    f"Its {SETTINGS_FILE} sets s1 to rules other than those that its start symbol uses. The "
    "setting is ignored, so that the S1 that is sampled is the one that is scored."
)


def folder_name(team: str) -> str:
    """A team's name is also the name of its folder."""
    return storable(team.strip().lstrip(".")[:80]) or "team"


def enter(
    submission: Submission, frozen: Path, word_list: WordList, contest_seed: int, count: int
) -> tuple[Entry, Team]:
    """`frozen` is named for the team. If the team cannot be entered, it is not made."""
    if not submission.folder:
        raise InputError(submission.fault)
    words = word_list.words
    try:
        layout, team = freeze_folder(submission.folder, frozen, word_list)
        flags = []
        if read_settings(layout.root).get("s1") and not _samples_what_is_scored(team):
            team, flags = freeze(replace(layout, s1_files=None), frozen, word_list), [_OWN_S1]
        # Each team has a seed of its own, or teams with like grammars would get like samples.
        seed = random.Random(f"{contest_seed} {frozen.name}").getrandbits(48)
        drawn = [
            (s, _unfit(s, words)) for s in itertools.islice(samples(team.s1, seed=seed), count)
        ]
        notes = [*_problems(team), *_files(layout), *submission.notes, *flags]
    except (InputError, OSError, MemoryError) as error:
        shutil.rmtree(frozen, ignore_errors=True)
        reason = str(error).partition("\n")[0] or "It is too large. Make it smaller."
        raise InputError(reason) from None
    entry = Entry(
        frozen.name,
        [sample.text for sample, unfit in drawn if not unfit],
        [unfit for _, unfit in drawn if unfit],
        notes,
        submission.source,
        flags,
        [[shortened(s.text, 400), _cause(s, team, words)] for s, unfit in drawn if unfit],
        work_done(team, layout.help),
    )
    return entry, team


def _samples_what_is_scored(team: Team) -> bool:
    """S1's own files may give its tags other words than the whole has, but no other phrases."""

    def phrase_rules(grammar: Grammar) -> set[Production]:
        symbols = grammar.reachable() - grammar.tags - {team.start}
        return {rule.production for lhs in symbols for rule in grammar.by_lhs.get(lhs, ())}

    return phrase_rules(team.s1) == phrase_rules(team.backoff.without())


def _problems(team: Team) -> Iterator[str]:
    # The dev sentences are not frozen, so their absence is no news.
    problems = [p for p in find_problems(team) if p.file in team.layout.files]
    for severity in ("error", "warning"):
        found = [problem for problem in problems if problem.severity == severity]
        for problem in found[:_MOST_SHOWN]:
            yield f"{problem.place}: {severity} [{problem.code}] {problem.message}"
        if found[_MOST_SHOWN:]:
            yield f"and {counted(len(found) - _MOST_SHOWN, f'more {severity}')}"


def _files(layout: Layout) -> Iterator[str]:
    yield from (f"Counted, although it is named like a backup: {name}" for name in layout.backups)
    for name, reason in layout.left_out:
        if ".gr" in name.lower():
            yield f"Left out: {name}, because {reason}"
    for path in sorted(layout.root.iterdir()):
        holds_rules = path.is_dir() and not path.is_symlink() and any(path.glob("*.gr"))
        is_read = any(Path(name).parts[0] == path.name for name in layout.grammar_files)
        is_known = is_read or path.name in (layout.referee, "__MACOSX")
        if (holds_rules or path.suffix.lower() == ".zip") and not is_known:
            yield f"Left out: {path.name}, because the .gr files beside it were taken"


def _unfit(sample: Sample, allowed: frozenset[str]) -> str:
    if sample.tree is None:
        return "ran away"
    words = sample.tree.words()
    if not 0 < len(words) <= MAX_JUDGED_WORDS:
        return f"over {MAX_JUDGED_WORDS} words" if words else "empty"
    return "" if allowed.issuperset(words) else OUTSIDE_THE_LIST


def _cause(sample: Sample, team: Team, allowed: frozenset[str]) -> str:
    """Why a sample goes to no judge, for its team."""
    grammar = team.s1
    if sample.tree is None:
        loops = never_finishing(grammar) or runaway(grammar)
        return " ".join(["It did not end.", *map(str, loops[:1])])
    strangers = {
        word: grammar.sources[node.production][0].place
        for node in sample.tree.nodes()
        for word in node.children
        if isinstance(word, str) and word not in allowed
    }
    causes = [f'{place}: "{word}" is not on the word list.' for word, place in strangers.items()]
    length = f"It has {len(sample.tree.words()):,} words, and judges get 1 to {MAX_JUDGED_WORDS}."
    return " ".join(causes[:_MOST_SHOWN]) or length
