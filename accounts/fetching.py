"""Lookups by key, for the move path. Building a query costs the ORM more than running it does."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import connection
from django.db.models import Model, QuerySet

ModelT = TypeVar("ModelT", bound=Model)


class ByKey(Generic[ModelT]):
    """Like `rows.filter(pk=key).first()`, but the ORM writes the SQL only once."""

    def __init__(self, rows: Callable[[], QuerySet[ModelT]]) -> None:
        self._rows = rows

    def __call__(self, key: UUID | str) -> ModelT | None:
        model, sql, names, converters = self._compiled
        with connection.cursor() as cursor:
            cursor.execute(sql, [model._meta.pk.get_db_prep_value(key, connection)])
            found = cursor.fetchone()
            row, database = list(found or ()), cursor.db
        if not found:
            return None
        for position, (functions, column) in converters.items():
            for convert in functions:
                row[position] = convert(row[position], column, database)
        instance: ModelT = model.from_db(database.alias, names, row)
        return instance

    @cached_property
    def _compiled(self) -> tuple[Any, str, list[str], dict[int, Any]]:
        rows = self._rows().filter(pk=UUID(int=1))
        compiler: Any = rows.query.get_compiler(rows.db)
        sql, _ = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        names = [column.target.attname for column in columns]
        return rows.model, sql, names, compiler.get_converters(columns)
