"""Reading and writing a library's rows.

SQLAlchemy writes each statement once, and SQLite's own driver runs it. An edit runs a dozen, and going through
SQLAlchemy for each would take a tenth of a frame.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, ColumnElement, bindparam, func, select
from sqlalchemy.dialects import sqlite

from haversack_db.library_file import LibraryFile
from haversack_db.models import METADATA
from haversack_db.trouble import explained

TABLES = METADATA.tables
Row = Mapping[str, Any]


class Write(NamedTuple):
    """One row's change. None is a row that isn't there."""

    table: str
    id: str
    before: Row | None
    after: Row | None


def _sql(statement: ClauseElement, columns: Sequence[str] | None = None) -> str:
    return str(statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=columns))


def _matching(table: str, keys: tuple[str, ...]) -> list[ColumnElement[bool]]:
    return [TABLES[table].c[key] == bindparam(key) for key in keys]


@cache
def _select(table: str, columns: tuple[str, ...], keys: tuple[str, ...]) -> str:
    every = TABLES[table].c
    return _sql(select(*([every[name] for name in columns] or every)).where(*_matching(table, keys)).order_by(every.id))


@cache
def _select_newest(table: str, keys: tuple[str, ...]) -> str:
    chosen = select(TABLES[table]).where(*_matching(table, keys)).order_by(TABLES[table].c.id.desc())
    return _sql(chosen.limit(bindparam("most")).offset(bindparam("skip")))


@cache
def _count(table: str, keys: tuple[str, ...]) -> str:
    return _sql(select(func.count(TABLES[table].c.id).label("rows")).where(*_matching(table, keys)))


@cache
def _change(name: str, new: bool, columns: tuple[str, ...]) -> str:
    """With no columns, it deletes."""
    table = TABLES[name]
    if new:
        return _sql(table.insert(), columns)
    return _sql((table.update() if columns else table.delete()).where(table.c.id == bindparam("key")), columns)


class Store:
    def __init__(self, file: LibraryFile) -> None:
        self.file = file

    def _read(self, query: str, values: Mapping[str, object]) -> list[Row]:
        with explained(self.file.path):
            result = self.file.driver.execute(query, values)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def rows(self, table: str, *columns: str, **equal: str) -> list[Row]:
        """In order of id, which is the order of making."""
        return self._read(_select(table, columns, tuple(equal)), equal)

    def newest(self, table: str, most: int, skip: int, equal: Mapping[str, str]) -> list[Row]:
        """Newest first."""
        return self._read(_select_newest(table, tuple(equal)), {**equal, "most": most, "skip": skip})

    def count(self, table: str, equal: Mapping[str, str]) -> int:
        return int(self._read(_count(table, tuple(equal)), equal)[0]["rows"])

    def by_id(self, table: str, ids: Sequence[str]) -> dict[str, Row]:
        return {key: row for key in ids for row in self.rows(table, id=key)}

    def apply(self, writes: Sequence[Write]) -> None:
        """Inside `writing`. Runs of one kind go to SQLite together."""
        for kind, run in groupby(writes, lambda write: (write.table, write.before is None, tuple(write.after or ()))):
            self.file.driver.executemany(_change(*kind), [{"key": write.id, **(write.after or {})} for write in run])
