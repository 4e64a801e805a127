"""Which files of a folder are its grammar, its sentences and its word list."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.grammar.model import RuleLine
from workbench.grammar.read.lines import parse_line
from workbench.render.heads import HeadChoice
from workbench.support.errors import BrokenFiles, InputError, Mend, Problem
from workbench.support.files import read_text
from workbench.team.backoff import BACKOFF_FILE, BACKOFF_VOCABULARY_FILE
from workbench.team.settings import HELP_LEVELS, SETTINGS_FILE, read_settings

THREE_FILES = ("S1.gr", BACKOFF_FILE, "Vocab.gr")
FIVE_FILES = ("S1.gr", "S1_Vocab.gr", BACKOFF_FILE, BACKOFF_VOCABULARY_FILE, "Top.gr")
SENTENCE_FILES = ("dev.sen", "base-set.sen", "examples.sen", "example_sentences.txt")
WORD_FILES = ("allowed_words", "allowed_words.txt")
NLTK_ENDINGS = (".cfg", ".pcfg")

_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_BACKUP_WORD = re.compile("old(er)?|copy|bak|bkp|backup|orig(inal)?|draft|prev(ious)?", re.I)
_LINES_SNIFFED = 200
_NUMBERED_COPY = re.compile(r"(.+?)(?:[ -]\d{1,2}|[ _-]?v\d+)\.gr")


class NoGrammar(InputError):
    """The folder is missing, or holds no grammar file."""


@dataclass(frozen=True)
class Layout:
    """A folder's files by their roles, and its settings."""

    root: Path
    grammar_files: tuple[str, ...]
    s1_files: tuple[str, ...] | None = None
    """Set where S1 is a grammar of its own that starts at `S1`, as in the five-file layout."""
    start: str | None = None
    """None leaves the choice to the rules."""
    sentence_file: str | None = None
    word_file: str | None = None
    left_out: tuple[tuple[str, str], ...] = ()
    """Files that look like part of the folder and are not read, each with the reason."""
    fixed_files: bool = False
    """Whether cgw.toml lists the grammar files, so that a new one would not be read."""
    misnamed: tuple[tuple[str, str], ...] = ()
    """Files such as S1.gr.txt, each with the name that it needs in order to count."""
    grader: str | None = None
    referee: str | None = None
    """None means English, wherever that fits the words."""
    help: str = HELP_LEVELS[0]
    heads: tuple[HeadChoice, ...] = ()
    treebank: bool = False
    """Whether the weights are a treebank's counts, from which unseen words can be tagged."""

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.grammar_files, *filter(None, [self.sentence_file, self.word_file]))

    @property
    def own_referee(self) -> Path | None:
        """The folder that cgw.toml names as the referee, if it names one."""
        if self.referee is None or self.referee in ("english", "none"):
            return None
        return self.root / Path(self.referee).expanduser()

    @property
    def backups(self) -> list[str]:
        """Grammar files named like a backup or a download's copy. Listing one settles it."""
        names = () if self.fixed_files else self.grammar_files
        return [name for name in names if len(names) > 1 and _named_like_a_copy(name, names)]

    @property
    def renaming_needed(self) -> tuple[Problem, ...]:
        """Scores that lacked one of the exercise's own files would be wrong."""
        return tuple(
            Problem(
                name,
                0,
                "misnamed-file",
                "error",
                "This looks like a grammar, but only files whose names end in .gr are read, here "
                f"and by graders. Rename it to {wanted}",
                mend=Mend(f"Rename it to {wanted}", rename_to=wanted),
            )
            for name, wanted in self.misnamed
            if wanted in (*THREE_FILES, *FIVE_FILES) or not self.grammar_files
        )

    def same_as(self, other: "Layout") -> bool:
        """Apart from the order of the files."""
        mine, theirs = (
            replace(x, grammar_files=tuple(sorted(x.grammar_files))) for x in (self, other)
        )
        return mine == theirs


def _named_like_a_copy(name: str, others: Collection[str]) -> bool:
    numbered = _NUMBERED_COPY.fullmatch(name)
    return (
        any(map(_BACKUP_WORD.fullmatch, _NAME_PART.findall(name)))
        or bool(re.search(r"\(\d+\)", name))
        or bool(numbered and f"{numbered[1]}.gr" in others)
    )


def _bare(name: str) -> str:
    """Without capitals, or the ending that an editor or a browser adds."""
    return re.sub(r"(\.txt)+$", "", name.lower())


def _first_present(wanted: Sequence[str], names: Sequence[str]) -> str | None:
    exact = (name for name in wanted if name in names)
    near = (name for each in wanted for name in names if _bare(name) == _bare(each))
    return next(exact, None) or next(near, None)


