"""Random compute shaders in GLSL. Each has defined behaviour, ends, and folds every step into what it writes."""
import random

HEADER = """#version 450
layout(local_size_x = 4) in;
struct Pair { int a; ivec3 v; int list[3]; };
layout(binding = 0, std430) readonly buffer In { int data[32]; Pair pairs[4]; };
layout(binding = 1, std140) uniform Settings { int knobs[4]; Pair base; };
struct Result { uint trace; int cells[4]; Pair pair; };
layout(binding = 2, std430) buffer Out { Result results[]; };
layout(constant_id = 0) const int BIAS = 3;
const int TWICE = BIAS * 2 + 1;
const int TABLE[4] = int[](7, -2, 0, 2147483647);
uint id, trace = 1u;
int total = 0;
Pair held;
void note(int x) { trace = trace * 31u + uint(x); }
"""


class Program:
    def __init__(self, seed: int):
        self.rng, self.serial, self.functions = random.Random(seed), 0, []

    def fresh(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def one_of(self, *makers):
        return self.rng.choice(makers)()

    def index(self, depth: int, size: int) -> str:
        return str(self.rng.randrange(size)) if depth <= 0 or self.rng.random() < 0.4 else f"uint({self.number(depth - 1)}) % {size}u"

    def pair(self, depth: int, writable: bool = False) -> str:
        return self.rng.choice(["p", "q", "held", "results[id].pair"] + ["base", f"pairs[{self.index(depth, 4)}]"] * (not writable))

    def place(self, depth: int) -> str:
        name = lambda: self.rng.choice(["x", "y", "z", "total"])
        return self.one_of(name, name, name, lambda: f"v[{self.index(depth, 3)}]", lambda: f"results[id].cells[{self.index(depth, 4)}]",
                           lambda: self.pair(0, True) + self.rng.choice([".a", ".v.y", f".list[{self.index(depth, 3)}]"]))

    def number(self, depth: int) -> str:
        choice, inner = self.rng.choice, lambda: self.number(depth - 1)
        if depth <= 0:
            return self.one_of(lambda: self.place(0), lambda: self.place(0), lambda: choice(self.counters or ["int(id)"]),
                               lambda: choice(["0", "1", "(-1)", "5", "2147483647", "BIAS", "TWICE"]),
                               lambda: f"data[(id + {self.rng.randrange(32)}u) % 32u]")
        return self.one_of(
            inner, lambda: f"({inner()} {choice('+-*&|^')} {inner()})", lambda: f"({inner()} {choice('+-*&|^')} {inner()})",
            lambda: f"({inner()} {choice(['<<', '>>'])} ({inner()} & 7))",
            lambda: f"int(uint({inner()}) {choice('/%')} (uint({inner()}) | 1u))",
            lambda: f"({self.test(depth - 1)} ? {inner()} : {inner()})", lambda: f"{choice(['min', 'max'])}({inner()}, {inner()})",
            lambda: f"({choice('-~')}{inner()})", lambda: f"{choice(['knobs', 'TABLE'])}[{self.index(depth, 4)}]",
            lambda: f"{self.vector(depth - 1)}[{self.index(depth, 3)}]", lambda: f"{self.pair(depth)}.a",
            lambda: f"({self.place(depth - 1)}{choice(['++', '--'])})", lambda: f"({self.place(0)} = {inner()})", lambda: self.call(depth))

    def vector(self, depth: int) -> str:
        if depth <= 0:
            return self.rng.choice(["v", "v.zxy", f"{self.pair(0)}.v", "ivec3(1, -2, 3)"])
        return self.one_of(lambda: f"({self.vector(depth - 1)} {self.rng.choice('+*^')} {self.vector(depth - 1)})",
                           lambda: f"ivec3({self.number(depth - 1)}, {self.vector(depth - 1)}.zx)",
                           lambda: f"mix({self.vector(0)}, {self.vector(0)}, lessThan({self.vector(0)}, {self.vector(depth - 1)}))")

    def test(self, depth: int) -> str:
        if depth > 0 and self.rng.random() < 0.4:
            return f"({self.rng.choice(['', '!'])}{self.test(depth - 1)} {self.rng.choice(['&&', '||'])} {self.test(depth - 1)})"
        return self.one_of(lambda: f"({self.number(depth)} {self.rng.choice(['<', '>=', '!='])} {self.number(0)})",
                           lambda: f"(({self.number(depth)} & 1) == 0)")

    def call(self, depth: int) -> str:
        if not self.functions:
            return self.number(0)
        return f"{self.rng.choice(self.functions)}({self.number(depth - 1)}, {self.place(0)}, {self.pair(0)})"

    def block(self, depth: int, jumps: list[str]) -> str:
        last = self.rng.choice(jumps) if depth < 3 and self.rng.random() < 0.25 else ""
        return "{\n" + "".join(self.statement(depth, jumps) + "\n" for _ in range(self.rng.randint(1, 3))) + last + "}"

    def statement(self, depth: int, jumps: list[str]) -> str:
        simple = [
            lambda: f"{self.place(1)} {self.rng.choice(['=', '+=', '^='])} {self.number(2)};", lambda: f"note({self.number(2)});",
            lambda: f"note({self.call(1)});", lambda: f"v = {self.vector(2)};", lambda: f"v.zx = {self.vector(1)}.xy;",
            lambda: f"{self.pair(0, True)} = {self.pair(1)};", lambda: "{ int t = x; x = y; y = z; z = t; }",
            lambda: f"if {self.test(0)} {self.rng.choice(jumps)}"]
        nested = [lambda: f"if {self.test(1)} {self.block(depth - 1, jumps)}", lambda: self.loop(depth, jumps), lambda: self.switch(depth, jumps),
                  lambda: f"if {self.test(1)} {self.block(depth - 1, jumps)} else {self.statement(depth - 1, jumps)}"]
        return self.one_of(*simple, *nested * 2 * (depth > 0))

    def loop(self, depth: int, jumps: list[str]) -> str:
        i, count = self.fresh("i"), self.rng.randint(1, 3)
        self.counters.append(i)
        body = self.block(depth - 1, [*jumps, "break;", "continue;"])
        text = self.one_of(lambda: f"for (; {i} < {count}; {i}++, x += {self.number(1)}) {body}",
                           lambda: f"while ({i}++ < {count} && {self.test(0)}) {body}",
                           lambda: f"do {body} while (++{i} < {count} && {self.test(1)});", lambda: f"do {body} while (false);",
                           lambda: f"while (true) {{ if (++{i} > {count}) {{ y += {i}; break; }} {body} }}")
        self.counters.pop()
        return f"{{ int {i} = 0; {text} note({i}); }}"

    def switch(self, depth: int, jumps: list[str]) -> str:
        labels = self.rng.sample(["case 0", "case 1", "case 2", "case 3", "default"], self.rng.randint(1, 5))
        arm = lambda: self.block(depth - 1, [*jumps, "break;"]) + self.rng.choice(["", " break;"])
        cases = "".join(f"{label}: {arm() if label == labels[-1] or self.rng.random() < 0.8 else ''}\n" for label in labels)
        return f"switch ({self.number(1)} & 3) {{\n{cases}}}"

    def function(self, depth: int) -> str:
        self.counters, name = [], self.fresh("f")
        jumps = ["return x + y;", "return z - p.a;"]
        body = "\n".join(self.statement(depth, jumps) for _ in range(3))
        self.functions.append(name)
        return (f"int {name}(int x, inout int y, Pair p) {{\nint z = x ^ 5; ivec3 v = p.v; Pair q = base;\n{body}\n"
                "note(x); note(z); note(v.x + 3 * v.y + 5 * v.z); note(q.a + q.v.y + q.list[1]); return p.list[2] + p.a;\n}\n")

    def text(self) -> str:
        functions = "".join(self.function(depth) for depth in (1, 2, 3))
        return (f"{HEADER}{functions}void main() {{\nid = gl_LocalInvocationIndex + 4u * (gl_WorkGroupID.x + gl_NumWorkGroups.x * "
                "(gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z));\nheld = pairs[id % 4u]; int y = data[id % 32u];\n"
                f"note({self.functions[-1]}(int(id), y, held)); note(y); note(total); note(held.a + held.v.y + held.list[0]);\n"
                "results[id].trace = trace;\n}\n")
