"""Finds the teams in a download. Each thing in it becomes a submission, a reason or a doubt."""

import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workbench.contest.collect.platforms import GRADESCOPE_FILE, Label, labels_of
from workbench.contest.collect.spares import (
    GrammarFolder,
    without_exports,
    without_spare_words,
    without_spares,
)
from workbench.contest.collect.zips import Unpacker, is_zip, storable
from workbench.contest.record import RECORD_FILE
from workbench.support.errors import InputError
from workbench.support.files import is_litter
from workbench.support.wording import listed, name_key
from workbench.team.layout import FIVE_FILES, THREE_FILES, WORD_FILES
from workbench.team.settings import SETTINGS_FILE

_DEEPEST = 8
_GRAMMAR_FILE = re.compile(r".+\.gr(\.txt)*", re.I)
_OTHER_ARCHIVE = re.compile(r"(.+?)\.(rar|7z|tar|tgz|tar\.\w+)", re.I)
USUAL_FILES = {name.lower() for name in (*THREE_FILES, *FIVE_FILES, "GRAMMAR.gr")}
_PART_OF_A_GRAMMAR = re.compile(r".+[-_ ](s2|vocab|top)\.gr", re.I)
_SECTION = "section"


@dataclass
class Submission:
    """What one student or team handed in."""

    name: str
    source: str
    """Its place in the download."""
    folder: Path | None = None
    """Where its grammar files are. None if there is a fault."""
    fault: str = ""
    notes: list[str] = field(default_factory=list)
    inner_name: str = ""
    """Of the folder or zip inside, which may be the team's where `name` is a student's."""
    label: Label | None = None

    @property
    def order(self) -> int:
        return self.label.order if self.label else 0


