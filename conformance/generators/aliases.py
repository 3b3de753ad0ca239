"""Several views of one binding, and a kernel that writes through one and reads through another."""

import re
from random import Random

from .datatypes import Array, Numeric, Place, Types, descend, parts
from .shader import GROUP, HALVES, SCALAR_LAYOUT, USE_HALVES, Shader

WORDS = 8  # of the view that atomics use


class Kernel:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.types = Types(rng, ["float16_t"] * rng.choice([0, 2, 4]) + ["float", "int", "uint"])
        self.readable: list[Place] = []
        self.writable: list[Place] = []
        self.runtime_arrays: list[str] = []

    def view(self, binding: int, kind: str) -> str:
        rng, name = self.rng, f"v{binding}_{len(self.readable)}"
        members = [self.types.any(2, 16) for _ in range(rng.randint(0, 3))]
        fields = [f"{t} m{i};" for i, t in enumerate(members)]
        places: list[Place] = [(f"{name}.m{i}", t) for i, t in enumerate(members)]
        if not members or (kind != "uniform" and rng.random() < 0.3):
            t = self.types.any(1, 4)
            fields.append(f"{t} rest[{4 if kind == 'uniform' else ''}];")
            places += [(f"{name}.rest[{index}]", t) for index in ("0", "1", "k % 4u")]
            self.runtime_arrays += [f"{name}.rest"] * (kind != "uniform")
        self.readable += places
        self.writable += places * (kind == "buffer")
        layout = f"{rng.choice(['std140', 'std430', 'scalar'])}, binding = {binding}{rng.choice(['', ', row_major'])}"
        qualifier = rng.choice(["", "coherent " * (kind != "uniform")])
        return f"layout({layout}) {qualifier}{kind} View_{name} {{ {' '.join(fields)} }} {name};\n"

    def move(self) -> str:
        rng = self.rng
        target, t = descend(rng, rng.choice(self.writable), "k", 0.25)
        sources = [name for place in self.readable for name, found in parts(place) if found == t]
        elsewhere = [name for name in sources if name.split(".")[0] != target.split(".")[0]]
        return f"{target} = {rng.choice(elsewhere or sources)};"

    def note(self) -> str:
        name, t = descend(self.rng, self.rng.choice(self.readable), "k", 0)
        bits = {"float": f"floatBitsToUint({name})", "float16_t": f"packFloat2x16(f16vec2({name}, 0))"}
        return f"trace = trace * 31u + {bits.get(str(t), f'uint({name})')};"

    def atomic(self) -> str:
        operation = self.rng.choice(["Add", "Xor", "Max", "Exchange"])
        return f"trace += atomic{operation}(words[(k + {self.rng.randrange(WORDS)}u) % {WORDS}u], trace);"

    def length(self) -> str:
        return f"trace += uint({self.rng.choice(self.runtime_arrays)}.length());" if self.runtime_arrays else ""

    def shader(self) -> Shader:
        rng = self.rng
        views = [self.view(0, kind) for kind in ["buffer"] * rng.randint(2, 3) + ["readonly buffer"] * rng.randrange(2)]
        second = rng.choice(["uniform", "readonly buffer", "buffer"])
        views += [self.view(1, second) for _ in range(2)]
        makers = [self.move, self.move, self.move, self.note, self.note, self.length]
        fence = rng.choice(["", "", " memoryBarrierBuffer();"])
        # A fence beside an atomic could send a message to another workgroup, which the manual says is refused.
        if not fence and rng.random() < 0.5:
            views.append(f"layout(binding = 0) buffer Words {{ {Array(Numeric('uint'), WORDS)} words; }};\n")
            makers.append(self.atomic)
        body = "".join(f"  {rng.choice(makers)()}{fence}\n" for _ in range(rng.randint(8, 16)))
        body += USE_HALVES * ("float16_t" in self.types.scalar_names)
        text = (
            f"#version 450\n{HALVES}{SCALAR_LAYOUT}layout(local_size_x = 1) in;\n{self.types.declarations()}"
            f"{''.join(views)}layout(binding = 2) buffer Out {{ uint seed, result; }};\n"
            f"void main() {{\n  if ({GROUP} != 0u) return;\n  uint k = seed % 5u, trace = 1u;\n"
            f"{body}  result = trace;\n}}\n"
        )
        return Shader("comp", text, ("--bits",), declare_aliased)


def declare_aliased(assembly: str) -> str:
    """Without the decoration, a driver may assume that no two variables share memory."""
    return re.sub(r"(OpDecorate %\w+) Binding [01]\n", r"\g<0>\1 Aliased\n", assembly)


def generate(rng: Random) -> Shader:
    return Kernel(rng).shader()
