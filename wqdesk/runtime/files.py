"""Replacing a user's file without ever leaving half of one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wqdesk.errors import InputError
from wqdesk.language import tr


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once every byte is on the disk."""
    target = path.resolve()
    draft = target.with_name(f".wqdesk-{os.urandom(6).hex()}.part")
    try:
        # A rename would go straight over a read-only file.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except PermissionError:
        message = tr(
            "{path} cannot be written: it is open in another program, such as Excel, or it or its folder is read-only. "
            "Close it, or choose another name. Nothing was changed.",
            path=path,
        )
        raise InputError(message) from None
    except OSError as error:
        cause = error.strerror or error
        message = tr(
            "{path} cannot be written: {cause}. Choose another place. Nothing was changed.", path=path, cause=cause
        )
        raise InputError(message) from None
    finally:
        if draft.exists():
            draft.unlink()
