"""Fitted models as a project keeps them: as something that can always be made again."""

from typing import Any, TypeVar

import msgspec

from wqdesk.project.plain import Opaque, from_plain

Content = TypeVar("Content")


class Cache(Opaque):
    """Opening a project never builds a model's classes, so no change to a model can keep a project from opening."""

    def __init__(self, version: str = "", content: Any = None) -> None:
        self.version, self._content = version, content

    def plain(self) -> dict[str, Any]:
        return {"version": self.version, "content": self._content}

    def get(self, version: str, kind: type[Content]) -> Content | None:
        """None if another version of the model made it, or it cannot be read."""
        if version != self.version or self._content is None:
            return None
        if not isinstance(self._content, kind):
            try:
                self._content = from_plain(self._content, kind)
            except msgspec.ValidationError:
                return None
        return self._content
