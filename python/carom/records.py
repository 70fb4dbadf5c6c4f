"""The library's JSON as dicts and lists, with shorter ways to reach into them."""

import json
from collections.abc import Iterable
from typing import Any

from carom._library import decode


class Record(dict[str, Any]):
    """A dict whose members are attributes too: `result.audit.passed`."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"there is no member '{name}'; this has {', '.join(self)}")

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self]


class RecordList(list[Record]):
    """A list whose items can be picked by their names too: `result.bodies["A"]`."""

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for item in self:
            if item.get("name") == key:
                return item
        raise KeyError(f"none of these {len(self)} is called '{key}'")


def _name_lists(record: Record) -> Record:
    for key, value in record.items():
        if isinstance(value, Record):
            _name_lists(value)
        elif isinstance(value, list) and value and isinstance(value[0], Record):
            # Bodies and events are most of a result, and hold no further lists of records.
            record[key] = RecordList(value if key in ("bodies", "events") else map(_name_lists, value))
    return record


def parse_record(text: bytearray) -> Record:
    return _name_lists(json.loads(decode(text), object_hook=Record))
