"""Frequent queries, compiled once, since the ORM takes longer to build one than to run it.

This is the one file that uses Django's private APIs, which is why Django's minor version is pinned.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.utils import timezone

ModelT = TypeVar("ModelT", bound=Model)
Key = UUID | int | datetime
Row = Sequence[Any]

_PLACEHOLDER_TIME = datetime(1999, 9, 9, tzinfo=UTC)


class Column(NamedTuple):
    position: int
    name: str
    converters: Sequence[Callable[[Any], Any]]


class Lookup:
    """A query by distinct keys. The ORM writes its SQL once for each number of keys."""

    def __init__(self, query: Callable[..., QuerySet[Any]]) -> None:
        self._query = query
        self._sql: dict[int, str] = {}
        self._columns: dict[type[Model], list[Column]] = {}

    def rows(self, *keys: Key) -> list[Row]:
        if len(keys) not in self._sql:
            self._compile(keys)
        database = connections[DEFAULT_DB_ALIAS]
        with database.cursor() as cursor:
            cursor.execute(self._sql[len(keys)], [stored(key, database) for key in keys])
            rows: list[Row] = cursor.fetchall()
        return rows

    def first(self, model: type[ModelT], key: Key) -> ModelT | None:
        rows = self.rows(key)
        return self.instance(model, rows[0]) if rows else None

    def instance(self, model: type[ModelT], row: Row) -> ModelT:
        """Builds an instance from the row's columns of that model."""
        fields = {}
        for position, name, converters in self._columns[model]:
            value = row[position]
            for convert in converters if value is not None else ():
                value = convert(value)
            fields[name] = value
        return made(model, fields)

    def _compile(self, keys: Sequence[Key]) -> None:
        compiler: Any = self._query(*keys).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, _ = compiler.as_sql()
        columns: dict[type[Model], list[Column]] = {}
        for position, (selected, _, _) in enumerate(compiler.select):
            column = Column(position, selected.target.attname, _converters(selected, compiler))
            columns.setdefault(selected.target.model, []).append(column)
        # The SQL is stored last, since other threads take it as the sign that both are ready.
        self._columns, self._sql[len(keys)] = columns, sql


class Probe:
    """A query for whether any row's `field` is in the past. The ORM writes its SQL once."""

    def __init__(self, rows: QuerySet[Any], field: str) -> None:
        self._rows = rows.filter(**{f"{field}__lte": _PLACEHOLDER_TIME}).order_by().values("pk")[:1]

    @cached_property
    def _statement(self) -> tuple[str, Sequence[Any]]:
        return self._rows.query.sql_with_params()

    def __call__(self) -> bool:
        database, (sql, given) = connections[DEFAULT_DB_ALIAS], self._statement
        placeholder, now = stored(_PLACEHOLDER_TIME, database), stored(timezone.now(), database)
        with database.cursor() as cursor:
            cursor.execute(sql, [now if value == placeholder else value for value in given])
            return bool(cursor.fetchall())


def made(model: type[ModelT], fields: dict[str, Any], **related: Model) -> ModelT:
    """An instance with these attributes. As in unpickling, the slow `__init__` is skipped."""
    instance, state = model.__new__(model), ModelState()
    state.adding, state.db = False, DEFAULT_DB_ALIAS
    if related:
        state.fields_cache = related
    vars(instance).update(fields, _state=state)
    return instance


def stored(value: Key | None, database: BaseDatabaseWrapper) -> Any:
    """The value as the database's driver takes it."""
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) else value


def _converters(selected: Any, compiler: Any) -> list[Callable[[Any], Any]]:
    if isinstance(selected.target, JSONField):
        return [orjson.loads]
    database = compiler.connection

    def bound(convert: Any) -> Callable[[Any], Any]:
        return lambda value: convert(value, selected, database)

    functions, _ = compiler.get_converters([selected]).get(0, ((), None))
    return list(map(bound, functions))
