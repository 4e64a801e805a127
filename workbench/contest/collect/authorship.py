"""Who did the work, by a team's own record. It is evidence: a team can edit or delete that file."""

from collections.abc import Iterator, Mapping

from workbench.support.wording import counted, listed
from workbench.team.folder import Team
from workbench.team.origins import ORIGINS, Provenance

Work = Mapping[str, int | str | bool]
COLUMNS = (
    "record",
    "began",
    *(f"lines_{origin}" for origin in ORIGINS),
    *(f"phrase_lines_{origin}" for origin in ORIGINS),
    "hints_taken",
    "fixes_taken",
    "hints_opened",
    "help_levels",
    "help_changed",
)


def work_done(team: Team, help_now: str) -> dict[str, int | str | bool]:
    """`help_now` is the level in the folder that was handed in."""
    record = Provenance(team)
    every, phrases = record.counts(), record.counts(phrases_only=True)
    if not (every and phrases):
        return {"record": "missing"}
    levels = [*dict.fromkeys([*record.help_levels, help_now])]
    figures = (
        "damaged" if record.unreadable else record.state,
        record.beginning,
        *every.values(),
        *phrases.values(),
        record.taken("hint"),
        record.taken("fix"),
        record.looks,
        " ".join(levels),
        len(levels) > 1,
    )
    return dict(zip(COLUMNS, figures, strict=True))


def work_lines(work: Work) -> Iterator[str]:
    if "began" not in work:
        yield "Its record is missing, so nothing shows where its lines came from."
        return
    for title, column in (("Lines", "lines"), ("Of those, phrase rules", "phrase_lines")):
        counts = (f"{n} {origin}" for origin in ORIGINS if (n := work[f"{column}_{origin}"]))
        yield f"{title}: {listed(counts, len(ORIGINS)) or 'none'}."
    hints, fixes, looks = (int(work[key]) for key in ("hints_taken", "fixes_taken", "hints_opened"))
    level = str(work["help_levels"]).replace(" ", ", then ")
    yield (
        f"It took {counted(hints, 'hint')} and {counted(fixes, 'fix', 'fixes')}, and opened them "
        f"{counted(looks, 'time')} in the app. "
        f"The help level was {'changed: ' if work['help_changed'] else ''}{level}."
    )
    if work["record"] == "damaged":
        yield "Some lines of its record cannot be read, so these figures may be wrong."
    if work["began"] != "made from starter":
        yield f"Its record begins: {work['began']}."
