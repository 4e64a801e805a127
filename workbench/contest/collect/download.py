"""Finds the teams in a download. Each thing in it becomes a submission, or gets a reason."""

import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.platforms import Label, label_of
from workbench.contest.collect.zips import Unpacker, is_zip
from workbench.contest.record import RECORD_FILE
from workbench.support.errors import InputError
from workbench.support.files import is_litter
from workbench.support.wording import listed
from workbench.team.layout import FIVE_FILES, THREE_FILES, WORD_FILES
from workbench.team.settings import SETTINGS_FILE

_DEEPEST = 8
_GRAMMAR_FILE = re.compile(r".+\.gr(\.txt)*", re.I)
_OTHER_ARCHIVE = re.compile(r"(.+?)\.(rar|7z|tar|tgz|tar\.\w+)", re.I)
_SPARE = re.compile(
    r"(?<![a-z])(old(er)?|copy|bak|backups?|orig(inal)?|drafts?|export|referee|starter|v\d+)"
    r"(?![a-z])",
    re.I,
)
_USUAL_FILES = {name.lower() for name in (*THREE_FILES, *FIVE_FILES, "GRAMMAR.gr")}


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
    is_named_by_platform: bool = False


class _GrammarFolder(NamedTuple):
    folder: Path
    route: tuple[str, ...]

    def __str__(self) -> str:
        return "/".join(self.route)


