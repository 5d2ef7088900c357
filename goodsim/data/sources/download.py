"""Fetch a source's file, check it, and rename it into place. A good file is never removed or fetched again."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from goodsim.data.formats.content import packing_of, read_bytes
from goodsim.data.sources.openml_client import Description, describe
from goodsim.data.sources.transfer import PassingError, requested, with_retries
from goodsim.data.spec import Downloads, Source, roles_beside
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, replacing, write_text

_FIRST_BYTES = 512


def address(source: Source, settings: Downloads) -> str:
    return source.url or f"{settings.openml_server}/data/{source.openml}"


def fetch(source: Source, target: Path, mirror: Path | None, settings: Downloads) -> None:
    """Make `target` a checked copy of the source. With a mirror, no connection is opened."""
    if target.is_file() and not fault_in(target, source):
        return

    def attempt() -> None:
        with replacing(target) as temporary:
            roles = _copy(mirror / source.mirror_name, temporary) if mirror else _download(source, temporary, settings)
            if fault := fault_in(temporary, source):
                raise (InputError if mirror else PassingError)(fault.replace(temporary.name, target.name))
            if roles:
                write_text(roles_beside(target), roles)

    try:
        with_retries(attempt, source.mirror_name, settings)
    except OSError as error:
        raise InputError(str(error)) from None


def require_available(source: Source, mirror: Path | None, settings: Downloads) -> None:
    """A quick look before any job starts. Only the first bytes of a remote file are read."""

    def attempt() -> None:
        with _opened(source, settings) as (chunks, _):
            if fault := _fault_at_start(next(chunks(_FIRST_BYTES), b"")):
                raise PassingError(fault)

    if not mirror:
        with_retries(attempt, source.mirror_name, settings)
    elif not (copy := mirror / source.mirror_name).is_file():
        raise InputError(f"it is not in the mirror, at {copy}")
    elif fault := fault_in(copy, source):
        raise InputError(f"the copy at {copy} is not usable: {fault}")


def why_unavailable(source: Source, mirror: Path | None, settings: Downloads) -> str | None:
    """None if the file can be had."""
    try:
        require_available(source, mirror, settings)
    except InputError as error:
        return str(error)
    return None


def fault_in(path: Path, source: Source) -> str | None:
    """Why the file is not the one that the source pins, or None."""
    with path.open("rb") as file:
        first_bytes = file.read(_FIRST_BYTES)
    if fault := _fault_at_start(first_bytes):
        return fault
    if packing_of(first_bytes) and not source.sha256:
        try:
            read_bytes(path)  # each packing carries a checksum of its own
        except InputError as error:
            return str(error)
    if source.sha256 and (found := file_sha256(path)) != source.sha256:
        return f"its SHA-256 is {found}, not {source.sha256}"
    if source.shape:
        import numpy as np

        from goodsim.data.formats.readers import read_table

        try:
            table = read_table(path, source)
        except InputError as error:
            return str(error)
        shape = len(table), len(table.columns) - 1
        sizes = sorted(np.unique(table.columns[-1].cells, return_counts=True)[1].tolist())
        pinned = source.shape.classes
        classes_agree = sizes == sorted(pinned) if isinstance(pinned, list) else len(sizes) == pinned
        if shape != (source.shape.rows, source.shape.features) or not classes_agree:
            return f"it has rows={shape[0]} features={shape[1]} classes={sizes}, not {source.shape}"
    return None


def _fault_at_start(first_bytes: bytes) -> str | None:
    if not (start := first_bytes.lstrip().lower()):
        return "it is empty"
    return "it is a web page, not data" if start.startswith((b"<!doctype html", b"<html")) else None


def _copy(original: Path, target: Path) -> str:
    shutil.copyfile(original, target)
    return stored.read_text(encoding="utf-8") if (stored := roles_beside(original)).is_file() else ""


def _download(source: Source, target: Path, settings: Downloads) -> str:
    """Write the server's bytes as they come, and return the roles of the columns, if any."""
    digest = hashlib.md5(usedforsecurity=False)
    with _opened(source, settings) as (chunks, described), target.open("wb") as file:
        for chunk in chunks(1 << 16):
            file.write(chunk)
            digest.update(chunk)
    if described.md5 and not source.sha256 and digest.hexdigest() != described.md5:
        raise PassingError(f"its MD5 is {digest.hexdigest()}, and OpenML's checksum is {described.md5}")
    return described.roles


@contextmanager
def _opened(source: Source, settings: Downloads) -> Iterator[tuple[Callable[[int], Iterator[bytes]], Description]]:
    """The file's chunks. OpenML's Parquet file stands in where it has no ARFF; the readers know it by its content."""
    described = describe(source.openml, settings) if source.openml else Description(source.url)
    with ExitStack() as stack:
        try:
            if not described.url:
                raise InputError("OpenML's description names no ARFF file")
            response = stack.enter_context(requested(described.url, settings))
        except InputError as error:
            if isinstance(error, PassingError) or not described.parquet_url:
                raise
            response = stack.enter_context(requested(described.parquet_url, settings))
            described = replace(described, md5="")  # that was the ARFF file's
        yield response.iter_content, described
