"""Rewrites WGSL to do the worst that its specification allows, where neither driver here does.

A right translation computes the same after each. They know only the forms that their cases in corpus/runs.tsv have.
"""

import re
from collections.abc import Callable

ANY_RESULT = 7  # for a result that WGSL leaves open


def replace_calls(wgsl: str, pattern: str, name: str, declaration: str) -> str:
    return f"{re.sub(pattern, f'{name}(', wgsl)}\nfn {name}{declaration}\n"


def atan2(wgsl: str) -> str:
    """The error is bounded only for normal numbers."""
    body = f"return select(atan2(y, x), {ANY_RESULT}, min(abs(y), abs(x)) < 0x1p-126);"
    return replace_calls(wgsl, r"\batan2\(", "worst_atan2", f"(y: f32, x: f32) -> f32 {{ {body} }}")


def ldexp(wgsl: str) -> str:
    """The exponent must be one that a half has."""
    body = f"return select(ldexp(x, e), {ANY_RESULT}, e < -14 || e > 16);"
    return replace_calls(wgsl, r"\bldexp\((?!f32\()", "worst_ldexp", f"(x: f16, e: i32) -> f16 {{ {body} }}")


def minimum(wgsl: str) -> str:
    """An infinite operand makes the result indeterminate."""
    body = f"return select(min(x, y), -{ANY_RESULT}, any(bitcast<vec2u>(abs(vec2(x, y))) >= vec2(0x7f800000u)));"
    return replace_calls(wgsl, r"\bmin\(", "worst_min", f"(x: f32, y: f32) -> f32 {{ {body} }}")


def vector_store(wgsl: str) -> str:
    """A store to a component may read and write the whole vector."""
    for name in re.findall(r"(\w+): array<vec", wgsl):
        store = rf"^ *((?:\w+\.)?{name}\[[^\]]*\])(\[[^\]]*\] = .*;)$"
        wgsl = re.sub(store, r"{ var whole = \1; whole\2 \1 = whole; }", wgsl, flags=re.MULTILINE)
    return wgsl


def sample_index(wgsl: str) -> str:
    """Each sample must be shaded only if its index has an effect. So dead values go, and then an unused parameter."""
    declarations = r"\b(?:let|var) (\w+) = (?:i32\(\w+\)|\w+);|@builtin\(sample_index\) (\w+): u32,?"
    for match in re.finditer(declarations, wgsl):
        if len(re.findall(rf"\b{match[1] or match[2]}\b", wgsl)) == 1:
            return sample_index(wgsl.replace(match[0], ""))
    return wgsl


LIBERTIES: dict[str, Callable[[str], str]] = {
    "atan2": atan2,
    "ldexp": ldexp,
    "min": minimum,
    "vector-store": vector_store,
    "sample-index": sample_index,
}
