"""Puts many files through one process of a checker that prints "FILE<tab>answer" for each."""

from collections.abc import Sequence
from pathlib import Path

from corpus import complaint, tool
from verdicts import Verdict


def compile_all(checker: Sequence[str], files: Sequence[Path]) -> dict[Path, Verdict]:
    """What a WGSL compiler says of each file. If one file kills it, it is started again on the rest."""
    verdicts: dict[Path, Verdict] = {}
    while waiting := [file for file in files if file not in verdicts]:
        result = tool(*checker, *waiting, timeout=1800)
        said = answers(result.stdout)
        for file in waiting:
            if (answer := said.get(str(file))) is None:
                verdicts[file] = f"{checker[0]} died: {complaint(result)}"
                break
            verdicts[file] = None if answer == "ok" else f"{checker[0]}: {answer[:300]}"
    return verdicts


def answers(output: bytes) -> dict[str, str]:
    lines = (line.partition("\t") for line in output.decode(errors="replace").splitlines())
    return {file: answer for file, tab, answer in lines if tab}
