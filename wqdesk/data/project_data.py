"""Everything that a result rests on, and the tables derived from it."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from wqdesk.data.dataset import Dataset, ImportedFile, combine
from wqdesk.data.edits import Edit, renamed_station
from wqdesk.data.measurements import Measurements
from wqdesk.data.network import RiverNetwork
from wqdesk.data.panel import Pairing, Panel, build_panel
from wqdesk.data.visits import Visits, build_visits
from wqdesk.errors import InputError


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
            raise InputError("There are no results to work on. Import a spreadsheet of measurements.")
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

    def fingerprint(self, by_period: bool) -> str:
        """Changes when a result would. Results on single visits do not depend on the period or the network."""
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(f"{file.sha256} {file.answers} {len(file.measurements.results)}\n".encode())
        digest.update(f"{[edit.description for edit in self.edits]} {self.pairing.depth}".encode())
        if by_period:
            digest.update(self.pairing.period.encode())
            digest.update(
                "\n".join(self.network.stations).encode() + self.network.km.tobytes() if self.network else b""
            )
        return digest.hexdigest()

    def _with_distances(self, panel: Panel) -> Panel:
        return replace(panel, km=self.named_network.km_between(panel.stations)) if self.named_network else panel
