"""Opens the zips of a download. They are data: nothing in one may land outside its own folder."""

import lzma
import re
import shutil
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath, PureWindowsPath

from workbench.support.errors import InputError
from workbench.support.files import no_device
from workbench.support.limits import MAX_DOWNLOAD_BYTES, MAX_ZIP_BYTES, MAX_ZIP_FILES
from workbench.support.progress import checkpoint

_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1
_CODE_PAGES = ("cp850", "cp852", "cp857", "cp866", "cp1252", "gbk", "big5", "cp932", "cp949")
_SMALLER = "Zip only the folder with the .gr files, or unpack it yourself."
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def storable(name: str) -> str:
    """The name of a file or a folder, as this system allows it."""
    if sys.platform != "win32":
        return re.sub(r"[\x00/\\]", "_", name)
    return no_device(re.sub(r'[\x00-\x1f/\\<>:"|?*]', "_", name).rstrip(". "))


def other_readings(name: str) -> Iterator[str]:
    """Windows zips a name in its own code page, and does not say which. A roster can tell."""
    for read_as, page in product(("cp437", "utf_8"), () if name.isascii() else _CODE_PAGES):
        with suppress(UnicodeError):
            yield name.encode(read_as).decode(page)


class Unpacker:
    """Hands out folders under `scratch`, and keeps all the zips of a download within one limit."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._made, self._room = scratch, 0, MAX_DOWNLOAD_BYTES
        self._unpacked: dict[Path, tuple[Path, dict[str, str]]] = {}

    def new_folder(self) -> Path:
        self._made += 1
        (folder := self._scratch / str(self._made)).mkdir(parents=True)
        return folder

    def unpack(self, path: Path) -> tuple[Path, dict[str, str]]:
        """The folder with the zip's files, and each file that was left out, with the reason."""
        if path not in self._unpacked:
            checkpoint(f"Unpacking {path.name}")
            try:
                with zipfile.ZipFile(path) as archive:
                    self._admit(path.name, archive.infolist())
                    folder = self.new_folder()
                    self._unpacked[path] = folder, _extract(archive, folder)
            except NotImplementedError:
                raise InputError(
                    f"{path.name} is packed in a way that cgw cannot read. Unpack it yourself."
                ) from None
            except (*_DAMAGE, OSError) as error:
                cause = getattr(error, "strerror", None) or "it is damaged, or is not a zip"
                raise InputError(
                    f"{path.name} cannot be unpacked: {cause}. Download it again, or ask for "
                    "a new one."
                ) from None
        return self._unpacked[path]

    def _admit(self, name: str, members: list[zipfile.ZipInfo]) -> None:
        # zipfile never gives more bytes than a member declares, so the declared sizes are safe.
        size = sum(member.file_size for member in members)
        if size > MAX_ZIP_BYTES:
            raise InputError(
                f"{name} unpacks to {size / 10**6:,.0f} MB, and the limit is "
                f"{MAX_ZIP_BYTES // 10**6} MB. {_SMALLER}"
            )
        if len(members) > MAX_ZIP_FILES:
            raise InputError(
                f"{name} holds {len(members):,} files, and the limit is {MAX_ZIP_FILES:,}. "
                f"{_SMALLER}"
            )
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise InputError(f"{name} needs a password. Zip it again without one.")
        # A file takes a block of the disk, however short it is.
        size += 4096 * len(members)
        if size > self._room:
            raise InputError(
                f"With {name}, the zips unpack to over {MAX_DOWNLOAD_BYTES // 10**6:,} MB in all. "
                "Enter it afterwards, with: cgw contest add"
            )
        self._room -= size


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _extract(archive: zipfile.ZipFile, folder: Path) -> dict[str, str]:
    left_out = {}
    for member in archive.infolist():
        name = _name_of(member)
        parts = PurePosixPath(name).parts
        target = folder.joinpath(*map(storable, parts))
        if ".." in parts or any(PureWindowsPath(part).anchor for part in parts):
            left_out[name] = "Its path leads out of the zip."
        elif stat.S_ISLNK(member.external_attr >> 16):
            left_out[name] = "It is a link, and links are not followed."
        elif name.endswith("/"):
            target.mkdir(parents=True, exist_ok=True)
        elif target.exists():
            left_out[name] = "The zip holds two files of this name, and the first was taken."
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    return left_out