class Download:
    """A folder or a zip that holds submissions in any shape."""

    def __init__(
        self,
        scratch: Path,
        own_files: tuple[Path, ...] = (),
        is_known: Callable[[str], object] = lambda _: False,
    ) -> None:
        """`own_files` are the instructor's. `is_known` tells a name that is on the roster."""
        self._is_known = is_known
        self._unpacker = Unpacker(scratch)
        self._own_files = {path.resolve() for path in own_files}
        self.submissions: list[Submission] = []
        self.skipped: dict[str, str] = {}
        self.doubts: list[str] = []
        self.word_file: Path | None = None

    def read_class(self, path: Path) -> None:
        if not (path.is_dir() or is_zip(path)):
            state = "is neither a folder nor a zip" if path.exists() else "is not there"
            raise InputError(f"{path} {state}. Give the folder or the zip that holds the teams.")
        self._read_class(self._opened(path, ""), "", 0, is_all=True)

    def read_class_or_team(self, path: Path) -> None:
        if path.exists() and not self._has_only_folders(path, ""):
            self.read_team([path])
        else:
            self.read_class(path)

    def read_team(self, paths: list[Path]) -> None:
        """One team's folder or zip, or its loose files."""
        if missing := [path for path in paths if not path.exists()]:
            raise InputError(f"{missing[0]} is not there. Give the team's folder, zip or files.")
        paths = [path.resolve() for path in paths]
        first = paths[0]
        around = [*first.parent.glob(GRADESCOPE_FILE), *first.parent.parent.glob(GRADESCOPE_FILE)]
        labels = labels_of([*around, first.parent, *paths])
        is_whole = len(paths) == 1 and (first.is_dir() or is_zip(first))
        label = labels.get(first) or labels.get(first.parent)
        if len({each.owner for each in labels.values()}) > 1:
            raise InputError("These files are from several people. Give one team's at a time.")
        if is_whole and not label and _uploaders([*self._opened(first, "").iterdir()]):
            self.read_class(first)  # A platform's download of one submission.
        elif is_whole:
            name = label.who if label else _stem(first)
            self._read_submission(name, first, first.name).label = label
        else:
            name = first.parent.name if first.name.lower() in USUAL_FILES else first.stem
            owner = label or Label(name, "", "")
            self._read_loose([(p, labels.get(p) or owner._replace(file=p.name)) for p in paths], "")

    def _opened(self, path: Path, shown: str) -> Path:
        if not is_zip(path):
            return path
        folder, left_out = self._unpacker.unpack(path)
        self.skipped |= {f"{shown or path.name}/{name}": why for name, why in left_out.items()}
        return folder

    def _read_class(self, folder: Path, prefix: str, depth: int, *, is_all: bool) -> None:
        """Only a word list that lies beside all the teams is taken for the instructor's."""
        loose: dict[tuple[str, int], list[tuple[Path, Label]]] = defaultdict(list)
        labels, whole = labels_of(paths := sorted(folder.iterdir())), []
        for path in paths:
            shown, label = prefix + path.name, labels.get(path)
            if path.resolve() in self._own_files or path.name.startswith(
                (".cgw-", GRADESCOPE_FILE)
            ):
                continue
            if is_litter(path):
                self.skipped[shown] = "It is a hidden or system file, and no team's work."
            elif path.name in WORD_FILES and path.is_file() and is_all and not self.word_file:
                self.word_file = path
            elif path.is_symlink():
                fault = "It is a link, and links are not followed. Copy the folder itself."
                self.submissions.append(Submission(path.name, shown, fault=fault))
            elif (path / RECORD_FILE).is_file():
                self.skipped[shown] = "It is a contest, and no team's work."
            elif label and path.is_file() and not is_zip(path):
                loose[label.owner, 0 if label.number else label.order].append((path, label))
            elif label:
                self._read_submission(label.who, path, shown).label = label
            elif path.is_dir() or is_zip(path):
                whole.append(path)
            elif archive := _OTHER_ARCHIVE.fullmatch(path.name):
                self.submissions.append(Submission(archive[1], shown, fault=_not_a_zip(path.name)))
            elif path.name.lower() in USUAL_FILES:
                self.skipped[shown] = "Nothing says whose it is. Put it in its team's folder."
            elif _PART_OF_A_GRAMMAR.fullmatch(path.name):
                self.doubts.append(
                    f"{shown} is named like one part of a grammar, and cgw does not understand "
                    "whose. Put each team's files into a folder named for the team."
                )
            elif _GRAMMAR_FILE.fullmatch(path.name):
                loose[path.name, 0].append((path, Label(path.stem, "", path.name)))
            else:
                self.skipped[shown] = "It is not a folder, a zip or a .gr file."
        for files in loose.values():
            self._read_loose(files, prefix)
        alone = len(whole) == 1 and not loose and not labels
        kinds = {path: self._holds_teams(path, prefix + path.name) for path in whole}
        beside_a_team = bool(loose or labels) or False in kinds.values()
        for path, holds_teams in kinds.items():
            shown = prefix + path.name
            is_wrapper = alone and self._has_only_folders(path, shown)
            if holds_teams is None and beside_a_team:
                self.doubts.append(
                    f"{shown} holds several grammars. If it is one team's, keep the one that "
                    f'counts. If it holds teams, begin its name with "{_SECTION}".'
                )
            elif depth < _DEEPEST and (is_wrapper or holds_teams is not False):
                inner = self._opened(path, shown)
                self._read_class(inner, f"{shown}/", depth + 1, is_all=is_all and alone)
            else:
                self._read_submission(_stem(path), path, shown)

    def _has_only_folders(self, path: Path, shown: str) -> bool:
        try:
            return not _has_grammar_files(self._opened(path, shown))
        except (InputError, OSError):
            return False

    def _holds_teams(self, path: Path, shown: str) -> bool | None:
        """Whether it is a class or a section, and not one team's work. None if nothing shows."""
        name = _stem(path)
        try:
            folder = self._opened(path, shown)
            inside = sorted(folder.iterdir())
            if len(_uploaders(inside)) > 1:
                return True
            places = list(self._grammar_folders(folder, (), shown, []))
        except (InputError, OSError):
            return False
        if not places or not places[0].route or self._is_known(name):
            return False
        if name_key(name).startswith(_SECTION) or any(self._is_known(_stem(p)) for p in inside):
            return True
        # "work" and "work-old" are one team's, but "Old Knights" is no backup of "owls".
        names = {without_spare_words(_stem(Path(p.route[0]))) for p in without_exports(places)}
        return None if len(names - {"", name_key(name)}) > 1 else False

    def _grammar_folders(
        self, folder: Path, route: tuple[str, ...], shown: str, faults: list[str]
    ) -> Iterator[GrammarFolder]:
        """The outermost folders that hold grammar files."""
        if _has_grammar_files(folder):
            yield GrammarFolder(folder, route)
            return
        for path in sorted(folder.iterdir()):
            if is_litter(path) or path.is_symlink() or (path / "pyvenv.cfg").exists():
                continue
            if _OTHER_ARCHIVE.fullmatch(path.name):
                faults.append(_not_a_zip(path.name))
            elif (path.is_dir() or is_zip(path)) and len(route) >= _DEEPEST:
                faults.append(f"It has over {_DEEPEST} folders inside each other. Move it up.")
            elif path.is_dir() or is_zip(path):
                deeper = (*route, path.name)
                try:
                    opened = self._opened(path, "/".join([shown, *deeper]))
                except InputError as error:
                    faults.append(str(error))
                    continue
                yield from self._grammar_folders(opened, deeper, shown, faults)

    def _read_submission(self, name: str, path: Path, shown: str) -> Submission:
        found = Submission(unicodedata.normalize("NFC", name), shown)
        self.submissions.append(found)
        faults: list[str] = []
        try:
            folder = self._opened(path, shown)
            places = list(self._grammar_folders(folder, (), shown, faults))
        except InputError as error:
            found.fault = str(error)
            return found
        except OSError as error:
            found.fault = f"It cannot be opened: {error.strerror}. Check its permissions."
            return found
        likely = without_spares(without_exports(places))
        if len(likely) == 1:
            (chosen,) = likely
            found.folder, found.notes = chosen.folder, faults
            found.inner_name = _stem(Path(chosen.route[-1])) if chosen.route else ""
            found.notes += [
                f"Left out: {place}, because {chosen} looks like the final version"
                for place in places
                if place is not chosen
            ]
        elif likely:
            found.fault = (
                f"It holds several grammars: {listed(map(str, likely))}. Ask which one counts."
            )
        else:
            files = [p.name for p in sorted(folder.rglob("*")) if p.is_file() and not is_litter(p)]
            holds = f"It holds no .gr file, only {listed(files, 3)}" if files else "It is empty"
            found.fault = faults[0] if faults else f"{holds}. Ask for the team's .gr files."
        return found

    def _read_loose(self, files: list[tuple[Path, Label]], prefix: str) -> None:
        folder, notes = self._unpacker.new_folder(), []
        for path, label in sorted(files, key=lambda each: -each[1].order):
            target = folder / storable(label.file.strip(".") or path.name)
            is_numbered = label.number and not path.name.endswith(label.file)
            if target.exists() and is_numbered and target.name.lower() not in USUAL_FILES:
                target = folder / storable(path.name)  # Rules-1.gr and Rules-2.gr may be parts.
            if target.exists():
                notes.append(f"Left out: {path.name}, because there is a later {target.name}")
                continue
            try:
                shutil.copy2(path, target)
            except OSError as error:
                notes.append(f"Left out: {path.name}, because of this error: {error.strerror}")
        source = prefix + listed([path.name for path, _ in files], 2)
        # A later report does not make the grammar later.
        _, label = max(files, key=lambda f: (bool(_GRAMMAR_FILE.fullmatch(f[0].name)), f[1].order))
        found = self._read_submission(label.who, folder, source)
        found.notes += notes
        found.label = label if label.owner else None


def _uploaders(paths: list[Path]) -> set[str]:
    """Not of such files as IMG_20261001_0930_1.jpg, which only look like a platform's."""
    labels = labels_of(paths).items()
    return {
        x.owner for p, x in labels if p.is_dir() or is_zip(p) or _GRAMMAR_FILE.fullmatch(p.name)
    }


def _has_grammar_files(folder: Path) -> bool:
    names = (path.name for path in folder.iterdir() if not is_litter(path))
    return any(_GRAMMAR_FILE.fullmatch(name) or name == SETTINGS_FILE for name in names)


def _stem(path: Path) -> str:
    return path.stem if path.suffix.lower() == ".zip" else path.name


def _not_a_zip(name: str) -> str:
    return f"{name} is an archive, but not a zip. Unpack it yourself, or ask for a zip."
