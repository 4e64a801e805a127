"""Opens the zips of a download. They are data: nothing in one may land outside its own folder."""

import lzma
import os
import re
import shutil
import stat
import sys
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from workbench.support.errors import InputError
from workbench.support.limits import MAX_DOWNLOAD_BYTES, MAX_ZIP_BYTES, MAX_ZIP_FILES
from workbench.support.progress import checkpoint

_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1
_SMALLER = "Zip only the folder with the .gr files, or unpack it yourself."
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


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
        target = folder.joinpath(*parts)
        if ".." in parts or any(PureWindowsPath(part).anchor for part in parts):
            left_out[name] = "Its path leads out of the zip."
        elif stat.S_ISLNK(member.external_attr >> 16):
            left_out[name] = "It is a link, and links are not followed."
        elif sys.platform == "win32" and re.search(r'[\x00-\x1f<>:"|?*]', name):
            left_out[name] = "Windows does not allow its name."
        elif name.endswith("/"):
            target.mkdir(parents=True, exist_ok=True)
        elif target.exists():
            left_out[name] = "The zip holds two files of this name, and the first was taken."
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            with suppress(OverflowError, OSError):  # Of a team's two submissions, the newer counts.
                saved = time.mktime((*member.date_time, 0, 0, -1))
                os.utime(target, (saved, saved))
    return left_out
