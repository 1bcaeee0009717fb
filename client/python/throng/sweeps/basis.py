"""What a sweep's runs depend on, apart from their own seeds and values."""

from dataclasses import dataclass

from throng.sweeps.design import Run, digest
from throng.sweeps.plan import input_of


@dataclass(frozen=True)
class Basis:
    """The journal keeps the latest, so that the next sweep can say why it does runs again."""

    fingerprint: str
    """That of the job."""
    aspects: dict[str, str]
    """A digest of each part of the job, by what a message calls it."""
    files: dict[str, str]
    """A digest of each varied input file, by its path as the plan spells it."""

    def key(self, run: Run) -> bytes:
        """Covers all that the run depends on, so a changed plan reuses just what it can."""
        paths = sorted((key, it) for key, it in run.values.items() if input_of(key))
        contents = (self.files.get(path) for _, path in paths)
        return digest(self.fingerprint, run.seed, run.values, *contents)

    def changes_since(self, earlier: "Basis") -> list[str]:
        now, then = self.aspects | self.files, earlier.aspects | earlier.files
        return [name for name, value in now.items() if then.get(name, value) != value]
