"""The engine and the app, each figure as a ratio to a peer in the same run. Linux or macOS.

    python -m benchmarks.speed TEAMS

TEAMS holds the folders mit-a and edinburgh-big.
"""

import asyncio
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import nltk

from benchmarks.measuring import CGW, HEADING, copied, row, run_cgw, seconds, side_by_side
from benchmarks.terminal import BARE_APP, LOADS, running
from workbench.analysis.samples import samples
from workbench.analysis.scores import score_team
from workbench.coach.blame import Blame
from workbench.coach.forecast import forecast
from workbench.coach.review import Review
from workbench.coach.trial import Situation
from workbench.engine import jit
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import pcfg_of
from workbench.support.process import set_up_process
from workbench.team.folder import Team, load_team
from workbench.team.history import History
from workbench.team.marks import read_marks, store_mark
from workbench.team.new_folders import new_folder
from workbench.tui.app import WorkbenchApp

_edits = count(1)

NEW_PHRASES = ("Noun Det", "Det Det Noun", "the Noun of England", "Camelot and Zoot", "him")


def after_an_edit(team: Team) -> None:
    """A new weight on the first rule line of S1.gr, so that no cache holds the text."""
    lines = team.texts["S1.gr"].split("\n")
    at = next(at for at, line in enumerate(lines) if line[:1].isdigit())
    lines[at] = f"1.{next(_edits)} {lines[at].split(maxsplit=1)[1]}"
    assert score_team(team.edited({"S1.gr": "\n".join(lines)})).cross_entropy > 0


def against_nltk(teams: Path, scratch: Path) -> None:
    team = load_team(teams / "mit-a")
    words, symbols = [s.words for s in team.sentences], team.whole.nonterminals
    # NLTK cannot take the one empty rule, S2 to nothing, which no sentence uses.
    nonempty = replace(team.whole, rules=tuple(rule for rule in team.whole.rules if rule.rhs))
    productions = [
        nltk.ProbabilisticProduction(
            nltk.Nonterminal(lhs), [nltk.Nonterminal(s) if s in symbols else s for s in rhs], prob=p
        )
        for (lhs, rhs), p in pcfg_of(nonempty).probability.items()
    ]
    theirs = nltk.InsideChartParser(nltk.PCFG(nltk.Nonterminal("START"), productions))
    peer = seconds(lambda: [list(theirs.parse(each)) for each in words], 3)
    ours = seconds(lambda: parser_of(team.whole).score_table(words), 300)
    row("mit-a, parsing only: times faster than NLTK", ours, peer, peer / ours, "≥ 2000")
    new_folder(scratch / "english", "english")
    for folder, runs, target in (
        (teams / "mit-a", 100, "≥ 200"),
        (scratch / "english", 30, "≥ 25"),
        (teams / "edinburgh-big", 15, "≥ 8"),
    ):
        edited = load_team(folder)
        ours = seconds(lambda edited=edited: after_an_edit(edited), runs)
        row(
            f"{folder.name}, edit to scores: times faster than that NLTK run",
            ours,
            peer,
            peer / ours,
            target,
        )
    many = (words * 741)[:20_000]
    one, two = side_by_side(
        *(partial(parser_of(team.whole).score_table, many, n) for n in (1, 2)), 15
    )
    row("20,000 sentences: two cores against one", two, one, one / two, "≥ 1.7")


