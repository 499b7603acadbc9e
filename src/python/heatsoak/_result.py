"""What a study came to."""
import html
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ._library import BadInput

if TYPE_CHECKING:
    import pandas
    import xarray

_EVENTS_SHOWN = 50


class Result:
    """A study's answer: `summary` is what the command prints with --json, and `path` its result file, if any."""

    def __init__(self, summary: dict[str, Any], path: Path | None = None,
                 folder: "TemporaryDirectory[str] | None" = None) -> None:
        self.summary = summary
        self.path = path
        self._folder = folder  # a temporary file lasts as long as the result
        self._written = self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        found = self.path.stat() if self.path is not None and self.path.exists() else None
        return None if found is None else (found.st_ino, found.st_mtime_ns)

    @property
    def verdict(self) -> str | None:
        """pass, fail, inconclusive or none; None for a study that gives no single verdict."""
        return self.summary.get("verdict")

    @cached_property
    def data(self) -> "xarray.Dataset":
        """The result file, read into memory."""
        import xarray
        if self.path is None:
            raise BadInput("this study wrote no result file")
        if self._stamp() != self._written:
            raise BadInput(f"{self.path} has been replaced or removed since this result was written")
        return xarray.load_dataset(self.path, engine="h5netcdf")

    @cached_property
    def table(self) -> "pandas.DataFrame":
        """A row for each case of a sweep, trial of a sizing or cause of a risk, or else for each time."""
        rows = next((name for name in ("case", "trial", "cause", "time") if name in self.data.dims), None)
        if rows is None:
            raise BadInput("this result has no cases, trials, causes or times; see its `data`")
        return self.data.drop_dims([name for name in self.data.dims if name != rows]).to_dataframe()

    @cached_property
    def events(self) -> "pandas.DataFrame":
        """A run's timeline."""
        import pandas
        return pandas.DataFrame(self.summary.get("events", []), columns=["time_s", "kind", "target", "description"])

    def _headline(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.summary.get("counts", {}).items() if count)
        return self.verdict.upper() if self.verdict else counts or "done"

    def __repr__(self) -> str:
        return f"<heatsoak.Result: {self._headline()}>"

    def _repr_html_(self) -> str:
        notes = [*self.summary.get("reasons", []), *(f"Warning: {line}" for line in self.summary.get("warnings", []))]
        events = self.summary.get("events", [])
        rows = [(f"{event['time_s']:g} s", event["target"], event["description"]) for event in events[:_EVENTS_SHOWN]]
        if len(events) > _EVENTS_SHOWN:
            rows.append(("", "", f"and {len(events) - _EVENTS_SHOWN} more"))
        items = "".join(f"<li>{html.escape(note)}</li>" for note in notes)
        timeline = "".join(
            "<tr>" + "".join(f'<td style="text-align: left">{html.escape(cell)}</td>' for cell in row) + "</tr>"
            for row in rows)
        return f"<p><strong>{html.escape(self._headline())}</strong></p><ul>{items}</ul><table>{timeline}</table>"
