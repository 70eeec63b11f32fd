"""One open library file: checked, upgraded, and read and written by the row."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, NullPool, bindparam, create_engine, select
from sqlalchemy.exc import DBAPIError

from haversack_db import backups
from haversack_db.models import Base
from haversack_db.trouble import DAMAGED, READ_ONLY, Trouble, error_code, explained

REVISIONS = ("0001", "0002")  # known without importing Alembic, which is slow; a test keeps this true
APPLICATION_ID = 0x48565253
PATIENCE = 30  # seconds to wait for another writer
TABLES = Base.metadata.tables
Row = Mapping[str, Any]


class Write(NamedTuple):
    """One row's change. None is a row that isn't there."""

    table: str
    id: str
    before: Row | None
    after: Row | None


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)


@cache
def _query(table: str, columns: tuple[str, ...], keys: tuple[str, ...]) -> Executable:
    """Building a query takes longer than running it."""
    every = TABLES[table].c
    chosen = select(*([every[name] for name in columns] or every))
    return chosen.where(*(every[key] == bindparam(key) for key in keys)).order_by(every.id)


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
    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path
        with explained(path):
            self.read_only = read_only or (
                path.exists() and not all(os.access(p, os.W_OK) for p in (path, path.parent))
            )
            if not self.read_only:
                path.parent.mkdir(parents=True, exist_ok=True)
            # Transactions are begun by hand, because a writer must take the lock before it reads.
            engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT")
            self._connection = engine.connect()
        try:
            self._prepare(upgrading=not read_only)
        except BaseException:
            self.close()
            raise

    def _connect(self) -> sqlite3.Connection:
        address = backups.read_only_uri(self.path) if self.read_only else self.path.resolve().as_uri()
        return sqlite3.connect(address, uri=True, timeout=PATIENCE)

    def pragma(self, statement: str) -> Any:
        with explained(self.path):
            result = self._connection.exec_driver_sql(f"PRAGMA {statement}")
            return result.scalar() if result.returns_rows else None

    def _revision(self) -> str | None:
        """None for a new file. Refuses one that isn't ours to change."""
        tables = set(self._connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not tables:
            return None
        if "alembic_version" not in tables or self.pragma("application_id") != APPLICATION_ID:
            raise Trouble(self.path, DAMAGED)
        revision = self._connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise Trouble(self.path, "was made by a newer Haversack, and has been left as it is. Update Haversack.")
        if revision == REVISIONS[-1] and not tables >= TABLES.keys():
            raise Trouble(self.path, DAMAGED)
        return str(revision)

    def _prepare(self, upgrading: bool) -> None:
        with self._transaction("BEGIN"):
            revision = self._revision()
            if self.pragma("quick_check(1)") != "ok":
                raise Trouble(self.path, DAMAGED)
        if not upgrading:
            if revision is None:
                raise Trouble(self.path, "is empty.")
            return
        self.pragma("foreign_keys = ON")
        self.pragma("synchronous = FULL")
        if not self.read_only:
            self._use_log()
        if revision != REVISIONS[-1]:
            with self.writing():
                # Asked again under the lock: another process may just have done this.
                if (revision := self._revision()) != REVISIONS[-1]:
                    if revision:
                        backups.make(self.path, backups.UPGRADE)
                    self.pragma(f"application_id = {APPLICATION_ID}")
                    upgrade(self._connection)

    def _use_log(self) -> None:
        """With a write-ahead log, readers and a writer don't block each other. SQLite won't wait to switch to it."""
        deadline = time.monotonic() + PATIENCE
        with explained(self.path):
            while True:
                try:
                    self._connection.exec_driver_sql("PRAGMA journal_mode = WAL").scalar()
                    return
                except DBAPIError as error:
                    if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with explained(self.path):
            self._connection.exec_driver_sql(begin)
            try:
                yield
                self._connection.exec_driver_sql("COMMIT")
            finally:
                self._connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.read_only:
            raise Trouble(self.path, READ_ONLY)
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    def rows(self, table: str, *columns: str, **equal: str) -> list[Row]:
        """In order of id, which is the order of making."""
        with explained(self.path):
            result = self._connection.execute(_query(table, columns, tuple(equal)), equal)
            names = tuple(result.keys())
            return [dict(zip(names, row, strict=True)) for row in result.all()]

    def by_id(self, table: str, ids: Sequence[str]) -> dict[str, Row]:
        found: dict[str, Row] = {}
        with explained(self.path):
            for start in range(0, len(ids), 900):
                result = self._connection.execute(_statements(table).find, {"ids": ids[start : start + 900]})
                found |= {row["id"]: dict(row) for row in result.mappings()}
        return found

    def apply(self, writes: Sequence[Write]) -> None:
        """Inside `writing`. Runs of one kind go to SQLite together."""
        for (name, new, gone), run in groupby(writes, lambda w: (w.table, w.before is None, w.after is None)):
            ready = _statements(name)
            if new:
                self._connection.execute(ready.insert, [write.after or {} for write in run])
            else:
                statement = ready.delete if gone else ready.update
                self._connection.execute(statement, [{"key": write.id, **(write.after or {})} for write in run])

    def close(self) -> None:
        self._connection.close()
