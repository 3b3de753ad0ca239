"""A vertex or a fragment shader with an awkward interface, each output of which depends on some inputs."""

from random import Random

from .datatypes import Place, Types, descend, scalars
from .interfaces import ATTRIBUTES, SCALARS, TARGETS, VARYINGS, Interface
from .shader import Shader

VERTEX_BUILT_INS = ("gl_VertexIndex", "gl_InstanceIndex", "gl_BaseVertex", "gl_BaseInstance", "gl_DrawID")
FRAGMENT_BUILT_INS = ("gl_FrontFacing", "gl_SampleID", "gl_SampleMaskIn[0]")
POSITIONS = ("floor(gl_FragCoord.x)", "floor(gl_FragCoord.y)", "gl_FragCoord.z", "gl_FragCoord.w")
# Whole pixels, so that drivers with other subpixel precision draw the same triangle.
CORNERS = "const vec4 corners[3] = vec4[](vec4(-1, -1, 0.25, 1), vec4(2, -1.5, 1, 2), vec4(-0.75, 1.5, 1, 1.5));\n"


class Stage:
    def __init__(self, rng: Random) -> None:
        self.rng, self.types = rng, Types(rng, SCALARS)
        self.is_vertex = rng.random() < 0.4
        sorts = (ATTRIBUTES, VARYINGS) if self.is_vertex else (VARYINGS, TARGETS)
        self.inputs = Interface(rng, self.types, sorts[0], "in", rng.randint(3, 12))
        self.outputs = Interface(rng, self.types, sorts[1], "out", rng.randint(2, 10 if self.is_vertex else 4))
        built_ins = VERTEX_BUILT_INS if self.is_vertex else FRAGMENT_BUILT_INS
        self.integers = [name for name in built_ins if rng.random() < 0.2]
        self.floats = [name for name in POSITIONS if rng.random() < 0.15 and not self.is_vertex]
        if self.inputs.per_sample or "gl_SampleID" in self.integers:  # z and w are then lossy
            self.floats = [name for name in self.floats if name.startswith("floor")]
        self.start = ""

    def copied(self, place: Place) -> Place:
        """The input, or a copy of all of it."""
        if self.rng.random() < 0.7:
            return place
        name = f"copy{len(self.start)}"
        self.start += f"  {place[1]} {name} = {place[0]};\n"
        return name, place[1]

    def term(self, inputs: list[Place], scalar: str) -> str:
        """An integer is never made of a float, since a last bit could then change it."""
        if (built_ins := self.integers + self.floats * (scalar == "float")) and self.rng.random() < 0.25:
            return f"{scalar}({self.rng.choice(built_ins)})"
        for _ in range(10):
            name, t = descend(self.rng, self.rng.choice(inputs), "k", 0)
            if scalar == "float" or str(t) != "float":
                return f"{scalar}({name})"
        return f"{scalar}(k)"

    def assignments(self, inputs: list[Place], output: Place) -> str:
        whole = self.rng.random() < 0.4
        target = (f"new_{output[0].replace('.', '_')}", output[1]) if whole else output
        lines = [
            f"  {name} = {self.term(inputs, str(t))} * {t}(2) + {self.term(inputs, str(t))} + {t}({i % 7});\n"
            for i, (name, t) in enumerate(scalars(target))
        ]
        name, t = descend(self.rng, target, "k", 0)
        lines += [f"  {name} += {t}(1);\n"] * (self.rng.random() < 0.4)
        return (
            f"  {output[1]} {target[0]};\n{''.join(lines)}  {output[0]} = {target[0]};\n" if whole else "".join(lines)
        )

    def built_in_outputs(self, inputs: list[Place]) -> str:
        if self.is_vertex:
            clips = "  gl_ClipDistance[0] = 1.0; gl_ClipDistance[1] = gl_Position.x;\n" * (self.rng.random() < 0.15)
            return f"  gl_Position = corners[gl_VertexIndex % 3];\n{clips}"
        depth = f"  gl_FragDepth = 0.5 + 0.01 * {self.term(inputs, 'float')};\n"
        mask = f"  gl_SampleMask[0] = {self.term(inputs, 'int')} + 9;\n"
        return depth * (self.rng.random() < 0.15) + mask * (self.rng.random() < 0.15)

    def shader(self) -> Shader:
        inputs = [self.copied(place) for place in self.inputs.places]
        body = "".join(self.assignments(inputs, output) for output in self.outputs.places)
        # A driver may or may not shade each sample for an input that is not read.
        name, t = scalars(self.outputs.places[0])[0]
        body += "".join(f"  {name} += {t}({scalars(place)[0][0]} > 99.0);\n" for place in self.inputs.per_sample)
        body += self.built_in_outputs(inputs)
        functions = f"void work() {{\n{self.start}{body}}}\nvoid main() {{ work(); }}\n"
        if self.rng.random() < 0.5:
            functions = f"void main() {{\n{self.start}{body}}}\n"
        text = (
            f"#version 460\n{self.types.declarations()}layout(binding = 0) uniform Knobs {{ uint k; }};\n"
            f"{self.inputs.declarations()}{self.outputs.declarations()}{CORNERS * self.is_vertex}{functions}"
        )
        return Shader("vert" if self.is_vertex else "frag", text)


def generate(rng: Random) -> Shader:
    return Stage(rng).shader()
