"""A fragment or compute shader that shows the values of some expressions."""

from collections.abc import Sequence

from .shader import GROUP

# `pixel` is where the invocation is, and `quad` which quad it is in. `pick` gives the same for a whole quad.
COMMON = """uvec2 pixel; uint quad;
int pick(uint salt, int count) {
  uint x = (quad * 97u + salt) * 0x9e3779b1u;
  return int(((x ^ x >> 15) * 0x85ebca6bu >> 16) % uint(count));
}
"""
QUADS = "#extension GL_KHR_compute_shader_derivatives : require\n"


def in_fragments(header: str, declarations: str, values: Sequence[str]) -> str:
    outputs = "".join(f"layout(location = {i}) out vec4 out{i};\n" for i in range(len(values)))
    body = "".join(f"  out{i} = vec4({value});\n" for i, value in enumerate(values))
    return (
        f"#version 460\n{header}{outputs}{COMMON}{declarations}void main() {{\n"
        f"  pixel = uvec2(gl_FragCoord.xy); quad = pixel.y / 2u * 16u + pixel.x / 2u;\n{body}}}\n"
    )


def in_workgroups(header: str, declarations: str, values: Sequence[str], grouping: str = "") -> str:
    """The grouping is `quads`, `linear`, or nothing for a shader without derivatives."""
    size, pixel = "local_size_x = 6, local_size_y = 4, local_size_z = 2", "uvec2(index % 6u, index / 6u)"
    if grouping == "linear":
        size, pixel = "local_size_x = 3, local_size_y = 16", "uvec2(index % 2u, index / 2u)"
    mode = f"layout(derivative_group_{grouping}KHR) in;\n" * bool(grouping)
    body = "".join(f"  results[id][{i}] = vec4({value});\n" for i, value in enumerate(values))
    return (
        f"#version 460\n{QUADS * bool(grouping)}{header}layout({size}) in;\n{mode}"
        f"layout(set = 1, binding = 0) buffer Out {{ vec4 results[96][{len(values)}]; }};\n"
        f"uint id;\n{COMMON}{declarations}void main() {{\n  if ({GROUP} > 1u) return;\n"
        f"  uint index = gl_LocalInvocationIndex; id = {GROUP} * 48u + index;\n"
        f"  pixel = {pixel}; quad = {GROUP} * 99u + pixel.y / 2u * 3u + pixel.x / 2u;\n{body}}}\n"
    )
