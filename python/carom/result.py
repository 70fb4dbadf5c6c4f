"""What a run reports."""

from typing import TYPE_CHECKING

from carom.errors import InputError
from carom.records import Record
from carom.tables import Table

if TYPE_CHECKING:
    from carom.world import World


class Result(Record):
    """The members of `carom run --json`, such as `time`, `bodies`, `energy`, `measures` and `audit`.

    It prints as the command line's report. `bodies` holds the first 1,000, and `world` has them all as arrays.
    `model` is the last that ran, and `handovers` says when and why it changed.
    `fallbacks` counts what the solvers did where their usual method found no answer.
    """

    world: "World"
    """The world that ran, which can go on."""
    tables: dict[str, Table]
    """The outputs that were asked for with True, by their keywords."""

    def __init__(self, members: Record, text: str, world: "World", tables: dict[str, Table]) -> None:
        super().__init__(members)
        self._text = text
        self.world = world
        self.tables = tables

    @property
    def events(self) -> Table:
        """Every event, with the columns of the events file. `result["events"]` has the first 1,000 as records."""
        if "events" not in self.tables:
            raise InputError("there were more events than a result keeps; run with events=True to get them all")
        return self.tables["events"]

    @property
    def series(self) -> Table:
        """A row for each sample, with the columns of the series file."""
        if "series" not in self.tables:
            raise InputError("no series was kept; run with series=True")
        return self.tables["series"]

    def __repr__(self) -> str:
        return self._text.rstrip("\n")
