"""`functools.cached_property` without its lock, which on Python 3.11 costs more than most values here."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    def __init__(self, func: Callable[[Any], Value]) -> None:
        self.func, self.name = func, func.__name__

    def __get__(self, instance: Any, _: object = None) -> Value:
        value = instance.__dict__[self.name] = self.func(instance)
        return value
