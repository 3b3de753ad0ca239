"""Inputs that are interpolated at other places in the pixel, and derivatives in compute shaders."""

from random import Random

from .probes import in_fragments, in_workgroups
from .shader import Shader

# The type of an input, and the ways to reach a scalar or a vector in it.
INPUTS = {
    "float": [""],
    "vec2": ["", ".y"],
    "vec4": ["", ".z"],
    "vec4[2]": ["[1]", "[pick(1u, 2)]", "[0].w"],
    "mat2": ["[1]", "[0].x"],
}
SWIFTSHADER_FAULT = (
    "swiftshader",
    "its own interpolateAt ignores perspective, and its interpolateAtCentroid is not at its centroid",
)


def inputs(rng: Random) -> Shader:
    per_sample = rng.random() < 0.3
    declarations, parts = "", []
    for i in range(2):
        qualifiers = rng.choice(["", "", "noperspective", "flat"]) + " "
        qualifiers += rng.choice(["", "sample"] if per_sample else ["", "", "centroid"])
        t = rng.choice(list(INPUTS))
        member = f"{qualifiers} in {t} v{i};"
        declarations += f"layout(location = {2 * i}) {member if rng.random() < 0.7 else f'in B{i} {{ {member} }};'}\n"
        parts += [(f"v{i}{path}", "sample" in qualifiers) for path in INPUTS[t]]

    def value() -> str:
        part, is_per_sample = rng.choice(parts)
        offset = f"vec2(pick({rng.randrange(99)}u, 16) - 8, int(pixel.x % 16u) - 8) / 16.0"
        ways = [f"interpolateAtOffset({part}, {offset})", f"interpolateAtSample({part}, int(pixel.x + quad) & 3)"]
        # Where each sample is shaded, Vulkan leaves open at which place the others are.
        ways += [part] * is_per_sample if per_sample else [part, f"interpolateAtCentroid({part})"]
        return f"dot(vec4(1, 2, 3, 4), ({rng.choice(ways)}).xxxx) + ({rng.choice(ways)}).x"

    # Neighbours part ways before they interpolate.
    declarations += f"float apart() {{ if (pixel.x % 3u == 0u) return 1.0; return {value()}; }}\n"
    values = [f"{value()}, {value()}, apart(), 1"] + ["gl_SamplePosition, 0, 1"] * per_sample
    return Shader("frag", in_fragments("", declarations, values), driver_fault=SWIFTSHADER_FAULT)


def derivatives(rng: Random) -> Shader:
    def value() -> str:
        count = rng.randint(1, 4)
        numbers = ", ".join(f"data[(id * {rng.choice([1, 3, 7])}u + {i}u) % 64u]" for i in range(count))
        # Vulkan lets a coarse one be taken in any row, so those are of a value that has the same in all.
        even = f"vec2(pixel) * data[quad % 64u] + float(pixel.{rng.choice('xy')})"
        name = rng.choice(["dFdx", "dFdy", "fwidth"])
        fine = f"{name}Fine({f'vec{count}' if count > 1 else 'float'}({numbers})).{('xyzw'[:count] * 4)[:4]}"
        return rng.choice([fine, fine, f"{name}{rng.choice(['', 'Coarse'])}({even}).xyxy"])

    declarations = (
        "layout(binding = 0) readonly buffer In { float data[64]; };\n"
        f"vec4 some() {{ if (pick(1u, 3) == 0) return vec4(1); return {value()}; }}\n"
        f"vec4 often() {{ vec4 sum = vec4(0); for (int i = pick(2u, 4); i > 0; i--) sum += {value()}; return sum; }}\n"
    )
    values = [value(), *rng.sample(["some()", "often()", value(), f"pick(3u, 2) > 0 ? {value()} : {value()}"], 2)]
    return Shader("comp", in_workgroups("", declarations, values, rng.choice(["quads", "linear"])))
