"""One open library file: checked, upgraded and locked."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from haversack_db import backups
from haversack_db.models import Base
from haversack_db.trouble import DAMAGED, READ_ONLY, Trouble, error_code, explained

REVISIONS = ("0001", "0002")  # known without importing Alembic, which is slow; a test keeps this true


APPLICATION_ID = 0x48565253


PATIENCE = 30  # seconds to wait for another writer


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)


class LibraryFile:
    def __init__(
        self, path: Path, read_only: bool = False, upgrade_rows: Callable[["LibraryFile"], None] | None = None
    ) -> None:
        """`upgrade_rows` runs after the tables are upgraded, in the same transaction."""
        self.path, self._upgrade_rows = path, upgrade_rows
        with explained(path):
            self.read_only = read_only or (
                path.exists() and not all(os.access(p, os.W_OK) for p in (path, path.parent))
            )
            if not self.read_only:
                path.parent.mkdir(parents=True, exist_ok=True)
            # Transactions are begun by hand, because a writer must take the lock before it reads.
            engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT")
            self.connection = engine.connect()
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
            result = self.connection.exec_driver_sql(f"PRAGMA {statement}")
            return result.scalar() if result.returns_rows else None

    def _revision(self) -> str | None:
        """None for a new file. Refuses one that isn't ours to change."""
        tables = set(self.connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not tables:
            return None
        if "alembic_version" not in tables or self.pragma("application_id") != APPLICATION_ID:
            raise Trouble(self.path, DAMAGED)
        revision = self.connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise Trouble(self.path, "was made by a newer Haversack, and has been left as it is. Update Haversack.")
        if revision == REVISIONS[-1] and not tables >= Base.metadata.tables.keys():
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
                    upgrade(self.connection)
                    if self._upgrade_rows:
                        self._upgrade_rows(self)

    def _use_log(self) -> None:
        """With a write-ahead log, readers and a writer don't block each other. SQLite won't wait to switch to it."""
        deadline = time.monotonic() + PATIENCE
        with explained(self.path):
            while True:
                try:
                    self.connection.exec_driver_sql("PRAGMA journal_mode = WAL").scalar()
                    return
                except DBAPIError as error:
                    if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with explained(self.path):
            self.connection.exec_driver_sql(begin)
            try:
                yield
                self.connection.exec_driver_sql("COMMIT")
            finally:
                self.connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.read_only:
            raise Trouble(self.path, READ_ONLY)
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    def close(self) -> None:
        self.connection.close()
