"""Puts many translations through gpu-compare."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from corpus import JOBS, complaint, tool
from verdicts import Skipped, Verdict

DRIVERS = ("lavapipe", "swiftshader")


class Pair(NamedTuple):
    original: Path
    wgsl: Path
    flags: Sequence[str] = ()
    fragment: "Pair | None" = None  # the stage that is drawn with this one

    def arguments(self) -> list[str]:
        together = [*self.fragment.arguments(), "--pipeline"] if self.fragment else []
        return [str(self.original), str(self.wgsl), *together, *self.flags]

    def with_flags(self, *flags: str) -> "Pair":
        return self._replace(flags=[*self.flags, *flags])


class Answer(NamedTuple):
    word: str  # same, differs, invalid or inconclusive
    detail: str

    def verdict(self) -> Verdict:
        """For a translation that should be right."""
        if self.word == "same":
            return None
        return (Skipped if self.word == "inconclusive" else str)(f"{self.word}: {self.detail}")


def compare_in_turn(pairs: Sequence[Pair]) -> list[Answer]:
    lines = "".join("\t".join(pair.arguments()) + "\n" for pair in pairs)
    result = tool("gpu-compare", "--list", "-", input=lines.encode(), timeout=7200)
    said = [Answer(*line.split("\t")[1:]) for line in result.stdout.decode(errors="replace").splitlines()]
    return said + [Answer("no answer", complaint(result))] * (len(pairs) - len(said))


def compare(pairs: Sequence[Pair]) -> list[Answer]:
    """The answer for each pair. Neighbours go to the same process, so list them by driver to start few browsers."""
    size = -(-len(pairs) // JOBS) or 1
    with ThreadPoolExecutor(JOBS) as pool:
        shares = pool.map(compare_in_turn, [pairs[at : at + size] for at in range(0, len(pairs), size)])
        return [answer for share in shares for answer in share]
