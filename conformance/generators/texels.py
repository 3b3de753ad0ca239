"""Images that are read and written one texel at a time: texel buffers, storage images and multisampled arrays."""

import re
from random import Random

from .probes import in_fragments, in_workgroups
from .shader import Shader

KINDS = {"unorm": "", "snorm": "_snorm", "float": "f", "uint": "ui", "sint": "i"}
# By WebGPU's name, GLSL's.
FORMATS = {
    f"{channels}{bits}{kind}": f"{channels}{bits}{suffix}"
    for channels in ("r", "rg", "rgba")
    for bits in (8, 16, 32)
    for kind, suffix in KINDS.items()
    if not ((bits == 8 and kind == "float") or (bits == 32 and "norm" in kind))
} | {"rgb10a2unorm": "rgb10_a2", "rgb10a2uint": "rgb10_a2ui", "rg11b10ufloat": "r11f_g11f_b10f", "bgra8unorm": ""}
# WebGPU reads and writes these with a feature that the drivers lack.
OPTIONAL = re.compile("rgba?(8unorm|8.int|16.int|16float|32)|r(8unorm|8.int|16.int|16float)")
# How many texels there are along each lane of a coordinate, as gpu-compare makes them.
SHAPES = {
    "Buffer": [52],
    "1D": [64],
    "1DArray": [64, 5],
    "2D": [48, 32],
    "2DArray": [48, 32, 5],
    "3D": [16, 12, 8],
    "Cube": [16, 16, 6],
    "CubeArray": [16, 16, 18],
}
EXTENSIONS = "".join(
    f"#extension GL_EXT_{name} : require\n"
    for name in ("shader_image_load_formatted", "samplerless_texture_functions", "shader_atomic_float")
)


def coordinate(shape: str, index: str) -> str:
    """Each index from 0 to 95 has a texel of its own. Some are outside the image."""
    sizes = SHAPES[shape]
    if len(sizes) == 1:
        return f"int({index}) - 3"
    parts = [f"int({index} % 8u) * {sizes[0] // 6} - 1", f"int({index} / 8u) * {max(sizes[1] // 10, 1)}"]
    return f"ivec{len(sizes)}({', '.join(parts + [f'({index} * 5u) % {sizes[-1] + 1}u'] * (len(sizes) - 2))})"


def atomics(rng: Random, shape: str, scalar: str, image: str) -> tuple[str, list[str]]:
    """Several invocations change each texel in ways whose order does not matter, or each has its own."""
    own, shared = coordinate(shape, "id"), coordinate(shape, "(id % 11u * 9u)")
    value = f"{scalar}(int(id * 7u % 23u) - 9)"
    names = ["Add"] + ["Min", "Max", "And", "Or", "Xor"] * (scalar != "float")
    if rng.random() < 0.5:
        return f"imageAtomic{rng.choice(names)}({image}, {shared}, {value});", []
    swaps = [f"CompSwap({image}, {own}, {scalar}(id % 3u), {value})"] * (scalar != "float")
    calls = [f"{name}({image}, {own}, {value})" for name in [*names, "Exchange"]] + swaps
    store = f"imageStore({image}, {own}, imageLoad({image}, {own}) + 1);" * (rng.random() < 0.5)
    return store, [f"imageAtomic{rng.choice(calls)}", f"imageAtomic{rng.choice(calls)}", f"imageLoad({image}, {own})"]


def stored(rng: Random) -> Shader:
    job = rng.choice(["fetch", "update", "update", "pass on", "atomics"])
    shape = "Buffer" if job == "fetch" else rng.choice([*SHAPES, "Buffer", "Buffer", "2D"])
    names = [name for name in FORMATS if shape == "Buffer" or not OPTIONAL.match(name)]
    name = rng.choice(["r32uint", "r32sint", "r32float"] if job == "atomics" else names)
    prefix = {"uint": "u", "sint": "i"}.get(name[-4:], "")
    is_declared = job == "atomics" or (job != "fetch" and bool(FORMATS[name]) and rng.random() < 0.7)
    count = rng.choice([0, 0, 0, 2])
    image, own = "t[gl_WorkGroupID.x % 2u]" if count else "t", coordinate(shape, "id")
    kind = rng.choice(["sampler", "texture"]) if job == "fetch" else "image"
    # Integers stay in the range of two bits, and floats go beyond that of a normalized format.
    texel = f"{prefix}vec4(uvec4(id, id / 2u, id / 3u, id / 5u) % 4u){' - 2' * (prefix == 'i')}"
    texel += " * 0.4375 - float(id % 2u) * 1.125" * (not prefix)
    if job == "fetch":
        work, values = "", [f"texelFetch({image}, {own})"]
    elif job == "atomics":
        work, values = atomics(rng, shape, {"u": "uint", "i": "int", "": "float"}[prefix], image)
    else:
        work = f"results[id][0] = vec4(imageLoad({image}, {own}));"
        work += f" imageStore({image}, {own}, {texel});"
        work += " memoryBarrierImage(); barrier();" * (job == "pass on")
        # What a coarse channel gives back depends on how the device rounds.
        back = coordinate(shape, "(id ^ 1u)" if job == "pass on" else "id")
        values = ["results[id][0]", f"ceil(imageLoad({image}, {back}) * 2 - 0.3)"]
    if shape != "Buffer" or not re.match("r8|rg8|r16", name):
        size = f"{'imageSize' if kind == 'image' else 'textureSize'}({image})"
        lanes = {"Buffer": "", "1D": "", "1DArray": ".xyxy", "2D": ".xyxy", "Cube": ".xyxy"}.get(shape, ".xyzz")
        values.append(size + lanes)
    declaration = (
        f"layout(binding = 0{f', {FORMATS[name]}' * is_declared}) {'coherent ' * (kind == 'image')}"
        f"uniform {prefix}{kind}{shape} t{f'[{count}]' * bool(count)};\nfloat work() {{ {work} return 0.0; }}\n"
    )
    values = [f"work() + vec4({values[0]})", *values[1:]] if values else ["work()"]
    flags = ("--storage-format", f"0.0={name}") * (not is_declared)
    text = in_workgroups(EXTENSIONS, declaration, values)
    return Shader("comp", text, (*flags, "--original", "lavapipe"), convert_flags=flags)


def layered(rng: Random) -> Shader:
    prefix, kind = rng.choice(["", "", "i", "u"]), rng.choice(["sampler", "texture"])
    layers, count, is_counted = rng.randint(1, 4), rng.choice([0, 0, 2]), rng.random() < 0.7

    def image() -> str:
        return f"t[{rng.randrange(count)}]" if count else "t"

    def fetch() -> str:
        layer = f"pick({rng.randrange(99)}u, {layers + 1})" if is_counted else rng.randrange(layers)
        return f"texelFetch({image()}, ivec3(pixel.x * 2u, pixel.y, {layer}), pick({rng.randrange(99)}u, 4))"

    size = f"vec4(textureSize({image()}){'' if is_counted else '.xy, 0'}, textureSamples({image()}))"
    declaration = f"layout(binding = 0) uniform {prefix}{kind}2DMSArray t{f'[{count}]' * bool(count)};\n"
    flags = ("--layers", f"0.0={layers}") * (is_counted or count > 0)
    stage, frame = rng.choice([("frag", in_fragments), ("comp", in_workgroups)])
    text = frame(EXTENSIONS, declaration, [fetch(), fetch(), size])
    return Shader(stage, text, (*flags, "--original", "lavapipe"), convert_flags=flags)
