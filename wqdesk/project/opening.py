"""Reading a project: as plain data first, migrated to the current format, and only then built into classes."""

import zipfile
from collections.abc import Callable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

from wqdesk.data.panel import Pairing
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup import Setup
from wqdesk.errors import InputError
from wqdesk.feature import Feature
from wqdesk.language import tr
from wqdesk.project import schema, version_1
from wqdesk.project.adoption import Adoption, no_estimates
from wqdesk.project.archive import DAMAGE, folders_in, is_within_limits, read_part, salvage
from wqdesk.project.cache import Cache
from wqdesk.project.plain import from_plain
from wqdesk.project.run import Run, UnreadablePart
from wqdesk.project.saving import FORMAT_VERSION, SavedFile
from wqdesk.project.state import Project

Built = TypeVar("Built")


def open_project(path: Path, features: Sequence[Feature]) -> tuple[Project, SavedFile]:
    try:
        opened = SavedFile.of(path)
        with zipfile.ZipFile(path) as archive:
            if not is_within_limits(archive):
                raise InputError(
                    tr("{name} unpacks to more than a project may hold, so it was not opened.", name=path.name)
                )
            version = read_part(archive, "format")["version"]
            if version > FORMAT_VERSION:
                raise InputError(
                    tr(
                        "{name} was saved by a newer wqdesk (format {version}; this one reads up to {known}). "
                        "Update wqdesk to open it. The file was not changed.",
                        name=path.name,
                        version=version,
                        known=FORMAT_VERSION,
                    )
                )
            if version == 1:
                archive = version_1.migrated(archive)
            return _Reader(archive, features).project(), opened
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            tr("{path} cannot be opened: {cause}. Check the name and the folder.", path=path, cause=cause)
        ) from None
    except DAMAGE:
        raise InputError(
            tr(
                "{name} is damaged, or is not a wqdesk project. Open a backup copy. The file was not changed.",
                name=path.name,
            )
        ) from None


class _Reader:
    """Only the data must be readable. Any other part that is not loses itself alone."""

    def __init__(self, archive: zipfile.ZipFile, features: Sequence[Feature]) -> None:
        self.archive, self.features = archive, {feature.key: feature for feature in features}
        self.unreadable = [
            UnreadablePart(folder, salvage(archive, f"{folder}/")) for folder in folders_in(archive, "damaged")
        ]

    def project(self) -> Project:
        plain = read_part(self.archive, "data")
        edits = self._attempt("edits.", "damaged/edits", self._edits) or ()
        pairing, setup, choices = self._attempt("setup.", "damaged/setup", self._setup) or (Pairing(), Setup(), {})
        network = plain["network"] and schema.read_network(plain["network"])
        data = ProjectData(tuple(map(schema.read_file, plain["files"])), edits, pairing, network, setup)
        data = data.with_workable_scope()  # tables that do not fit together show here, not in the middle of the work
        runs = [self._attempt(f"{at}/", at, self._run, f"{at}/run") for at in folders_in(self.archive, "runs")]
        plans = [self._attempt(f"{at}/", at, self._adoption, at) for at in folders_in(self.archive, "plans")]
        return Project(data, tuple(filter(None, runs)), tuple(filter(None, plans)), tuple(self.unreadable), choices)

    def _attempt(self, prefix: str, folder: str, read: Callable[..., Built], *arguments: str) -> Built | None:
        """If it fails, the members that start with `prefix` are kept as they are."""
        try:
            return read(*arguments)
        except DAMAGE:
            self.unreadable.append(UnreadablePart(folder, salvage(self.archive, prefix)))
            return None

    def _edits(self) -> tuple[Any, ...]:
        return tuple(map(schema.read_edit, read_part(self.archive, "edits")))

    def _setup(self) -> tuple[Pairing, Setup, dict[str, Any]]:
        plain = read_part(self.archive, "setup")
        return schema.read_pairing(plain), schema.read_setup(plain), dict(plain.get("choices", {}))

    def _run(self, name: str) -> Run:
        plain = read_part(self.archive, name)
        feature, result = self.features[plain["feature"]], plain["result"]
        if plain["version"] > feature.version or feature.result is None:
            raise ValueError("it is from a newer wqdesk")
        if plain["version"] < feature.version and feature.upgrade:
            result = feature.upgrade(result, plain["version"])
        result = from_plain(result, feature.result.load())
        made, scope = datetime.fromisoformat(plain["made"]), schema.read_scope(plain["scope"])
        return Run(feature, result, made, plain["fingerprint"], plain["made_with"], scope, plain["setup_digest"])

    def _adoption(self, folder: str) -> Adoption:
        plain, evidence = read_part(self.archive, f"{folder}/plan"), None
        adopted, recipe = date.fromisoformat(plain["adopted"]), schema.read_recipe(plain["recipe"])
        issued, notes = plain["issued"][list(no_estimates())], tuple(map(schema.read_reason, plain["notes"]))
        if f"{folder}/evidence.json" in self.archive.namelist():
            evidence = self._attempt(f"{folder}/evidence.", "damaged/evidence", self._run, f"{folder}/evidence")
        try:
            fitted = from_plain(read_part(self.archive, f"{folder}/fitted"), tuple[Cache, ...])
        except DAMAGE:  # they are fitted again when needed
            fitted = ()
        return Adoption(adopted, recipe, evidence, fitted, issued, notes, plain["replaced"])
