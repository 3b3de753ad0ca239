"""What a generator makes."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

HALVES = "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
# Without arithmetic on halves glslang leaves out the capability Float16, which loading a struct of them needs.
USE_HALVES = "  float16_t unused = 1.0hf; unused += unused;\n"
SCALAR_LAYOUT = "#extension GL_EXT_scalar_block_layout : require\n"
# The index of the workgroup in the dispatch. gpu-compare dispatches at most six.
GROUP = "(gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z))"


@dataclass
class Shader:
    stage: str  # glslang's name for it
    text: str
    compare_flags: tuple[str, ...] = ()
    edit: Callable[[str], str] | None = None  # of the assembly, for what GLSL cannot say
    convert_flags: tuple[str, ...] = ()
    fragment: "Shader | None" = None  # the stage that is translated and drawn with this one
    driver_fault: tuple[str, str] | None = None  # a driver that runs the original wrongly, and how


def sometimes_specialized(rng: Random) -> str:
    """What goes before a constant. A specialization constant triples the time that a comparison takes."""
    return "layout(constant_id = 0) " * (rng.random() < 0.25)
