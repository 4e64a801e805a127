"""Files and settings that do not do what the team would expect."""

from operator import itemgetter

from workbench.grammar.read.lines import parse_line
from workbench.support.errors import Mend, Problem
from workbench.support.wording import did_you_mean, fresh_name, listed
from workbench.team.folder import START_SYMBOLS, Team
from workbench.team.layout import FIVE_FILES, SENTENCE_FILES, THREE_FILES
from workbench.team.settings import SETTINGS_FILE

_USUAL_NAMES = (*FIVE_FILES, *THREE_FILES)


def stray_files(team: Team) -> list[Problem]:
    """Counted files that are named like a backup, or that say little but what others say."""
    causes = dict.fromkeys(team.layout.backups, "It is named like a backup")
    unusual = team.reading.rules.keys() - {*_USUAL_NAMES, *causes}
    compared = team.reading.rules.items() if unusual else ()
    rules = {name: set(map(itemgetter(0, 1), own)) for name, own in compared}
    s1_files = team.layout.s1_files or ()
    for name in sorted(unusual, key=lambda name: (-len(name), name)):
        # In the five-file layout, S1 and S2 are meant to have a vocabulary each.
        peers = (o for o in rules if o not in causes and (o in s1_files) == (name in s1_files))
        others = [other for other in peers if other != name and rules[name] & rules[other]]
        repeated = rules[name] & set().union(*(rules[other] for other in others))
        if others and len(repeated) >= 0.9 * len(rules[name]):
            causes[name] = (
                f"{len(repeated):,} of its {len(rules[name]):,} rules repeat {listed(others)}"
            )
    taken = {path.name for path in team.layout.root.glob("*.bak*")} if causes else set()
    return [
        Problem(
            name,
            0,
            "stray-file",
            "warning",
            f"{cause}, and every .gr file counts, here and for the grader. If it is a backup, "
            "rename it to end in .bak. If you want its rules, give it a name such as Questions.gr",
            mend=Mend("Set it aside", rename_to=fresh_name(f"{name}.bak", taken)),
        )
        for name, cause in causes.items()
    ]


def file_notes(team: Team) -> list[Problem]:
    layout, misnamed = team.layout, dict(team.layout.misnamed)
    notes = [
        Problem(
            name,
            0,
            "misnamed-file",
            "warning",
            f"Left out, because {reason}. To use it, rename it to {misnamed[name]}",
            mend=Mend(f"Rename it to {misnamed[name]}", rename_to=misnamed[name]),
        )
        if name in misnamed
        else Problem(name, 0, "stray-file", "info", f"Left out, because {reason}.")
        for name, reason in layout.left_out
    ]
    if not layout.start and team.start not in START_SYMBOLS:
        message = (
            f'Sentences begin at {team.start}. For another, put start = "…" in {SETTINGS_FILE}'
        )
        notes.append(team.whole.by_lhs[team.start][0].problem("start-symbol", "info", message))
    if not team.sentences and not team.sentence_errors:
        message = "There is no sentence to score. Write some here, one a line."
        notes.append(
            Problem(layout.sentence_file or SENTENCE_FILES[0], 0, "file", "warning", message)
        )
    return notes


def missing_final_newlines(team: Team) -> list[Problem]:
    """Courses join the files in different orders, so any other file may come next."""
    names = team.layout.grammar_files
    problems = []
    for name in names:
        lines = team.lines[name]
        fused = [o for o in names if o != name and parse_line(team.lines[o][0]) is not None]
        if lines[-1].strip() and fused:
            message = (
                f"The last line has no line break, so joining the files with cat can fuse it with "
                f"the first rule of {fused[0]}. Press Enter at the end of this line."
            )
            mend = Mend("Add the line break", ((name, len(lines), (lines[-1], "")),))
            problems.append(
                Problem(name, len(lines), "no-final-newline", "warning", message, mend=mend)
            )
    return problems


def head_problems(team: Team) -> list[Problem]:
    problems = []
    for choice in team.layout.heads:
        if all(choice.child_of(production) is None for production in team.whole.sources):
            known = {symbol.partition("[")[0] for symbol in team.whole.nonterminals}
            lhs, rhs = choice.sides
            names = (lhs, *rhs, *(() if isinstance(choice.wanted, int) else choice.wanted))
            slips = (did_you_mean(name, known) for name in names if name not in known)
            message = (
                f'Under [heads], "{choice.key}" fits no rule with such a child, so it does nothing.'
                f"{next(filter(None, slips), '')} Correct the line, or delete it."
            )
            problems.append(Problem(SETTINGS_FILE, 0, "unused-head", "warning", message))
    return problems
