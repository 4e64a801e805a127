"""Reading, naming and saving files. In memory a line ends in a line feed; on disk, as it did."""

import difflib
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from workbench.support.encoding import Decoded, decode
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.limits import MAX_FILE_BYTES
from workbench.support.wording import fresh_name

_BOM = "\ufeff"
_DOS_END = "\x1a"
"""Windows adds it when files are joined with `copy`."""
_LINE_ENDING = re.compile(r"(\r\n|\r|\n)")
_QUOTED_CELL = re.compile(
    r"""(?<![^\t\n])"(?=\S)(?=[^"\t\n]*(?:[,;]|""))((?:[^"\t\n]|"")*)"(?![^\t\n])"""
)
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4)
Result = TypeVar("Result")
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}


def _refusal(name: str, message: str) -> BrokenFiles:
    return BrokenFiles([Problem(name, 0, "file", "error", message)])


def read_bytes(path: Path, name: str, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(most + 1)
    except OSError as error:
        raise _refusal(name, f"Cannot be read: {error.strerror}. Check the name.") from None
    if len(data) > most:
        raise _refusal(name, f"The limit for this kind of file is {most // 10**6} MB. Shorten it.")
    return data


def read_exact(path: Path, name: str = "") -> Decoded:
    name = name or str(path)
    return decode(read_bytes(path, name), name)


def normalised(exact: str) -> str:
    """Only the line endings that graders know count: a form feed or U+2028 ends no comment."""
    text = exact.removeprefix(_BOM).removesuffix(_DOS_END)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, name: str = "") -> str:
    return _unquoted(normalised(read_exact(path, name).text))


def _unquoted(text: str) -> str:
    """A spreadsheet quotes each cell that has a comma. Where that explains every quote, they go."""
    if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
        return text
    return _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), text)


def restyled(text: str, original: str) -> str:
    """`text` with the line ending that each kept line has in `original`."""
    parts = _LINE_ENDING.split(original)
    old, endings = parts[::2], [*parts[1::2], ""]
    usual = max(("\n", "\r\n", "\r"), key=endings.count)
    if set(endings) <= {usual, ""}:
        return text.replace("\n", usual)
    *lines, unfinished = text.split("\n")
    chosen = [usual] * len(lines)
    matcher = difflib.SequenceMatcher(None, old, lines)
    for _, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        for source, target in zip(range(old_from, old_to), range(new_from, new_to), strict=False):
            chosen[target] = endings[source] or usual
    return "".join(map(str.__add__, lines, chosen)) + unfinished


def patiently(operation: Callable[[], Result]) -> Result:
    """On Windows, an antivirus or a spreadsheet may hold a file for a moment."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return operation()
        time.sleep(seconds)
    return operation()


def write_files(contents: Mapping[Path, str | bytes], called: str = "") -> None:
    """Replace all the files or none. `called` names them in a message, if their names do not."""
    temporaries: list[Path] = []

    def stage(target: Path, data: bytes) -> Path:
        temporaries.append(temporary := target.with_name(f".cgw-{uuid.uuid4().hex}.tmp"))
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        return temporary

    new: dict[Path, Path] = {}
    old: dict[Path, Path] = {}
    replaced, target = [], Path()
    try:
        for number, (path, content) in enumerate(contents.items(), 1):
            target = Path(os.path.realpath(path))
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError(0, "the file is read-only")
            data = content.encode(errors="replace") if isinstance(content, str) else content
            new[target] = stage(target, data)
            if target.exists() and number < len(contents):  # In case a later one fails.
                old[target] = stage(target, target.read_bytes())
        for target, temporary in new.items():
            patiently(partial(temporary.replace, target))
            replaced.append(target)
    except OSError as error:
        for each in replaced:
            with suppress(OSError):
                patiently(partial(old[each].replace, each) if each in old else each.unlink)
        advice = "Close any program that holds it, check the disk's free space and the permissions,"
        if not target.parent.is_dir():
            advice = f"The folder {target.parent} was moved or deleted. Put it back,"
        raise InputError(
            f"{called or target.name} could not be saved: {error.strerror}. No file was changed. "
            f"{advice} then try again."
        ) from None
    finally:
        for temporary in temporaries:
            with suppress(OSError):
                temporary.unlink()


def save_texts(root: Path, texts: Mapping[str, str]) -> None:
    """Save edited texts in the encodings and line endings of the files that they replace."""
    contents = {}
    for name, text in texts.items():
        old = read_exact(root / name) if (root / name).exists() else Decoded("")
        contents[root / name] = old.encoded(restyled(text, old.text))
    write_files(contents)


def rename_file(root: Path, old: str, new: str) -> None:
    if os.path.lexists(root / new) and old.lower() != new.lower():
        raise InputError(f"There is a file {new} already, and cgw never overwrites. Move it first.")
    try:
        patiently(partial((root / old).rename, root / new))
    except OSError as error:
        raise InputError(f"Cannot rename {old}: {error.strerror}. Rename it yourself.") from None


def require_unused(folder: Path) -> None:
    try:
        unused = not any(folder.iterdir())
    except FileNotFoundError:
        unused = not folder.is_symlink()
    except OSError:
        unused = False
    if not unused:
        raise InputError(f"{folder} is in use, and cgw never overwrites. Choose a new folder.")


def create_folder(root: Path, texts: Mapping[str, str]) -> None:
    """Write new files into a folder. Nothing is written if any of them exists."""
    if taken := [name for name in texts if os.path.lexists(root / name)]:
        raise InputError(
            f"{root} already holds {taken[0]}, and cgw never overwrites. Choose another folder."
        )
    made = [folder for folder in (root, *root.parents) if not os.path.lexists(folder)]
    try:
        try:
            root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"Cannot make {root}: {error.strerror}. Choose another folder."
            raise InputError(message) from None
        write_files({root / name: text for name, text in texts.items()})
    except BaseException:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
        raise


def no_device(name: str) -> str:
    """To Windows, a file called Con or aux.csv is a device."""
    return re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", r"\1_", name)


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A file's name for each, which every system allows and no two share."""
    stems: dict[str, str] = {}
    for name in names:
        stem = no_device(re.sub(r"[^\w-]", "_", name).lower()[:60])
        stems[name] = fresh_name(stem, stems.values())
    return stems


def is_litter(path: Path) -> bool:
    """Made by a computer and not by a student."""
    return path.name.startswith((".", "~$")) or path.name.lower() in _LITTER
