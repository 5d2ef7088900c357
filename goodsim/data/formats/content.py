"""A file's bytes, unpacked and within a limit, and its text in whichever encoding it was saved."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path

import charset_normalizer

from goodsim.support.errors import InputError, TooLargeError

MAX_BYTES = 500_000_000
GZIP_MARK = b"\x1f\x8b"
_PACKINGS: dict[str, tuple[bytes, Callable[[io.BytesIO], io.BufferedIOBase]]] = {
    "gzip": (GZIP_MARK, gzip.open),
    "bzip2": (rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
}
_PACKED_SUFFIXES = (".gz", ".gzip", ".bgz", ".bz2", ".bzip2", ".xz")
_BLOCK_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]")  # in a file joined from two encodings, one label would become two


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    return read_unpacked(path, limit)[0]


def read_unpacked(path: Path, limit: int | None = None) -> tuple[bytes, str | None]:
    """The content, and the name of what it was packed with."""
    limit = limit or MAX_BYTES
    try:
        require_within(path, path.stat().st_size, limit)
        with path.open("rb") as file:
            content = _read_within(path, file, limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a file that you may read.") from None
    if packing := packing_of(content):
        try:
            content = _read_within(path, _PACKINGS[packing][1](io.BytesIO(content)), limit)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{path}: the {packing} file is damaged or cut short ({error}). Copy it again.") from None
        if inner := packing_of(content):
            raise InputError(f"{path}: it is packed twice, with {inner} and then {packing}. Unpack it first.")
    return content, packing


def unpacked_name(path: Path) -> Path:
    """reads.fastq for reads.fastq.gz."""
    return Path(path.stem if path.suffix.lower() in _PACKED_SUFFIXES else path.name)


def packing_of(content: bytes) -> str | None:
    return next((name for name, (mark, _) in _PACKINGS.items() if re.match(mark, content)), None)


def _read_within(path: Path, file: io.BufferedIOBase, limit: int) -> bytes:
    content = io.BytesIO()
    while block := file.read(_BLOCK_BYTES):  # one read would set aside the whole limit
        require_within(path, content.tell() + len(block), limit)
        content.write(block)
    return content.getvalue()


def require_within(path: Path, n_bytes: int, limit: int | None = None) -> None:
    if n_bytes > (limit := limit or MAX_BYTES):
        raise TooLargeError(f"{path}: unpacked, it is past the limit of {limit / 1e6:g} MB. Give a smaller file.")


def decode(path: Path, content: bytes, encoding: str | None, notices: list[str]) -> str:
    """The text, with "\\n" for every kind of line end."""
    try:
        text = content.decode(encoding or "utf-8")
    except LookupError:
        raise InputError(f'{path}: the encoding "{encoding}" is unknown. Name one such as utf-8 or cp1251.') from None
    except UnicodeDecodeError as error:
        # Valid UTF-8 is never guessed at, since the guess takes some that is rich in symbols for Windows-1252.
        guess = None if encoding else charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS).best()
        if guess is None or (not guess.bom and _UTF8_ACCENT.search(content)):
            line = content.count(b"\n", 0, error.start) + 1
            raise _not_text(f"{path}, line {line}", f"this is not {encoding or 'UTF-8'} text") from None
        if not guess.bom:
            notices.append(f"{path}: it is not UTF-8, and was read as Windows-1252. Set --encoding if that is wrong.")
        text = str(guess)
    # Joined files carry a mark at each seam, and DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise _not_text(f"{path}, line {line}", "it holds a NUL character, as binary files do")
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Save or export it again.")
    return text


def _not_text(place: str, cause: str) -> InputError:
    return InputError(
        f"{place}: {cause}. If it is text, save it as UTF-8, or name a data file's encoding with --encoding (in a "
        "config, encoding), such as cp1251 or utf-16-le. If not, unpack it, or export it as CSV, FASTA or Newick."
    )
