"""Subgroup operations of every kind, on all lanes and on some. Any size of subgroup from 4 up will do."""

from random import Random

from .datatypes import Numeric
from .shader import GROUP, HALVES, Shader, sometimes_specialized

FAMILIES = ("basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "quad", "clustered", "rotate")
LANE, SIZE = "gl_SubgroupInvocationID", "gl_SubgroupSize"
MASKS = [f"gl_Subgroup{name}Mask" for name in ("Eq", "Ge", "Gt", "Le", "Lt")]
STEPS = 10


class Kernel:
    def __init__(self, rng: Random) -> None:
        self.rng, self.steps = rng, 0
        self.scalars = ["int", "uint", "float", "bool"] + ["float16_t"] * 2 * (rng.random() < 0.2)
        self.clusters = rng.random() < 0.5
        # With a last subgroup that is not full, lanes are inactive from the start.
        self.size = rng.choice([32, 32, 32, 64, 13, 6])

    def number(self) -> str:
        """An integer from -4 to 4 that differs between lanes, so that floats made of it add exactly."""
        return f"data[(id * {self.rng.choice([1, 3, 7])}u + {self.rng.randrange(64)}u) % 64u]"

    def value(self, t: Numeric) -> str:
        form = {"bool": "{} > 1", "int": "{} - 2", "uint": "uint({} - 1)"}.get(t.scalar, "float({} % 3 - 1) * 0.5")
        return f"{t}({', '.join(form.replace('{} % 3', 'abs({}) % 3').format(self.number()) for _ in range(t.rows))})"

    def test(self) -> str:
        tests = [f"{self.number()} > {self.rng.randrange(3)}", f"{LANE} % {self.rng.randint(2, 3)}u != 0u"]
        return self.rng.choice([*tests, f"{LANE} > 0u", "data[0] > 1"])

    def reduction(self, t: Numeric) -> str:
        names = ["Add", "Mul", "Min", "Max"] * (t.scalar != "bool") + ["And", "Or", "Xor"] * ("float" not in t.scalar)
        name = self.rng.choice(names)
        kind = self.rng.choice(["", "Inclusive", "Exclusive"] + ["Clustered"] * self.clusters)
        cluster = f", {self.rng.choice([1, 2, 4])}" * (kind == "Clustered")
        return f"subgroup{kind}{name}({self.value(t)}{cluster})"

    def exchange(self, t: Numeric) -> str:
        """Reads other lanes, so all must be active. What comes from beyond the subgroup is dropped."""
        rng, x = self.rng, self.value(t)
        small, uniform = f"{rng.randrange(4)}u", f"(uint(data[{rng.randrange(64)}]) & 3u)"
        step = rng.choice([small, uniform, "STEP"])
        varying = rng.choice([step, f"(uint({self.number()}) & 3u)"])
        ways = [
            f"subgroupBroadcast({x}, {step})",
            f"subgroupShuffle({x}, uint({self.number()}) % {SIZE})",
            f"subgroupShuffleXor({x}, {varying})",
            f"mix({t}(0), subgroupShuffleUp({x}, {varying}), {Numeric('bool', t.rows)}({LANE} >= {varying}))",
            f"mix({t}(0), subgroupShuffleDown({x}, {varying}), {Numeric('bool', t.rows)}({LANE} + {varying} < {SIZE}))",
            f"subgroupQuadBroadcast({x}, {step})",
            f"subgroupQuadSwap{rng.choice(['Horizontal', 'Vertical', 'Diagonal'])}({x})",
        ]
        rotations = [f"subgroupRotate({x}, {step})", f"subgroupClusteredRotate({x}, {step}, {rng.choice([1, 2, 4])})"]
        return rng.choice(ways + rotations * self.clusters)

    def ballot(self) -> tuple[str, Numeric]:
        rng = self.rng
        # Bits beyond the subgroup must be ignored, and the lowest is set so that a search finds one.
        same = f"uvec4(uint(data[{rng.randrange(64)}]) * 0x9e3779b1u | 1u)"
        ballot = rng.choice([f"subgroupBallot({self.test()})", same, rng.choice(MASKS)])
        count = rng.choice(["", "Inclusive", "Exclusive"])
        found = rng.choice([same, "subgroupBallot(true)"])
        return rng.choice(
            [
                (rng.choice([f"subgroupBallot({self.test()})", *MASKS]), Numeric("uint", 4)),
                (f"subgroupBallot{count}BitCount({ballot})", Numeric("uint")),
                (f"subgroupBallotFind{rng.choice(['LSB', 'MSB'])}({found})", Numeric("uint")),
                (f"subgroupBallotBitExtract({ballot}, uint({self.number()}) % {SIZE})", Numeric("bool")),
                (f"subgroupInverseBallot({same})", Numeric("bool")),
            ]
        )

    def operation(self, all_active: bool) -> tuple[str, Numeric]:
        rng = self.rng
        t = Numeric(rng.choice(self.scalars), rng.choice([1, 1, 2, 3, 4]))
        kind = rng.choice(["reduce"] * 4 + ["exchange"] * 4 * all_active + ["ballot", "ballot", "vote", "first"])
        if kind == "ballot":
            return self.ballot()
        if kind == "vote":
            votes = [f"subgroupAll({self.test()})", f"subgroupAny({self.test()})", "subgroupElect()"]
            return rng.choice([*votes, f"subgroupAllEqual({self.value(t)})"]), Numeric("bool")
        if kind == "first":
            return f"subgroupBroadcastFirst({self.value(t)})", t
        return (self.reduction if kind == "reduce" else self.exchange)(t), t

    def step(self, all_active: bool) -> str:
        """Each step has words of its own, so that a difference names it."""
        expression, t = self.operation(all_active)
        self.steps += 1
        wide = Numeric("float" if "float" in t.scalar else "uint", t.rows)
        field = f"results[id].{'floats' if 'float' in t.scalar else 'words'}[{self.steps - 1}]"
        return f"{field}.{'xyzw'[: t.rows]} += {wide}({expression});"

    def shader(self) -> Shader:
        rng, functions, body = self.rng, "", ""
        full = self.size % 32 == 0
        while self.steps < STEPS - 1:
            shape = rng.choice(["plain", "plain", "plain", "if", "else", "loop", "call"])
            if shape == "plain":
                body += f"  {self.step(full)}\n"
            elif shape == "call":
                functions += f"void f{self.steps}() {{ if ({self.test()}) return; "
                body += f"  f{self.steps}();\n"
                functions += f"{self.step(False)} }}\n"
            elif shape == "loop":
                body += f"  for (int i = 0; i < {rng.choice(['2', self.number()])}; i++) {{ {self.step(False)} }}\n"
            else:
                body += f"  if ({self.test()}) {{ {self.step(False)} }}\n"
                body += f"  else {{ {self.step(False)} }}\n" if shape == "else" else ""
        extensions = "".join(f"#extension GL_KHR_shader_subgroup_{name} : require\n" for name in FAMILIES)
        text = (
            f"#version 450\n{extensions}{HALVES}#extension GL_EXT_shader_subgroup_extended_types_float16 : require\n"
            f"layout(local_size_x = {self.size}) in;\n"
            f"{sometimes_specialized(rng)}const uint STEP = {rng.randint(1, 2)};\n"
            f"struct Result {{ uvec4 words[{STEPS}]; vec4 floats[{STEPS}]; }};\n"
            "layout(binding = 0) readonly buffer In { int data[64]; };\n"
            f"layout(binding = 1) buffer Out {{ Result results[{2 * self.size}]; }};\nuint id;\n{functions}"
            f"void main() {{\n  if ({GROUP} > 1u) return;\n  id = {GROUP} * {self.size}u + gl_LocalInvocationIndex;\n"
            f"{body}}}\n"
        )
        # SwiftShader gets several of the original's operations wrong, such as comparing vectors.
        return Shader("comp", text, ("--original", "lavapipe"))


def generate(rng: Random) -> Shader:
    return Kernel(rng).shader()
