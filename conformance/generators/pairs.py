"""A vertex and a fragment stage that Vulkan links as they are, and WebGPU only if they are translated together.

The pixels show the fragment stage's inputs in turn, so that no error in one hides in a sum of many.
"""

from dataclasses import replace
from random import Random

from .datatypes import Numeric, Place, Types, scalars
from .interfaces import SCALARS, VARYINGS, Block, Interface, Variable
from .shader import Shader
from .sharing import Sharing, Use
from .stageio import CORNERS

HEADER = "#version 460\n#extension GL_EXT_samplerless_texture_functions : require\n"
ATTRIBUTES = "layout(location = 0) in vec4 a;\nlayout(location = 1) in vec4 b;\nlayout(location = 3) in ivec4 n;\n"
TARGETS = "layout(location = 0) out vec4 first;\nlayout(location = 1) out vec4 second;\n"
# Each takes the room of a varying in WebGPU.
BUILT_INS = ("gl_FrontFacing", "gl_SampleID", "gl_SampleMaskIn[0]")
# The first location and the end: within WebGPU's default of 16, at its edge, too many, and too high.
SPANS = ((0, 5), (0, 10), (0, 14), (0, 15), (0, 16), (0, 22), (0, 27), (12, 20), (20, 27))


class Pipeline:
    def __init__(self, rng: Random) -> None:
        self.rng, self.types = rng, Types(rng, SCALARS)
        start, end = rng.choice(SPANS)
        # Lavapipe misreads an input array that shares a location with a variable that is no array.
        self.outputs = Interface(rng, self.types, VARYINGS, "out", end - 1, start, rng.choice([0, 0.15]), arrays=1)
        # It carries what the vertex stage reads from its resources.
        self.probe = Variable(f"location = {end - 1}", end - 1, "", Numeric("float", 4), "probe")
        self.sharing = Sharing(rng)
        self.uses = self.sharing.some()
        self.interpolations: dict[int, str] = {}  # of the fragment stage, by location

    def interpolated(self, output: Variable) -> Variable:
        """The variable with an interpolation of its own, which those that share its location get too."""
        chosen = self.outputs.interpolation(output.type) if self.rng.random() < 0.6 else output.interpolation
        return replace(output, interpolation=self.interpolations.setdefault(output.location, chosen))

    def input_for(self, output: Variable | Block) -> Variable | Block:
        if isinstance(output, Block):
            return replace(output, members=tuple(map(self.interpolated, output.members)))
        t = output.type
        if isinstance(t, Numeric) and t.columns == 1 and t.rows > 2 and self.rng.random() < 0.6:
            output = replace(output, type=replace(t, rows=self.rng.randrange(2, t.rows)))
        return self.interpolated(output)

    def value(self, i: int, scalar: str) -> str:
        """Differs from vertex to vertex, and from that of any other scalar."""
        if scalar == "float":
            return f"a[{i % 4}] + b[{i // 4 % 4}] * {(i // 16 + 1) / 4}"
        return f"{scalar}(n[{i % 4}] + {i // 4 - 3})"

    def vertex(self, uses: list[Use]) -> str:
        rng = self.rng
        written = [scalar for place in self.outputs.places for scalar in scalars(place)]
        body = "".join(f"  {name} = {self.value(i, str(t))};\n" for i, (name, t) in enumerate(written))
        body += f"  probe = {' + '.join(use.value for use in uses)};\n  gl_Position = corners[gl_VertexIndex % 3];\n"
        body += "  gl_ClipDistance[0] = 1.0; gl_ClipDistance[1] = gl_Position.x;\n" * (rng.random() < 0.15)
        body += "  gl_PointSize = 1.0;\n" * (rng.random() < 0.15)
        outputs = "".join(output.declaration("out") for output in [*self.outputs.variables, self.probe])
        if rng.random() < 0.3:  # even an integer needs none
            for word in ("flat ", "noperspective ", "centroid ", "sample "):
                outputs = outputs.replace(word, "")
        return f"{self.head(uses)}{ATTRIBUTES}{outputs}{CORNERS}void main() {{\n  vec2 uv = b.zw;\n{body}}}\n"

    def read(self, inputs: list[Variable | Block], share: float) -> list[Place]:
        """About that share of the scalars. A driver may or may not shade each sample for an input that is not read."""
        return [
            scalar
            for declared in inputs
            for place, interpolation in declared.places()
            if self.rng.random() < share or "sample" in interpolation
            for i, scalar in enumerate(scalars(place))
            if i == 0 or self.rng.random() < share
        ]

    def fragment(self, uses: list[Use]) -> str:
        rng, share = self.rng, self.rng.choice([1, 1, 0.8])
        inputs = [self.input_for(output) for output in self.outputs.variables if rng.random() < share]
        rng.shuffle(inputs)
        shown = [name if str(t) == "float" else f"int({name})" for name, t in self.read(inputs, share)]
        shown += [name for name in BUILT_INS if rng.random() < 0.15]
        shown += ["0"] * (-len(shown) % 4)
        seen = [f"vec4({', '.join(shown[at : at + 4])})" for at in range(0, len(shown), 4)]
        seen += ["probe", *(use.value for use in uses)]
        rows = ",\n    ".join(seen)
        declarations = "".join(declared.declaration("in") for declared in [*inputs, self.probe])
        return (
            f"{self.head(uses)}{declarations}{TARGETS}void main() {{\n"
            "  ivec2 pixel = ivec2(gl_FragCoord.xy);\n  vec2 uv = vec2(pixel % 16) * 0.071 + 0.013;\n"
            f"  vec4 seen[] = vec4[](\n    {rows});\n  int turn = 2 * pixel.x + 7 * pixel.y;\n"
            f"  first = seen[turn % {len(seen)}];\n  second = seen[(turn + 1) % {len(seen)}];\n}}\n"
        )

    def head(self, uses: list[Use]) -> str:
        return HEADER + self.types.declarations() + "".join(use.declarations for use in uses)

    def shader(self) -> Shader:
        vertex, fragment = self.vertex([use for use, _ in self.uses]), self.fragment([use for _, use in self.uses])
        immediate = ("--push-constants", "immediate") * ("push_constant" in vertex and self.rng.random() < 0.3)
        flags = ("--pipeline", *self.sharing.flags, *immediate)
        return Shader("vert", vertex, self.sharing.flags, convert_flags=flags, fragment=Shader("frag", fragment))


def generate(rng: Random) -> Shader:
    return Pipeline(rng).shader()
