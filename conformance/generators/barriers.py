"""Invocations that exchange values across barriers, in control flow that is uniform for many different reasons.

A workgroup has several subgroups, which the drivers run one after another up to the next barrier. So a barrier
that is lost changes the result.
"""

from random import Random

from .shader import GROUP, Shader, sometimes_specialized

# For each kind of memory: how to write and read the cell of an invocation, and what orders the two.
MEMORIES = (
    ("cells[{i}] = {x};", "cells[{i}]", "barrier();"),
    ("lanes[({i}) / 4u][({i}) % 4u] = {x};", "lanes[({i}) / 4u][({i}) % 4u]", "memoryBarrierShared(); barrier();"),
    ("groups[group].cells[{i}] = {x};", "groups[group].cells[{i}]", "memoryBarrierBuffer(); barrier();"),
    ("groups[group].cells[{i}] = {x};", "groups[group].cells[{i}]", "groupMemoryBarrier(); barrier();"),
    (
        "imageStore(picture, ivec2(({i}) % 32u, group * 2u + ({i}) / 32u), uvec4({x}));",
        "imageLoad(picture, ivec2(({i}) % 32u, group * 2u + ({i}) / 32u)).x",
        "memoryBarrierImage(); barrier();",
    ),
)


class Kernel:
    def __init__(self, rng: Random) -> None:
        self.rng, self.serial = rng, 0
        self.functions: list[str] = []
        self.names: list[str] = []  # of uniform values that are in scope

    def fresh(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def uniform(self) -> tuple[str, str]:
        """Statements, and then a value that all invocations of the workgroup have."""
        rng, name = self.rng, self.fresh("u")
        plain = [f"knobs[{rng.randrange(4)}]", f"data[{rng.randrange(64)}]", "data[group]", "group", "ROUNDS"]
        plain += ["gl_NumWorkGroups.x", "pushed", "groups[group].untouched", *self.names, *self.names]
        if rng.random() < 0.6:
            return "", rng.choice([rng.choice(plain), f"({rng.choice(plain)} + {rng.choice(plain)})"])
        write, read, sync = rng.choice(
            [
                ("if (id == 0u) flag = x;", "flag", "barrier();"),
                ("cells[id] = x;", f"cells[{rng.choice(plain)} % N]", "barrier();"),
                ("if (id == N - 1u) pair.b = x;", "pair.b", "barrier();"),
                ("atomicAdd(counter, x & 3u);", "counter", "barrier();"),
                ("if (id == 1u) groups[group].flag = x;", "groups[group].flag", "memoryBarrierBuffer(); barrier();"),
                ("atomicXor(groups[group].count, x);", "groups[group].count", "memoryBarrierBuffer(); barrier();"),
            ]
        )
        return f"{write} {sync} uint {name} = {read}; {sync}\n", name

    def exchange(self) -> str:
        write, read, sync = self.rng.choice(MEMORIES)
        other = self.rng.choice(["N - 1u - id", f"(id + {self.rng.randint(1, 11)}u) % N"])
        return f"{write.format(i='id', x='x')} {sync} x = x * 31u + {read.format(i=other)}; {sync}\n"

    def divergent(self) -> str:
        """Control flow that differs between invocations, and after which they all go on."""
        return self.rng.choice(
            [
                "if ((x & 1u) == 0u) x += 7u; else x ^= id;\n",
                "for (uint j = 0u; j < id % 3u; j++) { if (x % 5u == j) break; x = x * 3u + j; }\n",
                "switch (x % 3u) { case 0u: x++; case 1u: x *= 5u; break; default: x--; }\n",
                "x = scramble(x);\n",
            ]
        )

    def block(self, depth: int, jumps: list[str]) -> str:
        known = len(self.names)
        text = "".join(self.statement(depth, jumps) for _ in range(self.rng.randint(1, 2)))
        del self.names[known:]
        return text

    def loop(self, depth: int, jumps: list[str], count: str) -> str:
        i = self.fresh("i")
        self.names.append(i)
        body = self.block(depth - 1, [*jumps, "break;", "continue;"])
        self.names.remove(i)
        tail = self.rng.choice(["", "", f"if ((x & 2u) == 0u) continue; x += {i};\n"])
        return self.rng.choice(
            [
                f"for (uint {i} = 0u; {i} < {count} % 3u + 1u; {i}++) {{\n{body}{tail}}}\n",
                f"uint {i} = 0u; do {{\n{body}{tail}}} while (++{i} < {count} % 3u);\n",
                f"uint {i} = {count} % 4u; while (true) {{ if ({i} == 0u) break; {i} >>= 1;\n{body}{tail}}}\n",
            ]
        )

    def statement(self, depth: int, jumps: list[str]) -> str:
        rng = self.rng
        kinds = ["exchange", "exchange", "divergent"] + ["call"] * bool(self.functions)
        kind = rng.choice(kinds + ["if", "else", "loop", "loop", "switch", "jump", "name"] * (depth > 0))
        if kind in ("exchange", "divergent"):
            return self.exchange() if kind == "exchange" else self.divergent()
        before, value = self.uniform()
        test = rng.choice([f"{value} % 2u == 0u", f"{value} % 4u != 1u"])
        if kind == "call":
            return f"{before}x += f{rng.randrange(len(self.functions))}({value});\n"
        if kind == "name":
            self.names.append(self.fresh("n"))
            return f"{before}uint {self.names[-1]} = {test} ? 3u : {value} / 2u;\n{self.exchange()}"
        if kind == "jump":
            return f"{before}if ({value} % 4u == 1u) {rng.choice(jumps)}\n{self.exchange()}"
        if kind == "loop":
            return before + self.loop(depth, jumps, value)
        first, second = self.block(depth - 1, jumps), self.block(depth - 1, jumps)
        if kind == "switch":
            end = rng.choice(["", "break;"])
            return f"{before}switch ({value} % 3u) {{\ncase 0u: {{\n{first}}} {end}\ncase 1u: {{\n{second}}}\n}}\n"
        return f"{before}if ({test}) {{\n{first}}}" + (f" else {{\n{second}}}\n" if kind == "else" else "\n")

    def shader(self) -> Shader:
        rng = self.rng
        for i in range(rng.randrange(3)):
            self.names = ["n"]
            body = self.block(1, ["return n + 1u;"]) + self.exchange()
            self.functions.append(f"uint f{i}(uint n) {{\n{body}return x;\n}}\n")
        self.names = []
        body = "".join(self.statement(2, ["{ groups[group].results[id] = x; return; }"]) for _ in range(3))
        width, height = rng.choice([(16, 1), (24, 1), (4, 5), (32, 1), (8, 8)])
        text = (
            f"#version 450\nlayout(local_size_x = {width}, local_size_y = {height}) in;\n"
            f"const uint N = {width * height}u;\n{sometimes_specialized(rng)}const uint ROUNDS = 2u;\n"
            "layout(push_constant) uniform Pushed { uint pushed; };\n"
            "layout(binding = 0) uniform Knobs { uvec4 knobs; };\n"
            "layout(binding = 1) readonly buffer In { uint data[64]; };\n"
            "struct Group { uint flag, count, untouched, cells[N], results[N]; };\n"
            "layout(binding = 2) coherent buffer Out { Group groups[6]; };\n"
            "layout(binding = 3, r32ui) coherent uniform uimage2D picture;\n"
            "struct Pair { uint a, b; };\nshared uint flag, counter, cells[N];\nshared uvec4 lanes[N / 4u];\n"
            "shared Pair pair;\nuint id, group, x;\n"
            "uint scramble(uint v) { if (v % 3u == 0u) return v + 11u; return v * 7u; }\n"
            f"{''.join(self.functions)}void main() {{\nid = gl_LocalInvocationIndex; group = {GROUP};\n"
            "x = data[id] + id * 977u;\nif (id == 0u) counter = 0u;\nbarrier();\n"
            f"{body}{self.exchange()}groups[group].results[id] = x;\n}}\n"
        )
        return Shader("comp", text)


def generate(rng: Random) -> Shader:
    return Kernel(rng).shader()
