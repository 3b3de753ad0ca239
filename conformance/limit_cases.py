"""Shaders that take a given amount of what a limit of WebGPU counts."""

from collections.abc import Callable
from typing import NamedTuple

KIB, MIB = 1 << 10, 1 << 20
RESULT = "layout(set = 1, binding = 0, r32f) uniform writeonly image2D result;\n"


class Program(NamedTuple):
    stages: dict[str, str]  # GLSL, by glslang's name for the stage
    flags: tuple[str, ...] = ()  # of `spvkit convert`


class Case(NamedTuple):
    limit: str
    variant: str
    make: Callable[[int], Program]
    most: int  # the largest amount that a default device takes
    driver: str | None = "lavapipe"  # one on which Dawn offers more than the default
    quotes_index: bool = False  # Dawn's message has the last index, and not the count


def each(count: int, text: str, joint: str = "") -> str:
    """So many copies of the text, with their number in the place of each `#`."""
    return joint.join(text.replace("#", str(i)) for i in range(count))


def kernel(declarations: str, value: str, *flags: str, size: str = "local_size_x = 1", first: str = "") -> Program:
    body = f"{first}imageStore(result, ivec2(0), vec4({value}));"
    return Program({"comp": f"layout({size}) in;\n{RESULT}{declarations}\nvoid main() {{ {body} }}\n"}, flags)


def draw(vertex: str, position: str, fragment: str, colour: str, *flags: str, first: str = "") -> Program:
    """The declarations and the value of each stage. `first` is statements of the vertex stage."""
    stages = {
        "vert": f"{vertex}\nvoid main() {{ {first}gl_Position = vec4({position}); }}\n",
        "frag": f"{fragment}\nlayout(location = 0) out vec4 colour;\nvoid main() {{ colour = vec4({colour}); }}\n",
    }
    return Program(stages, flags)


def resources(count: int, declaration: str, value: str, group: int = 0) -> tuple[str, str]:
    """The declarations of so many resources, and a value that reads them all."""
    return each(count, f"layout(set = {group}, binding = #) {declaration};\n"), each(count, value, " + ")


UNIFORM = "uniform U# { float x; } u#", "u#.x"
STORAGE = "readonly buffer S# { float x; } s#", "s#.x"
TEXTURE = "uniform texture2D t#", "texelFetch(t#, ivec2(0), 0).x"
IMAGE = "layout(r32f) uniform readonly image2D i#", "imageLoad(i#, ivec2(0)).x"
PUSH = "layout(push_constant) uniform Push { float pushed; };\n"


def counted(kind: tuple[str, str]) -> Callable[[int], Program]:
    return lambda n: kernel(*resources(n, *kind))


def in_each_stage(kind: tuple[str, str]) -> Callable[[int], Program]:
    """Each stage has its own, and the fragment stage a few less."""
    return lambda n: draw(*resources(n, *kind), *resources(n - 2, *kind, group=1), "--pipeline")


def dynamic(kind: tuple[str, str]) -> Callable[[int], Program]:
    """The stages share all but the last, and a shared one counts once."""
    return lambda n: draw(
        *resources(n - 1, *kind), *resources(n, *kind), "--pipeline", *each(n, "--dynamic-offset=0.# ").split()
    )


def groups(n: int) -> Program:
    return kernel(*resources(1, *UNIFORM), f"--group=0={n - 1}")


def samplers(n: int) -> Program:
    declarations, value = resources(n, "uniform sampler s#", "textureLod(sampler2D(t, s#), vec2(0), 0).x")
    return kernel(f"{declarations}layout(set = 2, binding = 0) uniform texture2D t;", value)


def with_push_constants(n: int) -> Program:
    declarations, value = resources(n, *UNIFORM)
    return kernel(declarations + PUSH, f"{value} + pushed")


def block(head: str, element: str, *flags: str) -> Callable[[int], Program]:
    return lambda n: kernel(f"{head} Block {{ {element} items[{n}]; }};", "items[gl_WorkGroupID.x]", *flags)


def attributes(n: int) -> Program:
    return draw(each(n, "layout(location = #) in float a#;\n"), each(n, "a#", " + "), "", "1", "--pipeline")


def last_attribute(n: int) -> Program:
    return draw(f"layout(location = {n - 1}) in float a;", "a", "", "1", "--pipeline")


def varyings(n: int, *flags: str, kind: str = "vec4", start: int = 0, also: str = "0", first: str = "") -> Program:
    out, read = (f"layout(location = {start}) {direction} {kind} v[{n}];" for direction in ("out", "in"))
    writes = first + each(n, f"v[#] = {kind}(gl_VertexIndex + #); ")
    return draw(out, "1", read, f"dot({each(n, 'v[#]', ' + ')}, {kind}(1)) + {also}", *flags, first=writes)