def _misnamed(root: Path, names: Sequence[str], taken: Sequence[str]) -> list[tuple[str, str]]:
    """Files that lack only the ending .gr. Without a grammar, any file that holds rules."""
    usual = {name.lower(): name for name in (*THREE_FILES, *FIVE_FILES)}
    counted, found = {name.lower() for name in taken}, []
    for name in names:
        stem = name[: len(_bare(name).removesuffix(".gr"))]
        wanted = usual.get(f"{stem.lower()}.gr", f"{stem}.gr")
        if name.endswith(".gr") or wanted.lower() in counted:
            continue
        may_be_one = wanted.lower() in usual or not taken
        if _bare(name).endswith(".gr") or (may_be_one and _holds_rules(root / name)):
            found.append((name, wanted))
    return found


def _holds_rules(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():  # A submission's link may lead anywhere.
        return False
    try:
        lines = read_text(path).split("\n", _LINES_SNIFFED)[:_LINES_SNIFFED]
    except InputError:
        return False
    parsed = list(filter(None, map(parse_line, lines)))
    rules = (
        x for x in parsed if isinstance(x, RuleLine) and x.expansions[0] and x.lhs[0].isalpha()
    )
    return sum(1 for _ in rules) > 0.8 * len(parsed)


def _refuse_nltk_files(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix in NLTK_ENDINGS:
            raise InputError(
                f"{path} is named like a grammar in NLTK's notation, and cgw opens folders of .gr "
                f"files. To make one from it, run: cgw import {path} NEW-FOLDER"
            )


def find_layout(root: Path) -> Layout:
    try:
        names = sorted(p.name for p in root.iterdir() if not p.is_dir() and p.name[0] != ".")
    except FileNotFoundError:
        raise NoGrammar(f"There is no folder {root}. Start one with: cgw new {root}") from None
    except NotADirectoryError:
        _refuse_nltk_files([root])
        raise InputError(f"{root} is a file. Give the folder that holds the .gr files.") from None
    except OSError as error:
        raise InputError(f"Cannot open {root}: {error.strerror}. Check its permissions.") from None
    settings = read_settings(root)
    candidates = [name for name in names if name.endswith(".gr")]
    five_file = "Top.gr" in names and "S1_Vocab.gr" in names

    if "grammar" in settings:
        taken = list(dict.fromkeys(settings["grammar"]))
        reason = f"{SETTINGS_FILE} does not list it"
    elif five_file:
        taken, reason = [n for n in FIVE_FILES if n in names], "it is not one of the five files"
    else:
        taken = [name for name in candidates if not name.startswith("GRAMMAR")]
        reason = "GRAMMAR*.gr is the courses' name for a copy of all the other files"
    sentence_file = settings.get("sentences") or _first_present(SENTENCE_FILES, names)
    left_out = [(name, reason) for name in candidates if name not in taken]
    left_out += [
        (name, "its name does not end in .gr")
        for name in names
        if _bare(name).endswith(".gr") and name not in candidates + taken
    ]
    left_out += [
        (name, f"the sentences are read from {SENTENCE_FILES[0]}")
        for name in names
        if _bare(name).endswith(".sen") and not sentence_file
    ]
    s1_files = settings.get("s1", [n for n in FIVE_FILES[:2] if n in taken] if five_file else [])
    if strangers := [name for name in s1_files if name not in taken]:
        raise InputError(
            f"{SETTINGS_FILE}: s1 lists {strangers[0]}, which is not among the grammar files. "
            "Add it to grammar, or take it out of s1."
        )
    layout = Layout(
        root,
        tuple(taken),
        tuple(s1_files) or None,
        settings.get("start", "START" if five_file else None),
        sentence_file,
        settings.get("words") or _first_present(WORD_FILES, names),
        tuple(left_out),
        "grammar" in settings,
        () if "grammar" in settings else tuple(_misnamed(root, names, taken)),
        settings.get("grader"),
        settings.get("referee"),
        settings.get("help", HELP_LEVELS[0]),
        settings.get("heads", ()),
        settings.get("treebank", False),
    )
    if taken:
        return layout
    if layout.renaming_needed:
        raise BrokenFiles(layout.renaming_needed)
    _refuse_nltk_files(root / name for name in names if name != "setup.cfg")
    passed_over = "".join(f" {name} is left out: {why}." for name, why in left_out[:3])
    raise NoGrammar(f"{root} holds no grammar.{passed_over} Start one with: cgw new {root}")
