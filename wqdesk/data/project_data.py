"""Everything that a result rests on, and the tables derived from it."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from wqdesk.data.criteria import ParameterSetup, read_parameter_setup
from wqdesk.data.dataset import Dataset, ImportedFile, combine
from wqdesk.data.edits import Edit, renamed_station
from wqdesk.data.measurements import Measurements, has_id_in
from wqdesk.data.network import RiverNetwork
from wqdesk.data.panel import Pairing, Panel, analysed_results, build_panel, judged_results, usual_period
from wqdesk.data.queried import with_queried, with_queries
from wqdesk.data.scope import EmptyScopeError, Scope, narrowed
from wqdesk.data.series_samples import SeriesSamples, in_series
from wqdesk.data.setup import Rows, Setup
from wqdesk.data.station_labels import stations_from_labels
from wqdesk.data.station_limits import StationLimits
from wqdesk.data.stations import Station, network_of_places, read_station, shown_names, with_places
from wqdesk.data.suspects import suspect_reasons
from wqdesk.data.unit_steps.holding import with_step_reasons
from wqdesk.data.unit_steps.step import UnitStep
from wqdesk.data.visits import Visits, build_visits
from wqdesk.errors import InputError
from wqdesk.language import tr

_MANY_RESULTS = 500_000
_OF_THE_FILES = ("dataset", "stations_in_files", "_renamed_network")
_OF_THE_SCOPE = ("measurements", "_paired", "visits", "suspects", "unit_steps")


@dataclass(frozen=True, eq=False)
class ProjectData:
    """A project's data and its tables. `dataset`, `stations` and `limits` cover all of it, and the others the scope."""

    files: tuple[ImportedFile, ...] = ()
    edits: tuple[Edit, ...] = ()
    pairing: Pairing = field(default_factory=Pairing)
    network: RiverNetwork | None = None
    setup: Setup = field(default_factory=Setup)

    def with_setup(self, setup: Setup) -> "ProjectData":
        """The data with another set-up. The tables that the change does not touch are shared."""
        changed = replace(self, setup=setup)
        if setup.roles != self.setup.roles:
            return changed
        shared: tuple[str, ...] = _OF_THE_FILES
        same_rivers = not setup.scope.rivers or setup.typed("stations", "river") == self.setup.typed(
            "stations", "river"
        )
        if setup.scope == self.scope and same_rivers:
            shared += _OF_THE_SCOPE
        vars(changed).update({name: vars(self)[name] for name in shared if name in vars(self)})
        return changed

    def with_pairing(self, pairing: Pairing) -> "ProjectData":
        """The data with another period or depth. The joined files are shared."""
        if pairing == self.pairing:
            return self
        changed = replace(self, pairing=pairing)
        vars(changed)["dataset"] = self.dataset
        return changed

    def with_only(self, marked: np.ndarray) -> "ProjectData":
        """A copy with only the marked results of the scope, and no suspects, on which to try an analysis."""
        changed = replace(self)
        shared = {name: getattr(self, name) for name in (*_OF_THE_FILES, "stations", "limits")}
        measurements = replace(self.measurements, results=self.measurements.results[marked])
        whole, dropped = self.dataset.measurements, self.measurements.results.index[~marked]
        whole = replace(whole, results=whole.results[~has_id_in(whole.results, dropped.to_numpy())])
        shared["dataset"] = replace(self.dataset, measurements=whole)  # flow is read from outside the scope too
        vars(changed).update(shared, measurements=measurements, suspects=pd.Series(dtype=object))
        return changed

    def drop_large_tables(self) -> None:
        """Free the largest tables. They are worked out again if they are needed."""
        for name in ("_paired", "panel", "visits", "series_samples", "judged_samples"):
            vars(self).pop(name, None)

    def with_scope(self, scope: Scope) -> "ProjectData":
        return self if scope == self.scope else self.with_setup(replace(self.setup, scope=scope))

    def with_workable_scope(self) -> "ProjectData":
        """The data, with its scope lifted if removing data has left that empty."""
        try:
            _ = self.files and self.measurements
        except EmptyScopeError:
            return self.with_scope(Scope())
        return self if self.files else self.with_scope(Scope())

    def with_usual_period(self) -> "ProjectData":
        """The data, paired by the period that suits it."""
        return self.with_pairing(replace(self.pairing, period=usual_period(self.dataset.measurements)))

    def with_edits(self, edits: Iterable[Edit]) -> "ProjectData":
        """The data with more edits to its results. A rename goes through `with_rename`."""
        edits = tuple(edits)
        return replace(self, edits=(*self.edits, *edits)) if edits else self

    def with_queries(self, ids: Collection[int]) -> "ProjectData":
        """The data with these results kept suspect until they are decided. Its other tables are shared."""
        if not ids:
            return self
        changed = replace(self, files=with_queries(self.files, ids))
        vars(changed).update({name: table for name, table in vars(self).items() if name not in ("files", "suspects")})
        return changed

    def signed_by(self, analyst: str, earlier: "ProjectData") -> "ProjectData":
        """The data with this name on the edits that it has and `earlier` has not. Its tables are shared."""
        known = {(edit.made, edit.description) for edit in earlier.edits}
        edits = tuple(
            edit if (edit.made, edit.description) in known else replace(edit, by=analyst) for edit in self.edits
        )
        if not analyst or edits == self.edits:
            return self
        changed = replace(self, edits=edits)
        vars(changed).update(vars(self) | {"edits": edits})
        return changed

    def with_rename(self, rename: Edit) -> "ProjectData":
        return replace(self, edits=(*self.edits, rename), setup=self.setup.following(rename))

    def has_same_results(self, other: "ProjectData") -> bool:
        """Whether both hold the same results, under the same names and at the same places."""
        if self.files and other.files and self.measurements is not other.measurements:
            return False
        placed = [data.setup.typed("stations", "name", "latitude", "longitude") for data in (self, other)]
        same_network = self.network is other.network and placed[0] == placed[1]
        return same_network and (self.files, self.pairing) == (other.files, other.pairing)

    @property
    def is_worked_out(self) -> bool:
        """Whether the slow tables are ready, so that the window may use them without a worker."""
        return bool(self.files) and {"measurements", "stations_in_files"} <= vars(self).keys()

    @property
    def is_large(self) -> bool:
        """Whether its tables take enough memory to be worth freeing at once."""
        return sum(len(file.measurements.results) for file in self.files) > _MANY_RESULTS

    @property
    def scope(self) -> Scope:
        return self.setup.scope

    @property
    def simulated(self) -> bool:
        return any(file.simulated for file in self.files)

    @cached_property
    def dataset(self) -> Dataset:
        if not self.files:
            raise InputError(tr("There are no results to work on. Import a spreadsheet of measurements."))
        return combine(self.files, self.edits, self.setup.roles)

    @cached_property
    def measurements(self) -> Measurements:
        return narrowed(self.dataset.measurements, self.scope, self.river_of if self.scope.rivers else {})

    @cached_property
    def stations_in_files(self) -> Rows:
        """The cells of the stations table that the files and the network fill."""
        if not self.files:
            return {}
        return with_places(stations_from_labels(self.dataset.measurements), self._renamed_network)

    @cached_property
    def stations(self) -> dict[str, Station]:
        """The stations table, by code."""
        typed = self.setup.stations
        return {code: read_station(code, found | typed.get(code, {})) for code, found in self.stations_in_files.items()}

    @property
    def river_of(self) -> dict[str, str]:
        return {code: station.river for code, station in self.stations.items()}

    @cached_property
    def station_names(self) -> dict[str, str]:
        return shown_names(self.stations)

    @cached_property
    def parameter_setups(self) -> tuple[ParameterSetup, ...]:
        """Each parameter's set-up, in the order of the measurements' parameters."""
        typed = self.setup.parameters
        return tuple(read_parameter_setup(one, typed.get(one.name, {})) for one in self.measurements.parameters)

    @cached_property
    def limits(self) -> StationLimits:
        return StationLimits(self.setup, self.stations_in_files, self.dataset.measurements)

    @cached_property
    def named_network(self) -> RiverNetwork | None:
        """The network, following the stations' renames and any coordinates typed for them."""
        if self.setup.typed("stations", "latitude", "longitude"):
            return network_of_places(self.stations, self._renamed_network)
        return self._renamed_network

    @cached_property
    def distances(self) -> RiverNetwork | None:
        """The network among the stations in scope. If that is all of them, it is whole, with its junctions."""
        if self.named_network and self.files and len(self.measurements.stations) < len(self.stations):
            return self.named_network.only(self.measurements.stations)
        return self.named_network

    @property
    def distance_kind(self) -> str:
        """Whether distances are by river or in a straight line. Empty without a network."""
        return self.named_network.kind if self.named_network else ""

    @cached_property
    def _renamed_network(self) -> RiverNetwork | None:
        if self.network is None:
            return None
        names = [renamed_station(name, self.edits) for name in self.network.stations]
        # Where a rename merges two stations, the one that kept its name keeps its place.
        taken = set(self.network.stations)
        stations = [old if new in taken else new for old, new in zip(self.network.stations, names, strict=True)]
        return replace(self.network, stations=tuple(stations))

    @cached_property
    def _paired(self) -> Panel:
        return build_panel(self.measurements, self.pairing)

    @cached_property
    def panel(self) -> Panel:
        return self._with_setup(self._paired)

    @cached_property
    def visits(self) -> Visits:
        return build_visits(self.measurements, self.pairing.depth)

    @cached_property
    def series_samples(self) -> SeriesSamples:
        """The results that statistics, trends and loads use: those that can be compared with each other."""
        chosen = analysed_results(self.measurements, self.pairing)
        if np.array_equal(chosen, judged_results(self.measurements, self.pairing)):
            return self.judged_samples
        return in_series(self.measurements, chosen, self.limits, self.pairing.period)

    @cached_property
    def judged_samples(self) -> SeriesSamples:
        """The results that are tested against their limits: every one, at every depth, unless a depth is chosen."""
        chosen = judged_results(self.measurements, self.pairing)
        return in_series(self.measurements, chosen, self.limits, self.pairing.period)

    @cached_property
    def suspects(self) -> pd.Series:
        """Why each suspect result is suspect, by result. Each step by a unit's factor has one at least."""
        results, changes = self.measurements.results, self.dataset.changes
        reasons = with_queried(suspect_reasons(self.measurements), self.files, results.index, changes.index)
        return with_step_reasons(reasons, self.unit_steps, results)

    @cached_property
    def unit_steps(self) -> tuple[UnitStep, ...]:
        """The steps by a unit's factor that hold out a result in the scope."""
        in_scope = self.measurements.results.index
        return tuple(step for step in self.dataset.unit_steps if (in_scope.get_indexer(step.held) >= 0).any())

    @cached_property
    def kept(self) -> frozenset[int]:
        """The results that the analyst has checked. A run made before that must not name them either."""
        return frozenset(result for edit in self.edits for result in edit.keep)

    def fingerprint(self, depends_on: Collection[str]) -> str:
        """A digest of the results, and of the period and the network if they are in `depends_on`."""
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(f"{file.sha256} {file.answers} {len(file.measurements.results)}\n".encode())
        for edit in self.edits:
            digest.update(edit.effect)
        digest.update(str(self.pairing.depth).encode())
        if "period" in depends_on:
            digest.update(self.pairing.period.encode())
        if "network" in depends_on and self.network:
            digest.update("\n".join(self.network.stations).encode() + self.network.km.tobytes())
        return digest.hexdigest()

    def _with_setup(self, panel: Panel) -> Panel:
        staying = {name for name, _, text in self.setup.typed("parameters", "stays") if text == "yes"}
        lasting = tuple(index for index, parameter in enumerate(panel.parameters) if parameter.name in staying)
        km = self.named_network.km_between(panel.stations) if self.named_network else None
        return replace(panel, km=km, lasting=lasting)
