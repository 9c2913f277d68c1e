"""A copy of unsaved work, kept so that a crash loses none of it."""

import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from wqdesk.gui import preferences
from wqdesk.gui.runner import Runner
from wqdesk.gui.session import Session
from wqdesk.runtime.progress import Progress

_QUIET_MILLISECONDS = 1500


def _folder() -> Path:
    return preferences.folder() / "recovery"


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only once its process has gone
    return lock


def abandoned_copies() -> list[Path]:
    """Those whose window is no longer running, the latest first."""
    copies = []
    for path in _folder().glob("*.wqdesk"):
        if (lock := _lock_of(path)).tryLock(0):
            lock.unlock()
            copies.append(path)
    return sorted(copies, key=lambda path: -path.stat().st_mtime)


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.runner = session, Runner(self)
        self.path = _folder() / f"{os.urandom(8).hex()}.wqdesk"
        self._lock = _lock_of(self.path)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(_QUIET_MILLISECONDS)
        self._timer.timeout.connect(self.keep)
        session.changed.connect(self._changed)

    def _changed(self) -> None:
        if self.session.unsaved:
            self._timer.start()
        else:
            self.discard()

    def take_over(self, path: Path) -> None:
        """Make a recovered copy this window's own, so that there is no moment without one."""
        self.discard()
        self.path, self._lock = path, _lock_of(path)
        self._lock.tryLock(0)

    def keep(self) -> None:
        if not self.session.unsaved:
            return
        project, path = self.session.project, self.path

        def work(progress: Progress) -> None:
            from wqdesk.project.file import save_project

            save_project(project, path, progress)

        def failed(message: str) -> None:
            self.session.problem.emit(f"No recovery copy is being kept, so save your work. {message}")

        try:
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            failed(str(error))
            return
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        self.runner.start(work, lambda _: None, failed)

    def discard(self) -> None:
        self._timer.stop()
        self.runner.stop()
        if self.path.is_file():
            self.path.unlink()
        self._lock.unlock()
