"""The .wqdesk file: a zip of JSON and raw arrays. docs/project-format.md describes it."""

import json
import math
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
import pandas as pd

from wqdesk import __version__
from wqdesk.errors import InputError
from wqdesk.project.state import Project
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress, no_progress

SUFFIX = ".wqdesk"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 4 * 2**30
_MAX_JSON_BYTES = 512 * 2**20
_CHUNK = 2**22


def save_project(project: Project, path: Path, progress: Progress = no_progress) -> None:
    arrays: list[np.ndarray] = []
    size = 0

    def describe(value: Any) -> Any:
        nonlocal size
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, pd.DataFrame):
            columns = {name: _column(column) for name, column in value.items()}
            return {"rows": len(value), "columns": columns}
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufM":
            raise NotImplementedError(type(value))
        arrays.append(np.ascontiguousarray(value))
        size += value.nbytes
        return {"type": value.dtype.str, "shape": list(value.shape), "offset": size - value.nbytes}

    text = msgspec.json.encode(_finite(msgspec.to_builtins(project, enc_hook=describe)))
    if size > MAX_UNPACKED_BYTES or len(text) > _MAX_JSON_BYTES:
        raise InputError("The project is past the limit of 4 GB. Remove some earlier runs, and save again.")
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", json.dumps({"format": "wqdesk", "version": FORMAT_VERSION, "by": __version__}))
        archive.writestr("project.json", text)
        with archive.open("arrays.bin", "w", force_zip64=True) as member:
            written = 0
            for array in arrays:
                data = array.reshape(-1).view(np.uint8)
                for start in range(0, len(data), _CHUNK):
                    progress(written / size)
                    written += member.write(data[start : start + _CHUNK].data)


def _column(column: pd.Series) -> dict[str, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {"codes": column.cat.codes.to_numpy(), "texts": list(column.cat.categories)}
    return {"values": column.to_numpy()}


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so those are written as text."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def open_project(path: Path) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if sizes.pop("arrays.bin", 0) > MAX_UNPACKED_BYTES or max(sizes.values(), default=0) > _MAX_JSON_BYTES:
                raise InputError(f"{path.name} unpacks to more than a project may hold, so it was not opened.")
            about = json.loads(archive.read("format.json"))
            if about["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path.name} was saved by a newer wqdesk (format {about['version']}; this one reads up to "
                    f"{FORMAT_VERSION}). Update wqdesk to open it. The file was not changed."
                )
            with archive.open("arrays.bin") as arrays:
                hook = partial(_restore, arrays)
                project = msgspec.json.decode(
                    archive.read("project.json").replace(b'"basis"', b'"data"', 1),
                    type=Project,
                    strict=False,
                    dec_hook=hook,
                )
                if arrays.read(1):  # reaching the end is also what checks the checksum
                    raise ValueError
        if not (project.data.files or project.data.network or project.runs or project.adoption):
            raise ValueError
        if project.data.files:
            _ = project.data.dataset  # tables that do not fit together show here, not in the middle of the work
    except OSError as error:
        raise InputError(
            f"{path} cannot be opened: {error.strerror or error}. Check the name and the folder."
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        msgspec.MsgspecError,
        LookupError,
        ValueError,
        TypeError,
    ):
        raise InputError(
            f"{path.name} is damaged, or is not a wqdesk project. Open a backup copy. The file was not changed."
        ) from None
    return project


def _restore(arrays: IO[bytes], kind: type, found: dict[str, Any]) -> Any:
    if kind is pd.DataFrame:
        columns = {
            name: pd.Categorical.from_codes(_restore(arrays, np.ndarray, column["codes"]), column["texts"])
            if "codes" in column
            else _restore(arrays, np.ndarray, column["values"])
            for name, column in found["columns"].items()
        }
        return pd.DataFrame(columns, index=None if columns else pd.RangeIndex(found["rows"]), copy=False)
    dtype = np.dtype(found["type"])
    size = dtype.itemsize * math.prod(found["shape"])
    if found["offset"] != arrays.tell() or not 0 <= size <= MAX_UNPACKED_BYTES:
        raise ValueError
    return np.frombuffer(arrays.read(size), dtype).reshape(found["shape"]).copy()
