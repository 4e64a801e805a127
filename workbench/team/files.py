"""Reading and saving text files. In memory every line ends in a line feed; on disk, as it did."""

import difflib
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from workbench.grammar.limits import MAX_FILE_BYTES
from workbench.grammar.problem import BrokenFiles, InputError, Problem
from workbench.grammar.sentences import Sentence, read_sentences

_BOM = "\ufeff"


def _refusal(name: str, message: str, line: int = 0) -> BrokenFiles:
    return BrokenFiles([Problem(name, line, "file", "error", message)])


def decode(data: bytes, name: str) -> str:
    advice = "Open it in an editor and save it again with the encoding UTF-8."
    if b"\0" in data:
        raise _refusal(name, f"This file is saved as UTF-16, or is not text at all. {advice}", 1)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        message = f"This line is not UTF-8: the file may be saved as Windows-1252. {advice}"
        raise _refusal(name, message, data.count(b"\n", 0, error.start) + 1) from None


def read_exact(path: Path, name: str = "") -> str:
    """The file's characters, with its byte-order mark and its own line endings."""
    name = name or str(path)
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _refusal(name, f"Cannot be read: {error.strerror}. Check the name.") from None
    if len(data) > MAX_FILE_BYTES:
        raise _refusal(name, f"The limit for a file is {MAX_FILE_BYTES // 10**6} MB. Shorten it.")
    return decode(data, name)


def normalised(exact: str) -> str:
    # The sentinel keeps a final line break, or its absence.
    return "\n".join((exact.removeprefix(_BOM) + "$").splitlines())[:-1]


def read_text(path: Path, name: str = "") -> str:
    return normalised(read_exact(path, name))


def read_sentence_file(path: Path) -> tuple[Sentence, ...]:
    if sentences := read_sentences(str(path), read_text(path)):
        return sentences
    raise InputError(f"{path} holds no sentence. Write one a line, as in: Arthur is the king .")


def restyled(text: str, original: str) -> str:
    """`text` with the byte-order mark of `original`, and its line ending on every kept line."""
    mark = _BOM if original.startswith(_BOM) else ""
    exact = original.removeprefix(_BOM).splitlines(keepends=True)
    old = original.removeprefix(_BOM).splitlines()
    endings = [whole[len(bare) :] for whole, bare in zip(exact, old, strict=True)]
    usual = max(("\n", "\r\n", "\r"), key=endings.count)
    if set(endings) <= {usual, ""}:
        return mark + text.replace("\n", usual)
    *lines, unfinished = text.split("\n")
    chosen = [usual] * len(lines)
    matcher = difflib.SequenceMatcher(None, old, lines)
    for _, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        for source, target in zip(range(old_from, old_to), range(new_from, new_to), strict=False):
            chosen[target] = endings[source] or usual
    return mark + "".join(map(str.__add__, lines, chosen)) + unfinished


def write_files(contents: Mapping[Path, str]) -> None:
    """Replace files atomically. All are written out before any is replaced."""
    staged: dict[Path, Path] = {}
    target = Path()
    try:
        for path, exact in contents.items():
            target = Path(os.path.realpath(path))
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError(0, "the file is read-only")
            staged[target] = target.with_name(f".cgw-{uuid.uuid4().hex}.tmp")
            with staged[target].open("xb") as stream:
                stream.write(exact.encode(errors="replace"))
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, staged[target])
        for target, temporary in staged.items():
            temporary.replace(target)
    except OSError as error:
        raise InputError(
            f"{target.name} could not be saved: {error.strerror}. The old file is unchanged. "
            "Check the disk's free space and the folder's permissions, then try again."
        ) from None
    finally:
        for temporary in staged.values():
            if temporary.exists():
                temporary.unlink()


def save_texts(root: Path, texts: Mapping[str, str]) -> None:
    """Save edited texts in the style of the files that they replace."""
    write_files(
        {
            root / name: restyled(text, read_exact(root / name)) if (root / name).exists() else text
            for name, text in texts.items()
        }
    )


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
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {root}: {error.strerror}. Choose another folder.") from None
    write_files({root / name: text for name, text in texts.items()})


def diff_texts(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """A unified diff of the files in `after`."""
    return "\n".join(
        line
        for name, text in after.items()
        for line in difflib.unified_diff(
            before.get(name, "").splitlines(), text.splitlines(), name, name, n=1, lineterm=""
        )
    )
