"""What the reports of `prove`, `mutate`, `compare` and `coverage` share."""

from abc import ABC, abstractmethod
from os import PathLike

from ._native import Comparison, Coverage, MutationReport, ProofReport
from ._report import Format, format_of


class Listing(ABC):
    """A report that is a flat list of items. It is true if it has passed."""

    _native: ProofReport | MutationReport | Comparison | Coverage

    @property
    @abstractmethod
    def passed(self) -> bool: ...

    def render(self, format: str = "text") -> str:
        """The report as `--format` gives it."""
        return self._native.render(format)

    def save(self, path: str | PathLike[str], format: Format | None = None) -> None:
        """Writes a file whole or not at all, by default in the format that its extension names."""
        self._native.save(format or format_of(path), path)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.render()
