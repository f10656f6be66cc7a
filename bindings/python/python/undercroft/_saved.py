"""What every class over a native object has: saving, loading and pickling."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar


class _Savable(Protocol):
    def save(self) -> str: ...


Native = TypeVar("Native", bound=_Savable)


class Saved(Generic[Native]):
    _native: Native
    _native_type: ClassVar[Any]

    @classmethod
    def _of(cls, native: Native) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._native = native
        return wrapper

    def save(self) -> str:
        """All of it as text, with the rows that it needs. `pickle` does the same."""
        return self._native.save()

    @classmethod
    def load(cls, text: str) -> Self:
        """What `save` wrote. No pack or mod is needed."""
        return cls._of(cls._native_type.load(text))

    def __reduce__(self) -> tuple[Callable[[str], Self], tuple[str]]:
        return type(self).load, (self.save(),)
