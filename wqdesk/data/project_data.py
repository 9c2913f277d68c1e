"""Everything that a result rests on, and the tables derived from it."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import pandas as pd

from wqdesk.data.dataset import Dataset, ImportedFile, combine
from wqdesk.data.edits import Edit, renamed_station
from wqdesk.data.measurements import Measurements
from wqdesk.data.network import RiverNetwork
from wqdesk.data.panel import Pairing, Panel, build_panel
from wqdesk.data.suspects import suspect_reasons
from wqdesk.data.visits import Visits, build_visits
from wqdesk.errors import InputError
from wqdesk.language import tr


@dataclass(frozen=True, eq=False)
class ProjectData:
    files: tuple[ImportedFile, ...] = ()
    edits: tuple[Edit, ...] = ()
    pairing: Pairing = field(default_factory=Pairing)
    network: RiverNetwork | None = None

    @property
    def simulated(self) -> bool:
        return any(file.simulated for file in self.files)

    @cached_property
    def dataset(self) -> Dataset:
        if not self.files:
            raise InputError(tr("There are no results to work on. Import a spreadsheet of measurements."))
        return combine(self.files, self.edits)

    @property
    def measurements(self) -> Measurements:
        return self.dataset.measurements

    @cached_property
    def named_network(self) -> RiverNetwork | None:
        """The network, following the stations' renames."""
        if self.network is None:
            return None
        names = [renamed_station(name, self.edits) for name in self.network.stations]
        # Where a rename merges two stations, the one that kept its name keeps its place.
        stations = [
            old if new in self.network.stations else new for old, new in zip(self.network.stations, names, strict=True)
        ]
        return replace(self.network, stations=tuple(stations))

    @cached_property
    def panel(self) -> Panel:
        return self._with_distances(build_panel(self.measurements, self.pairing))

    def panel_tested_from(self, test_from: date | None) -> Panel:
        if test_from is None or not self.measurements.results["value"].isna().any():
            return self.panel
        return self._with_distances(build_panel(self.measurements, self.pairing, test_from))

    @cached_property
    def visits(self) -> Visits:
        return build_visits(self.measurements, self.pairing.depth)

    @cached_property
    def suspects(self) -> pd.Series:
        """Why each suspect result is suspect, by result."""
        return suspect_reasons(self.measurements)

    @cached_property
    def kept(self) -> frozenset[int]:
        """The results that the analyst has checked. A run made before that must not name them either."""
        return frozenset(result for edit in self.edits for result in edit.keep)

    def fingerprint(self, depends_on: Collection[str]) -> str:
        """Changes with the results, and with the period and the network if they are in `depends_on`."""
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(f"{file.sha256} {file.answers} {len(file.measurements.results)}\n".encode())
        for edit in self.edits:
            if edit.keep:  # it changes no number
                continue
            names = [f"{one.base} {one.unit} {one.fraction}" for one in edit.parameter or ()]
            digest.update(f"{edit.exclude} {edit.station} {names}\n".encode())
        digest.update(str(self.pairing.depth).encode())
        if "period" in depends_on:
            digest.update(self.pairing.period.encode())
        if "network" in depends_on and self.network:
            digest.update("\n".join(self.network.stations).encode() + self.network.km.tobytes())
        return digest.hexdigest()

    def _with_distances(self, panel: Panel) -> Panel:
        return replace(panel, km=self.named_network.km_between(panel.stations)) if self.named_network else panel
