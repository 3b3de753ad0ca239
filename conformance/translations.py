"""Translates modules of the corpus under given flags, and makes changed copies, for gpu-compare to run."""

import csv
import functools
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from comparison import Pair
from corpus import CORPUS, binary, manifest, others, run
from liberties import LIBERTIES
from pipelines import fragment_stage
from verdicts import fault


class Run(NamedTuple):
    """A row of corpus/runs.tsv."""

    path: str
    convert: str = ""  # flags of spvkit, which gpu-compare gets too, but for --lossy
    compare: str = ""  # flags of gpu-compare alone
    liberty: str = ""
    drivers: str = "lavapipe"


def runs() -> list[Run]:
    with (CORPUS / "runs.tsv").open(newline="") as file:
        return [Run(**row) for row in csv.DictReader(file, delimiter="\t")]


@functools.cache
def modules() -> dict[str, dict[str, str]]:
    return {row["path"]: row for row in manifest() + others()}


def translate(spvkit: Path, case: Run, scratch: Path) -> Pair | str:
    """Returns the translation, or the verdict if there is none."""
    if case.convert == "--pipeline":
        return translate_pipeline(spvkit, case.path, scratch)
    folder = Path(tempfile.mkdtemp(dir=scratch))
    original, wgsl, flags = folder / "in.spv", folder / "out.wgsl", shlex.split(case.convert)
    original.write_bytes(binary(modules()[case.path]))
    if (result := run(spvkit, "convert", "--layout", *flags, "-o", wgsl, original)).returncode:
        return fault(result)
    if case.liberty:
        wgsl.write_text(LIBERTIES[case.liberty](wgsl.read_text()))
    return Pair(original, wgsl, [*(flag for flag in flags if flag != "--lossy"), *shlex.split(case.compare)])


def translate_pipeline(spvkit: Path, vertex: str, scratch: Path) -> Pair | str:
    """The same for a vertex stage together with its fragment stage."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    stages = []
    for name in (vertex, fragment_stage(vertex) or ""):
        (original := folder / Path(name).name).write_bytes(binary(modules()[name]))
        stages.append(Pair(original, Path(f"{original}.wgsl")))
    result = run(spvkit, "convert", "--layout", "--pipeline", "-o", folder, *(stage.original for stage in stages))
    return fault(result) if result.returncode else stages[0]._replace(fragment=stages[1])


def changed(pair: Pair, change: Callable[[str], str]) -> Pair:
    """A copy in which the text of each WGSL and layout file has gone through `change`."""
    wgsl = Path(tempfile.mkdtemp(dir=pair.wgsl.parent), pair.wgsl.name)
    for suffix in ("", ".json"):
        Path(f"{wgsl}{suffix}").write_text(change(Path(f"{pair.wgsl}{suffix}").read_text()))
    return pair._replace(wgsl=wgsl, fragment=pair.fragment and changed(pair.fragment, change))