def last_target(n: int) -> Program:
    fragment = f"layout(location = {n - 1}) out float last;\nvoid main() {{ last = 1; }}\n"
    return Program(draw("", "1", "", "1").stages | {"frag": fragment}, ("--pipeline",))


def shared(n: int, others: int = 0) -> Program:
    """An array of so many floats, and `others` on their own."""
    declarations = f"shared float items[{n}];\n{each(others, 'shared float one#; ')}"
    writes = f"items[gl_WorkGroupID.y] = 1; {each(others, 'one# = 1; ')}"
    return kernel(declarations, f"items[gl_WorkGroupID.x]{each(others, ' + one#')}", first=writes)


def workgroup(size: str) -> Callable[[int], Program]:
    return lambda n: kernel("", "1", size=size.replace("#", str(n)))


def specialized_depth(n: int) -> Program:
    return kernel("", "1", f"--spec=0={n}", size="local_size_z_id = 0")


BUILT_INS = "float(gl_FrontFacing) + gl_SampleID + gl_SampleMaskIn[0]"
CLIPS = each(5, "gl_ClipDistance[#] = 1; ")
IMMEDIATE = block("layout(push_constant) uniform", "float", "--push-constants=immediate")
LARGE_BUFFER = block("layout(binding = 0) buffer", "float")
VARYINGS = "maxInterStageShaderVariables"

CASES = (
    Case("maxBindGroups", "moved", groups, 4, driver=None),
    Case("maxDynamicUniformBuffersPerPipelineLayout", "shared", dynamic(UNIFORM), 8),
    Case("maxDynamicStorageBuffersPerPipelineLayout", "shared", dynamic(STORAGE), 4),
    Case("maxSampledTexturesPerShaderStage", "each-stage", in_each_stage(TEXTURE), 16),
    Case("maxSamplersPerShaderStage", "kernel", samplers, 16, driver=None),
    Case("maxStorageBuffersPerShaderStage", "kernel", counted(STORAGE), 8),
    Case("maxStorageBuffersPerShaderStage", "each-stage", in_each_stage(STORAGE), 8),
    Case("maxStorageTexturesPerShaderStage", "kernel", counted(IMAGE), 3),  # and `result`
    Case("maxStorageTexturesPerShaderStage", "each-stage", in_each_stage(IMAGE), 4),
    Case("maxUniformBuffersPerShaderStage", "push-constants", with_push_constants, 11, driver=None),
    Case("maxUniformBufferBindingSize", "array", block("layout(binding = 0) uniform", "vec4"), 4 * KIB, driver=None),
    Case("maxStorageBufferBindingSize", "array", LARGE_BUFFER, 32 * MIB, driver="swiftshader"),
    Case("maxBufferSize", "array", LARGE_BUFFER, 64 * MIB, driver="swiftshader"),
    Case("maxImmediateSize", "array", IMMEDIATE, 16, driver=None),
    Case("maxVertexAttributes", "count", attributes, 16),
    Case("maxVertexAttributes", "location", last_attribute, 16),
    Case(VARYINGS, "count", lambda n: varyings(n, "--pipeline"), 16),
    Case(VARYINGS, "packed", lambda n: varyings(n, "--pipeline", kind="vec3"), 21),
    Case(VARYINGS, "location", lambda n: varyings(1, start=n - 1), 16),
    Case(VARYINGS, "built-ins", lambda n: varyings(n, "--pipeline", also=BUILT_INS), 13),
    Case(VARYINGS, "clip-distances", lambda n: varyings(n, "--pipeline", first=CLIPS), 14),
    Case(VARYINGS, "clip-distances-location", lambda n: varyings(1, start=n - 1, first=CLIPS), 14),
    Case("maxColorAttachments", "location", last_target, 8, driver=None, quotes_index=True),
    Case("maxComputeWorkgroupStorageSize", "array", shared, 4 * KIB),
    Case("maxComputeWorkgroupStorageSize", "rounded", lambda n: shared(n, others=2), 4 * KIB - 8),
    Case("maxComputeInvocationsPerWorkgroup", "area", workgroup("local_size_x = #, local_size_y = 16"), 16),
    Case("maxComputeWorkgroupSizeX", "row", workgroup("local_size_x = #"), 256),
    Case("maxComputeWorkgroupSizeY", "column", workgroup("local_size_y = #"), 256),
    Case("maxComputeWorkgroupSizeZ", "constant", specialized_depth, 64),
)
