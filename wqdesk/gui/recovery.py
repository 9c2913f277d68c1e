"""A copy of unsaved work, kept so that a crash loses none of it."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from wqdesk.errors import InputError
from wqdesk.gui import preferences
from wqdesk.gui.runner import Runner
from wqdesk.gui.session import Session
from wqdesk.language import tr
from wqdesk.runtime.files import NotWrittenError, is_full, replacing
from wqdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from wqdesk.project.saving import SavedFile

_DELAY_MILLISECONDS = 1500


def _folder() -> Path:
    return preferences.folder() / "recovery"


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only once its process has gone
    return lock


def abandoned_copies() -> list[Path]:
    """The recovery copies whose window is no longer running, the latest first."""
    copies = []
    for path in _folder().glob("*.wqdesk"):
        if (lock := _lock_of(path)).tryLock(0):
            lock.unlock()
            copies.append(path)
    return sorted(copies, key=lambda path: -path.stat().st_mtime)


def origin_of(copy: Path) -> "SavedFile | None":
    """The file that the copied project was last saved in, as it was then."""
    from wqdesk.project.saving import SavedFile

    try:
        path, sha256 = json.loads(copy.with_suffix(".origin").read_bytes())
    except (OSError, ValueError):  # it was never saved
        return None
    return SavedFile(Path(path), sha256)


def remove_copy(copy: Path) -> None:
    for path in (copy, copy.with_suffix(".origin")):
        if path.is_file():
            path.unlink()


def _why_not_kept(error: OSError) -> str:
    """Without the advice for other files, since the analyst does not choose this one's name or place."""
    cause = tr("the disk is full") if is_full(error) else error.strerror or error
    return tr("{path} cannot be written: {cause}.", path=_folder(), cause=cause)


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.runner = session, Runner(self)
        self.path = _folder() / f"{os.urandom(8).hex()}.wqdesk"
        self._lock = _lock_of(self.path)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.keep)
        session.changed.connect(self._changed)

    def _changed(self) -> None:
        if not self.session.unsaved:
            self.discard()
        elif not self._timer.isActive():  # restarting it would keep no copy for as long as the typing goes on
            self._timer.start()

    def take_over(self, path: Path) -> None:
        """Make a recovered copy this window's own, so that there is no moment without one."""
        self.discard()
        if (lock := _lock_of(path)).tryLock(0):  # otherwise another window has recovered it too, and it is theirs
            self.path, self._lock = path, lock

    def keep(self) -> None:
        if not self.session.unsaved:
            return
        if self.runner.busy:  # a new copy would cancel the one being written
            self._timer.start()
            return
        project, path, origin = self.session.project, self.path, self.session.file

        def work(progress: Progress) -> None:
            from wqdesk.project.saving import save_project

            try:
                # In this order, a crash in between cannot let an older copy pass for the successor of a newer save.
                save_project(project, path, progress)
                with replacing(path.with_suffix(".origin")) as stream:
                    stream.write(json.dumps([str(origin.path.resolve()), origin.sha256] if origin else []).encode())
            except NotWrittenError as error:
                raise InputError(_why_not_kept(error.cause)) from None

        def failed(message: str) -> None:
            self.session.problem.emit(tr("No recovery copy is being kept, so save your work. {cause}", cause=message))

        try:
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            failed(_why_not_kept(error))
            return
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        self.runner.start(work, lambda _: None, failed, writes=True)

    def discard(self) -> None:
        self._timer.stop()
        self.runner.stop()
        remove_copy(self.path)
        self._lock.unlock()
