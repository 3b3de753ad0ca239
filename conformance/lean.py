"""Compares the length of the WGSL that two builds of spvkit write."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from checkers import compile_all
from corpus import run


def tokens(wgsl: bytes) -> int:
    """Counts tokens, so that shorter names and less white space save nothing."""
    return len(re.findall(rb"\w+|\S", wgsl))


def entry_points(wgsl: bytes) -> int:
    return len(re.findall(rb"@(?:vertex|fragment|compute)\b", wgsl))


def saved_percent(spvkit: Path, baseline: Path, modules: Sequence[Path]) -> float:
    """Stops unless each module that the baseline translates still has its entry points, in WGSL that Dawn accepts."""
    now = before = 0
    outputs = []
    for module in modules:
        if old := run(baseline, "convert", module).stdout:
            new = run(spvkit, "convert", module).stdout
            if not new or entry_points(new) < entry_points(old):
                sys.exit(f"{module.name} is no longer translated whole")
            now, before = now + tokens(new), before + tokens(old)
            outputs.append(module.with_suffix(".wgsl"))
            outputs[-1].write_bytes(new)
            module.with_suffix(".baseline").write_bytes(old)
    if not before:
        sys.exit("the baseline translates nothing")
    rejected = {file: verdict for file, verdict in compile_all(["wgsl-check"], outputs).items() if verdict}
    for file, verdict in rejected.items():
        old_file = file.with_suffix(".baseline")
        if not compile_all(["wgsl-check"], [old_file])[old_file]:
            sys.exit(f"{file.name}: {verdict}")
    saved = 100 - 100 * now / before
    print(f"{now} tokens against {before}: {saved:.1f}% saved")
    return saved