class Download:
    """A folder or a zip that holds submissions in any shape."""

    def __init__(self, scratch: Path, own_files: tuple[Path, ...] = ()) -> None:
        """`own_files` are the instructor's, such as the roster, and may lie among the teams."""
        self._unpacker = Unpacker(scratch)
        self._own_files = {path.resolve() for path in own_files}
        self.submissions: list[Submission] = []
        self.skipped: dict[str, str] = {}
        self.word_file: Path | None = None

    def read_class(self, path: Path) -> None:
        if not (path.is_dir() or is_zip(path)):
            state = "is neither a folder nor a zip" if path.exists() else "is not there"
            raise InputError(f"{path} {state}. Give the folder or the zip that holds the teams.")
        self._read_class(self._opened(path, ""), "", 0, is_all=True)

    def read_team(self, paths: list[Path]) -> None:
        """One team's folder or zip, or its loose files."""
        if missing := [path for path in paths if not path.exists()]:
            raise InputError(f"{missing[0]} is not there. Give the team's folder, zip or files.")
        first = paths[0].resolve()
        label = label_of(first)
        name = label.who if label else first.name if first.is_dir() else first.stem
        if len(paths) == 1 and (first.is_dir() or is_zip(first)):
            self._read_submission(name, first, first.name)
        else:
            if not label and first.name.lower() in _USUAL_FILES:
                name = first.parent.name
            files = [(p, label_of(p) or Label(name, "", p.name)) for p in paths]
            self._read_loose(name, files, "")

    def _opened(self, path: Path, shown: str) -> Path:
        if not is_zip(path):
            return path
        folder, left_out = self._unpacker.unpack(path)
        self.skipped |= {f"{shown or path.name}/{name}": why for name, why in left_out.items()}
        return folder

    def _read_class(self, folder: Path, prefix: str, depth: int, *, is_all: bool) -> None:
        """Only a word list that lies beside all the teams is taken for the instructor's."""
        loose: dict[tuple[str, str], list[tuple[Path, Label]]] = defaultdict(list)
        whole: list[tuple[str, Path]] = []
        for path in sorted(folder.iterdir()):
            shown, label = prefix + path.name, label_of(path)
            if path.resolve() in self._own_files or path.name.startswith(".cgw-"):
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
            elif label and path.is_file():
                loose[label.who, label.id].append((path, label))
            elif label and "_onlinetext" in path.name and self._has_sibling(path, label):
                self.skipped[shown] = "It is a comment. The same student's files were taken."
            elif path.is_dir() or is_zip(path):
                whole.append((label.who if label else _stem(path), path))
            elif archive := _OTHER_ARCHIVE.fullmatch(path.name):
                self.submissions.append(Submission(archive[1], shown, fault=_not_a_zip(path.name)))
            elif path.name.lower() in _USUAL_FILES:
                self.skipped[shown] = "Nothing says whose it is. Put it in its team's folder."
            elif _GRAMMAR_FILE.fullmatch(path.name):
                loose[path.stem, ""].append((path, Label(path.stem, "", path.name)))
            else:
                self.skipped[shown] = "It is not a folder, a zip or a .gr file."
        for name, path in whole:
            shown, alone = prefix + path.name, len(whole) == 1 and not loose
            if depth < _DEEPEST and self._holds_teams(path, shown, alone):
                inner = self._opened(path, shown)
                self._read_class(inner, f"{shown}/", depth + 1, is_all=is_all and alone)
            else:
                self._read_submission(name, path, shown).is_named_by_platform = bool(label_of(path))
        for (name, _), files in loose.items():
            self._read_loose(name, files, prefix)

    def _has_sibling(self, path: Path, label: Label) -> bool:
        others = (other for other in path.parent.iterdir() if other != path)
        return any(each and each[:2] == label[:2] for each in map(label_of, others))

    def _holds_teams(self, path: Path, shown: str, alone: bool) -> bool:
        """Whether it is the whole class or one section, and not one team's work."""
        try:
            folder = self._opened(path, shown)
            if label_of(path):
                return False
            if len({each[:2] for each in map(label_of, folder.iterdir()) if each}) > 1:
                return True
            places = list(self._grammar_folders(folder, (), shown, []))
        except (InputError, OSError):
            return False
        if places and not places[0].route:
            return False
        return alone or len(_without_spares(places)) > 1

    def _grammar_folders(
        self, folder: Path, route: tuple[str, ...], shown: str, faults: list[str]
    ) -> Iterator[_GrammarFolder]:
        """The outermost folders that hold grammar files."""
        inside = [path for path in sorted(folder.iterdir()) if not is_litter(path)]
        if any(_GRAMMAR_FILE.fullmatch(p.name) or p.name == SETTINGS_FILE for p in inside):
            yield _GrammarFolder(folder, route)
            return
        for path in inside:
            if path.is_symlink() or (path / "pyvenv.cfg").exists():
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
        likely = _without_spares(places) or places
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

    def _read_loose(self, name: str, files: list[tuple[Path, Label]], prefix: str) -> None:
        folder, notes = self._unpacker.new_folder(), []
        for path, label in sorted(files, key=lambda each: -each[1].order):
            target = folder / (label.file.strip(".") or path.name)
            if (
                target.exists()
                and target.suffix == ".gr"
                and target.name.lower() not in _USUAL_FILES
            ):
                target = folder / path.name  # Rules-1.gr and Rules-2.gr may both be parts.
            if target.exists():
                notes.append(f"Left out: {path.name}, because there is a later {target.name}")
                continue
            try:
                shutil.copy2(path, target)
            except OSError as error:
                notes.append(f"Left out: {path.name}, because of this error: {error.strerror}")
        source = prefix + listed([path.name for path, _ in files], 2)
        found = self._read_submission(name, folder, source)
        found.notes += notes
        found.is_named_by_platform = any(label.id for _, label in files)


def _without_spares(places: list[_GrammarFolder]) -> list[_GrammarFolder]:
    """Less the backups, the exports, and a draft that lies beside a folder called final."""
    kept = [place for place in places if not _SPARE.search(str(place))]
    finals = [place for place in kept if str(place).lower() in ("final", "final.zip")]
    return finals or kept


def _stem(path: Path) -> str:
    return path.stem if path.suffix.lower() == ".zip" else path.name


def _not_a_zip(name: str) -> str:
    return f"{name} is an archive, but not a zip. Unpack it yourself, or ask for a zip."
