"""Reading and writing a library's rows."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Executable, bindparam, func, select

from haversack_db.library_file import LibraryFile
from haversack_db.models import Base
from haversack_db.trouble import explained

TABLES = Base.metadata.tables
Row = Mapping[str, Any]


class Write(NamedTuple):
    """One row's change. None is a row that isn't there."""

    table: str
    id: str
    before: Row | None
    after: Row | None


@cache
def _query(table: str, columns: tuple[str, ...], keys: tuple[str, ...]) -> Executable:
    """Building a query takes longer than running it."""
    every = TABLES[table].c
    chosen = select(*([every[name] for name in columns] or every))
    return chosen.where(*(every[key] == bindparam(key) for key in keys)).order_by(every.id)


@cache
def _newest_query(table: str, keys: tuple[str, ...]) -> Executable:
    every = TABLES[table].c
    chosen = select(*every).where(*(every[key] == bindparam(key) for key in keys))
    return chosen.order_by(every.id.desc()).limit(bindparam("most")).offset(bindparam("skip"))


@cache
def _count_query(table: str, keys: tuple[str, ...]) -> Executable:
    every = TABLES[table].c
    return select(func.count(every.id)).where(*(every[key] == bindparam(key) for key in keys))


class _Statements(NamedTuple):
    find: Executable
    insert: Executable
    update: Executable
    delete: Executable


@cache
def _statements(name: str) -> _Statements:
    table = TABLES[name]
    this, these = table.c.id == bindparam("key"), table.c.id.in_(bindparam("ids", expanding=True))
    return _Statements(
        select(table).where(these), table.insert(), table.update().where(this), table.delete().where(this)
    )


class Store:
    def __init__(self, file: LibraryFile) -> None:
        self.file = file

    def _read(self, query: Executable, values: Mapping[str, object]) -> list[Row]:
        with explained(self.file.path):
            result = self.file.connection.execute(query, values)
            names = tuple(result.keys())
            return [dict(zip(names, row, strict=True)) for row in result.all()]

    def rows(self, table: str, *columns: str, **equal: str) -> list[Row]:
        """In order of id, which is the order of making."""
        return self._read(_query(table, columns, tuple(equal)), equal)

    def newest(self, table: str, most: int, skip: int, equal: Mapping[str, str]) -> list[Row]:
        """Newest first."""
        return self._read(_newest_query(table, tuple(equal)), {**equal, "most": most, "skip": skip})

    def count(self, table: str, equal: Mapping[str, str]) -> int:
        with explained(self.file.path):
            return int(self.file.connection.execute(_count_query(table, tuple(equal)), equal).scalar_one())

    def by_id(self, table: str, ids: Sequence[str]) -> dict[str, Row]:
        found: dict[str, Row] = {}
        with explained(self.file.path):
            for start in range(0, len(ids), 900):
                result = self.file.connection.execute(_statements(table).find, {"ids": ids[start : start + 900]})
                found |= {row["id"]: dict(row) for row in result.mappings()}
        return found

    def apply(self, writes: Sequence[Write]) -> None:
        """Inside `writing`. Runs of one kind go to SQLite together."""
        for (name, new, gone), run in groupby(writes, lambda w: (w.table, w.before is None, w.after is None)):
            ready = _statements(name)
            if new:
                self.file.connection.execute(ready.insert, [write.after or {} for write in run])
            else:
                statement = ready.delete if gone else ready.update
                self.file.connection.execute(statement, [{"key": write.id, **(write.after or {})} for write in run])
