"""Enters one submission: freezes it, draws its samples and notes its problems.

A submission is data: no link and no cgw.toml path may lead out of it.
"""

import itertools
import json
import random
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.analysis.problems.check import find_problems
from workbench.analysis.problems.size import too_much_work
from workbench.analysis.problems.termination import never_finishing, runaway
from workbench.analysis.samples import Sample, samples
from workbench.contest.collect.authorship import work_done
from workbench.contest.collect.download import Submission
from workbench.contest.collect.zips import storable
from workbench.contest.record import Contest, Entry, WordList
from workbench.engine.parser import parser_of
from workbench.grammar.model import Grammar, Production
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import read_bytes, read_exact, write_files
from workbench.support.limits import MAX_JUDGED_WORDS
from workbench.support.wording import counted, name_key, shortened
from workbench.team.folder import Team, load_team, read_team
from workbench.team.layout import WORD_FILES, Layout, NoGrammar, find_layout
from workbench.team.origins import RECORD_FILE, read_entries
from workbench.team.settings import SETTINGS_FILE, read_settings
from workbench.team.word_table import TABLE_FILE

OUTSIDE_THE_LIST = "word outside the list"
_MOST_SHOWN = 3
_OWN_S1 = (
    f"Its {SETTINGS_FILE} sets s1 to rules other than those that its start symbol uses. The "
    "setting is ignored, so that the S1 that is sampled is the one that is scored."
)


def folder_name(team: str) -> str:
    """A team's name is also the name of its folder."""
    return storable(team.strip().lstrip(".")[:80]) or "team"


def with_aliases(contest: Contest, people: Collection[str]) -> Contest:
    """They are numbered in an order that neither the alphabet nor the seed gives away."""
    names = [*(entry.name for entry in contest.entries), *contest.aliases.values()]
    taken, new = set(map(name_key, names)), [p for p in people if p not in contest.aliases]
    free = (alias for n in itertools.count(1) if name_key(alias := f"Team {n}") not in taken)
    drawn = zip(random.SystemRandom().sample(new, len(new)), free, strict=False)
    return replace(contest, aliases=contest.aliases | dict(drawn))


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
            freeze(replace(layout, s1_files=None), frozen, word_list)
            team, flags = _within_limits(frozen), [_OWN_S1]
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


def _within_limits(folder: Path) -> Team:
    """A grammar past a limit is refused now, and not while the class waits for the scores."""
    team = load_team(folder)
    if problems := too_much_work(team):
        raise BrokenFiles(problems)
    parser_of(team.s1)
    return team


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


def _confined(root: Path, name: str) -> Path:
    relative = Path(name)
    if relative.anchor or ".." in relative.parts:
        raise InputError(
            f"{SETTINGS_FILE} names {name}, outside the folder. Put the file inside it."
        )
    if any((root / part).is_symlink() for part in (relative, *relative.parents)):
        raise InputError(f"{name} is a link, and links are not followed. Hand in the file itself.")
    if not (root / relative).is_file():
        raise InputError(f"{name} is missing, or is not an ordinary file. Hand it in.")
    return root / relative


def _confined_layout(source: Path) -> Layout:
    if (source / SETTINGS_FILE).is_symlink() or (source / SETTINGS_FILE).exists():
        _confined(source, SETTINGS_FILE)
    try:
        layout = find_layout(source)
    except NoGrammar as error:
        # Its own advice is for a student, and names a folder that may be a scratch copy.
        cause = str(error).removeprefix(str(source)).partition(" Start one")[0]
        raise InputError(f"It{cause} Ask for the team's .gr files.") from None
    if layout.renaming_needed:
        raise BrokenFiles(layout.renaming_needed)
    for name in layout.grammar_files:
        _confined(source, name)
    return layout


def open_confined(source: Path) -> Team:
    """The grammar with the team's own word list, if that is in the folder."""
    layout = replace(_confined_layout(source), sentence_file=None)
    try:
        _confined(source, layout.word_file or "")
    except InputError:
        layout = replace(layout, word_file=None)
    return read_team(layout)


def freeze_folder(source: Path, target: Path, word_list: WordList) -> tuple[Layout, Team]:
    """The source's layout, and the copy. If that cannot be used, it is not made."""
    try:
        freeze(layout := _confined_layout(source), target, word_list)
        return layout, _within_limits(target)
    except InputError:
        shutil.rmtree(target, ignore_errors=True)
        raise


def freeze(layout: Layout, target: Path, word_list: WordList) -> None:
    """The grammar and its record are copied, with the contest's words and a cgw.toml for them."""
    paths = {name: layout.root / name for name in layout.grammar_files}
    settings: dict[str, object] = {"grammar": layout.grammar_files, "s1": layout.s1_files or []}
    settings["words"] = WORD_FILES[1]
    if layout.start:
        settings["start"] = layout.start
    for name, path in paths.items():
        read_exact(path, name)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    ]
    files: dict[str, str | bytes] = {SETTINGS_FILE: "".join(lines)}
    files[WORD_FILES[1]] = "\n".join(sorted(word_list.words))
    files |= {TABLE_FILE: word_list.table} if word_list.table else {}
    with suppress(InputError):  # Then the record counts as missing.
        record = read_bytes(_confined(layout.root, RECORD_FILE), RECORD_FILE)
        files |= {RECORD_FILE: record} if read_entries(layout.root) else {}
    write_files({target / name: content for name, content in files.items()})