def in_a_terminal(source: Path, scratch: Path) -> None:
    team = load_team(source)
    edited = team.edited({"S1.gr": "9 S1 Zoot\n" + team.texts["S1.gr"]})
    entropies = [f"{score_team(each).cross_entropy:.2f} bits/word" for each in (edited, team)]
    shares = [forecast(each, {}).rows()[0].brief for each in (edited, team)]
    with running("-c", CGW, str(copied(source, scratch))) as app:
        app.seconds_until("S1 27/27")
        idle = app.keystroke(0.7)
        saves, forecasts = [], []
        for number in range(14):  # A new rule, and its removal: each moves the cross-entropy.
            app.rest(0.1, "\x1f" if number else "9 S1 Zoot")
            saves.append(app.seconds_until(entropies[number % 2], "\x13"))
            forecasts.append(saves[-1] + app.seconds_until(shares[number % 2]))
            app.rest(1.5)
    shown = statistics.median(forecasts)
    row("Save key to the new forecast, against a keystroke", shown, idle, shown / idle, "≤ 10")
    save = statistics.median(saves)
    row("Save key to redrawn status bar, against a keystroke", save, idle, save / idle, "≤ 4")
    with running("-c", CGW, str(copied(source, scratch))) as app:
        app.seconds_until("S1 27/27")
        app.rest(3, "\x1bORd")  # The samples that the referee doubts, shortest first.
        faults = []
        for _ in range(7):
            app.rest(0.3, "n")
            faults.append(app.seconds_until("That place in the tree", "\r"))
            app.rest(1.5)
            app.rest(0.5, "\x1b")
    fault = statistics.median(faults)
    row("Enter to a sample's fault, against a keystroke", fault, idle, fault / idle, "≤ 10")
    reviews(source, scratch, idle)
    for load in LOADS:
        with running("-m", "benchmarks.terminal", load, str(copied(source, scratch))) as app:
            app.seconds_until("S1 27/27")
            busy = app.keystroke(0.15)
        row(f"Keystroke while {load}, against an idle one", busy, idle, busy / idle, "≤ 2")

    def first_paint(expected: str, *arguments: str) -> float:
        with running(*arguments) as app:
            return app.seconds_until(expected)

    new_folder(folder := scratch / "starter")
    pairs = [
        (
            first_paint("Drawing samples", "-c", CGW, str(folder)),
            first_paint("ainted", "-c", BARE_APP),
        )
        for _ in range(25)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    row("First paint, against a bare Textual app", ours, bare, ours / bare, "≤ 1.5")


def reviews(source: Path, scratch: Path, idle: float) -> None:
    """Each line is typed once, so that no answer is remembered."""
    team, answers, keys, quiet = load_team(source), [], [], []
    lines = [f"1 {lhs} {rhs}" for lhs in ("NP", "NP_pl", "SNP") for rhs in NEW_PHRASES]
    with running("-c", CGW, str(copied(source, scratch))) as app:
        app.seconds_until("S1 27/27")
        app.rest(3, "\r\x1b[A")
        for line in lines:
            edited = team.edited({"S1.gr": f"{line}\n{team.texts['S1.gr']}"})
            expected = Review(Situation(team, {}), Situation(edited, {})).remarks[0].text[:30]
            for letter in line[:-1]:
                app.rest(0.12, letter)
            answers.append(app.seconds_until(expected, line[-1]))
            app.rest(1.0)
            app.rest(0.02, " ,")  # The next key comes while this is being reviewed.
            keys.append(app.seconds_until("ж", "ж"))
            app.rest(1.0)
            quiet.append(app.seconds_until("щ", "щ"))
            app.rest(1.0, "\x15")
    answer, key, calm = map(statistics.median, (answers, keys, quiet))
    row(
        "Last key of a rule to its review, against a keystroke", answer, idle, answer / idle, "≤ 10"
    )
    row("Keystroke while reviewing, against an idle one in that line", key, calm, key / calm, "≤ 2")


def typing_in_a_large_file(teams: Path, scratch: Path) -> None:
    new_folder(starter := scratch / "typing")
    for pause, pace in ((0.12, "steady typing"), (0.7, "hunting for keys")):
        times = []
        for folder in (teams / "edinburgh-big", starter):
            with running("-c", CGW, str(copied(folder, scratch))) as app:
                app.seconds_until("Next:")
                times.append(app.keystroke(pause))
        row(
            f"Keystroke in edinburgh-big against the starter, {pace}",
            *times,
            times[0] / times[1],
            "≤ 2",
        )


def growth(source: Path, scratch: Path) -> None:
    team = load_team(source)
    texts = list(
        dict.fromkeys(text for _, text in islice(samples(team.s1), 9000) if text.count(" ") < 15)
    )

    def sentences(size: int) -> Callable[[], object]:
        return lambda: score_team(team, team.sentences * 74 * size)

    def rules(size: int) -> Callable[[], object]:
        lines = "".join(f"1 S X{n}\n1 X{n} NP VP w{n}\n" for n in range(2500 * size))
        larger = team.edited({"S1.gr": team.texts["S1.gr"] + lines})
        return lambda: after_an_edit(larger)

    def marks(size: int) -> Callable[[], object]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for number, text in enumerate(texts[: 400 * size]):
            store_mark(folder, text, number % 5 > 0)
        return lambda: Blame(team, read_marks(folder)).suspects()

    def saves(size: int) -> Callable[[], object]:
        def record_and_list() -> None:
            history = History(Path(tempfile.mkdtemp(dir=scratch)))
            for number in range(100 * size):
                history.record({**team.texts, "S1.gr": f"{team.texts['S1.gr']}# {number}"}, "saved")
            history.versions()

        return record_and_list

    for work in (sentences, rules, marks, saves):
        small, large = side_by_side(work(1), work(10), 5)
        row(f"Ten times the {work.__name__}", large, small, large / small, "≤ 11")


def resident_megabytes() -> float:
    gc.collect()
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def memory_over_saves(folder: Path) -> list[float]:
    """For a fresh process, where no freed memory can hide growth."""
    return asyncio.run(save_many_times(folder))


async def save_many_times(folder: Path) -> list[float]:
    app, sizes = WorkbenchApp(folder), []
    async with app.run_test(size=(140, 40)):
        workspace = app.workspace
        text = workspace.editors.current.text
        await asyncio.sleep(1)
        for number in range(1, 1001):
            workspace.session.edit({"S1.gr": f"{text}0.{number} S1 Zoot\n"})
            workspace.session.save()
            while not workspace.session.results.is_current or workspace.session.jobs.running:
                await asyncio.sleep(0.005)
            if number in (100, 1000):
                sizes.append(resident_megabytes())
    return sizes


def first_run(source: Path, scratch: Path) -> list[str]:
    cold = {"NUMBA_CACHE_DIR": str(scratch / "cache")}
    (long := scratch / "long.sen").write_text(" ; ".join(["Arthur rides the horse"] * 200) + " .\n")

    def cost(*arguments: object) -> str:
        began = time.perf_counter()
        peak = run_cgw(sys.executable, *arguments, settings=cold)
        return f"{time.perf_counter() - began:.1f} s, peak {peak:.0f} MB"

    return [
        f"`cgw forecast` on mit-a, first run, compiling: {cost('forecast', source)}",
        f"The same with the cache: {cost('forecast', source)}",
        f"`cgw score` on a 1,000-word sentence that S1 parses: {cost('score', source, long)}",
    ]


def main() -> None:
    teams = Path(sys.argv[1])
    set_up_process()
    jit.compile_kernels()
    with tempfile.TemporaryDirectory() as name:
        scratch, source = Path(name), teams / "mit-a"
        commands = first_run(source, scratch)
        print(HEADING)
        against_nltk(teams, scratch)
        in_a_terminal(source, scratch)
        typing_in_a_large_file(teams, scratch)
        growth(source, scratch)
        with ProcessPoolExecutor(1, get_context("spawn"), set_up_process) as fresh:
            early, late = fresh.submit(memory_over_saves, copied(source, scratch)).result()
        row("Memory after 1,000 saves, against after 100", late, early, late / early, "≤ 1.1", "MB")
        print("", *(f"- {line}" for line in commands), sep="\n")


if __name__ == "__main__":
    main()
