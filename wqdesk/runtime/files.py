"""Replacing a user's file without ever leaving half of one, and one program at a time."""

import errno
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress, no_progress

_WAIT_SECONDS = 60
_WORKING_FILE = re.compile(r"(\.wqdesk-[0-9a-f]{12})(\.[0-9a-f]{8})?\.(part|lock|held)")
"""A draft or a lock. The first group is its stem, which stands for the file being written."""


class NotWrittenError(InputError):
    def __init__(self, path: Path, cause: OSError) -> None:
        super().__init__(why_not_written(path, cause))
        self.cause = cause


@contextmanager
def replacing(path: Path, progress: Progress = no_progress) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once every byte is on the disk.

    No other wqdesk replaces `path` meanwhile, so what the block finds there is what it replaces.
    """
    from wqdesk.runtime.locking import StillLocked, locked  # the Start page does without filelock

    target = path.resolve()
    stem = target.with_name(f".wqdesk-{hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]}")
    try:
        # A rename would go straight over a read-only file.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError
        _remove_litter(target.parent)  # it also fails for a folder that is missing, which filelock would make
        with locked(stem, _WAIT_SECONDS, progress), _draft(stem, target, progress) as stream:
            yield stream
    except StillLocked as lock:
        message = tr(
            "{path} is being written by another wqdesk. Try again when that has finished. If no other is running, "
            "delete {lock}. Nothing was changed.",
            path=path,
            lock=lock,
        )
        raise InputError(message) from None
    except OSError as error:
        raise NotWrittenError(path, error) from None


@contextmanager
def _draft(stem: Path, target: Path, progress: Progress) -> Iterator[BinaryIO]:
    _remove_drafts(stem)
    draft = stem.with_name(f"{stem.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        progress(1.0)  # the last chance to cancel
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_litter(folder: Path) -> None:
    """Remove the drafts and locks of writers that were killed. A writer that is alive holds its lock."""
    from wqdesk.runtime.locking import StillLocked, locked

    try:
        names = [path.name for path in folder.iterdir()]
    except PermissionError:  # a folder may take files without listing them
        return
    for stem in {found[1] for found in map(_WORKING_FILE.fullmatch, names) if found}:
        with suppress(StillLocked, OSError), locked(folder / stem, seconds=0):
            _remove_drafts(folder / stem)


def _remove_drafts(stem: Path) -> None:
    for draft in stem.parent.glob(f"{stem.name}*.part"):
        with suppress(OSError):
            draft.unlink()


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def why_not_written(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError):
        return tr(
            "{path} cannot be written: it is open in another program, such as Excel, or it or its folder is read-only. "
            "Close it, or choose another name. Nothing was changed.",
            path=path,
        )
    if is_full(error):
        return tr(
            "{path} cannot be written: the disk is full. Free some space, or choose another place. "
            "Nothing was changed.",
            path=path,
        )
    cause = error.strerror or error
    return tr("{path} cannot be written: {cause}. Choose another place. Nothing was changed.", path=path, cause=cause)
