"""Which files of a folder are its grammar, its sentences and its word list."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.grammar.problem import InputError
from workbench.grammar.wording import did_you_mean
from workbench.team.files import read_text

THREE_FILES = ("S1.gr", "S2.gr", "Vocab.gr")
FIVE_FILES = ("S1.gr", "S1_Vocab.gr", "S2.gr", "S2_Vocab.gr", "Top.gr")
SENTENCE_FILES = ("dev.sen", "base-set.sen", "examples.sen", "example_sentences.txt")
WORD_FILES = ("allowed_words", "allowed_words.txt")
SETTINGS_FILE = "cgw.toml"
_SETTINGS = {
    "grammar": '["S1.gr", "S2.gr", "Vocab.gr"]',
    "s1": '["S1.gr", "Vocab.gr"]',
    "start": '"START"',
    "sentences": '"dev.sen"',
    "words": '"allowed_words.txt"',
}


class NoGrammar(InputError):
    """The folder is missing, or holds no grammar file."""


@dataclass(frozen=True)
class Layout:
    root: Path
    grammar_files: tuple[str, ...]
    s1_files: tuple[str, ...] | None = None
    """Set where S1 is a grammar of its own that starts at `S1`, as in the five-file layout."""
    start: str | None = None
    """None leaves the choice to the rules: START, else TOP, else S1."""
    sentence_file: str | None = None
    word_file: str | None = None
    left_out: tuple[tuple[str, str], ...] = ()
    """Files that look like grammar files and are not read, each with the reason."""
    fixed_files: bool = False
    """Whether cgw.toml lists the grammar files, so that a new one would not be read."""

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.grammar_files, *filter(None, [self.sentence_file, self.word_file]))

    def same_as(self, other: "Layout") -> bool:
        """Apart from the order of the files."""
        mine, theirs = (
            replace(x, grammar_files=tuple(sorted(x.grammar_files))) for x in (self, other)
        )
        return mine == theirs


def find_layout(root: Path) -> Layout:
    try:
        names = sorted(p.name for p in root.iterdir() if not p.is_dir() and p.name[0] != ".")
    except FileNotFoundError:
        raise NoGrammar(f"There is no folder {root}. Start one with: cgw new {root}") from None
    except NotADirectoryError:
        raise InputError(f"{root} is a file. Give the folder that holds the .gr files.") from None
    except OSError as error:
        raise InputError(f"Cannot open {root}: {error.strerror}. Check its permissions.") from None
    settings = read_settings(root) if SETTINGS_FILE in names else {}
    candidates = [name for name in names if name.endswith(".gr")]
    five_file = "Top.gr" in names and "S1_Vocab.gr" in names

    if "grammar" in settings:
        taken, reason = (
            list(dict.fromkeys(settings["grammar"])),
            f"{SETTINGS_FILE} does not list it",
        )
    elif five_file:
        taken, reason = [n for n in FIVE_FILES if n in names], "it is not one of the five files"
    else:
        taken = [name for name in candidates if not name.startswith("GRAMMAR")]
        reason = "GRAMMAR*.gr is the courses' name for a copy of all the other files"
    left_out = [(name, reason) for name in candidates if name not in taken] + [
        (name, "its name does not end in .gr")
        for name in names
        if name.lower().endswith((".gr", ".gr.txt")) and name not in candidates + taken
    ]
    if not taken:
        passed_over = "".join(f" {name} is left out: {why}." for name, why in left_out[:3])
        raise NoGrammar(f"{root} holds no grammar.{passed_over} Start one with: cgw new {root}")

    s1_files = settings.get("s1", [n for n in FIVE_FILES[:2] if n in taken] if five_file else [])
    if strangers := [name for name in s1_files if name not in taken]:
        raise InputError(
            f"{SETTINGS_FILE}: s1 lists {strangers[0]}, which is not among the grammar files. "
            "Add it to grammar, or take it out of s1."
        )
    return Layout(
        root,
        tuple(taken),
        tuple(s1_files) or None,
        settings.get("start", "START" if five_file else None),
        settings.get("sentences", next((n for n in SENTENCE_FILES if n in names), None)),
        settings.get("words", next((n for n in WORD_FILES if n in names), None)),
        tuple(left_out),
        "grammar" in settings,
    )


def read_settings(root: Path) -> dict[str, Any]:
    import tomllib  # Imported late: few folders have settings.

    try:
        settings = tomllib.loads(read_text(root / SETTINGS_FILE, SETTINGS_FILE))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        example = 'A setting looks like: start = "START"'
        raise InputError(f"{SETTINGS_FILE}: {error}. {example}") from None
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise InputError(
                f"{SETTINGS_FILE}: there is no setting {key}.{did_you_mean(key, _SETTINGS)} "
                f"The settings are {', '.join(_SETTINGS)}."
            )
        is_list = isinstance(value, list)
        if is_list != _SETTINGS[key].startswith("[") or not all(
            isinstance(name, str) and name and name.isprintable()
            for name in (value if is_list else [value])
        ):
            raise InputError(f"{SETTINGS_FILE}: write {key} like this: {key} = {_SETTINGS[key]}")
    return settings
