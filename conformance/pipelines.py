"""Translates each compute shader, and each NAME.vert with its NAME.frag, and has Dawn create or draw the pipeline."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from checkers import answers
from comparison import Pair, compare
from corpus import JOBS, run, tool
from verdicts import Skipped, Verdict, fault, refused_cleanly


class Stage(NamedTuple):
    file: Path
    webgpu: str  # its label in the manifest


@dataclass
class Translation:
    outputs: list[Path]
    warned_of_limit: bool


def fragment_stage(name: str) -> str | None:
    """The name that the fragment stage would have, if `name` is that of a vertex stage."""
    return name.replace(".vert.", ".frag.") if ".vert." in name else None


def translate(spvkit: Path, stages: Sequence[Stage], apart: bool) -> Translation | str:
    """Returns the translation, or the verdict if there is none."""
    folder = stages[0].file.with_suffix(".out")
    folder.mkdir(exist_ok=True)
    outputs = [folder / f"{stage.file.name}.wgsl" for stage in stages]
    for output in outputs:
        output.unlink(missing_ok=True)
    flags = ["--lossy"] * any(stage.webgpu == "lossy" for stage in stages)
    flags += ["--pipeline"] * (len(stages) > 1 and not apart)
    target = folder if len(stages) > 1 else outputs[0]
    command = [spvkit, "convert", "--layout", *flags, "-o", target, *(stage.file for stage in stages)]
    result = run(*command)
    if refused_cleanly(result) and b"--sampler" in result.stderr:
        result = run(*command[:2], "--lossy", *command[2:])
    if result.returncode:
        labels = [stage.webgpu for stage in stages if stage.webgpu.startswith("no")]
        return Skipped(labels[0]) if labels and refused_cleanly(result) else fault(result)
    warnings = result.stderr
    for stage in stages:
        warnings = warnings.replace(bytes(stage.file), b"")
    return Translation(outputs, bool(re.search(rb"warning: .*limit", warnings)))


def judge(translation: Translation, answer: str) -> Verdict:
    if answer != "beyond":
        return None if answer == "ok" else answer[:300]
    if translation.warned_of_limit:
        return Skipped("beyond Dawn's limits")
    return "beyond Dawn's limits, with no warning that names a limit"


def translate_all(spvkit: Path, pipelines: Sequence[Sequence[Stage]], apart: bool) -> list[Translation | str]:
    with ThreadPoolExecutor(JOBS) as pool:
        return list(pool.map(lambda stages: translate(spvkit, stages, apart), pipelines))


def check(spvkit: Path, pipelines: Sequence[Sequence[Stage]], apart: bool) -> list[Verdict]:
    """The verdict on each pipeline. With `apart`, two stages are translated without --pipeline."""
    results = translate_all(spvkit, pipelines, apart)
    lines = "\n".join("\t".join(map(str, result.outputs)) for result in results if isinstance(result, Translation))
    said = answers(tool("pipeline-check", input=lines.encode(), timeout=1800).stdout) if lines else {}
    return [
        judge(result, said.get(str(result.outputs[0]), "no answer")) if isinstance(result, Translation) else result
        for result in results
    ]


def draw(spvkit: Path, pipelines: Sequence[Sequence[Stage]]) -> list[Verdict]:
    """The verdict on each vertex and fragment stage, drawn together on Vulkan and on Dawn."""
    results = translate_all(spvkit, pipelines, apart=False)
    verdicts: list[Verdict] = [result if isinstance(result, str) else None for result in results]
    pairs = {
        i: Pair(vertex.file, result.outputs[0], fragment=Pair(fragment.file, result.outputs[1]))
        for i, ((vertex, fragment), result) in enumerate(zip(pipelines, results, strict=True))
        if isinstance(result, Translation)
    }
    for i, answer in zip(pairs, compare([*pairs.values()]), strict=True):
        excused = answer.word == "differs" and any(stage.webgpu == "lossy" for stage in pipelines[i])
        verdicts[i] = Skipped(f"lossy, and differs: {answer.detail}") if excused else answer.verdict()
    return verdicts
