"""Buffers with halves in each layout, and a kernel that moves their parts about or computes with them."""

from random import Random

from .datatypes import Numeric, Place, Type, Types, descend, parts, scalars
from .shader import GROUP, HALVES, SCALAR_LAYOUT, USE_HALVES, Shader

HALF = "float16_t"
PACKINGS = ("std140", "std430", "scalar")


class Kernel:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.only_moves = rng.random() < 0.6
        # A bitcast makes spvkit hold all halves as bits, and a kernel without halves runs without shader-f16.
        self.bitcasts = rng.random() < 0.5
        self.types = Types(rng, [HALF] * rng.choice([0, 3, 3, 3, 6, 6, 6, 6]) + ["float", "int", "uint"])
        self.pool = [self.types.any(3, 24) for _ in range(3)]
        self.readable: list[Place] = []
        self.writable: list[Place] = []
        self.functions: dict[Type, str] = {}

    def block(self, binding: int, kind: str) -> str:
        rng, name = self.rng, f"b{binding}"
        members = [*self.pool, self.types.numeric(), Numeric(rng.choice(self.types.scalar_names))]
        rng.shuffle(members)
        packing = rng.choice(PACKINGS)
        lines = []
        for i, t in enumerate(members):
            qualifiers = rng.choice([[], [], ["row_major"], ["column_major"]])
            qualifiers += [f"align = {rng.choice([4, 8, 16, 32])}"] * (rng.random() < 0.1)
            lines.append(f"  {f'layout({comma(qualifiers)}) ' if qualifiers else ''}{t} m{i};\n")
        places: list[Place] = [(f"{name}.m{i}", t) for i, t in enumerate(members)]
        if "buffer" in kind and rng.random() < 0.4:
            t = rng.choice([self.types.numeric(), self.types.any(2, 6)])
            lines.append(f"  {t} rest[];\n")
            places += [(f"{name}.rest[{index}]", t) for index in ("0", "k % 3u + 1u")]
        self.readable += places
        self.writable += places * (kind == "buffer")
        order = rng.choice(["", ", row_major"])
        return f"layout({packing}, binding = {binding}{order}) {kind} B{binding} {{\n{''.join(lines)}}} {name};\n"

    def push_constants(self) -> str:
        members = [self.types.any(1, 4) for _ in range(3)]
        self.readable += [(f"pushed.m{i}", t) for i, t in enumerate(members)]
        fields = " ".join(f"{t} m{i};" for i, t in enumerate(members))
        return f"layout(push_constant, {self.rng.choice(PACKINGS)}) uniform Pushed {{ {fields} }} pushed;\n"

    def source(self, t: Type) -> str:
        """A place of that type, with an index that is not constant if a few tries find one."""
        for _ in range(20):
            name, found = descend(self.rng, self.rng.choice(self.readable), "k", 0.3)
            if found == t:
                return name
        return self.rng.choice([name for place in self.readable for name, found in parts(place) if found == t])

    def moved(self, t: Type) -> str:
        rng, source = self.rng, self.source(t)
        ways = [source, source, f"({rng.choice(['k > 1u', 'k % 2u == 0u'])} ? {source} : {self.source(t)})"]
        if isinstance(t, Numeric) and t.columns == 1 and t.rows > 1:
            ways.append(f"{source}.{''.join(rng.choices('xyzw'[: t.rows], k=t.rows))}")
            ways.append(f"{t}({comma([self.source(Numeric(t.scalar)) for _ in range(t.rows)])})")
        if isinstance(t, Numeric) and t.rows == t.columns > 1:
            ways.append(f"transpose({source})")
        if self.bitcasts and self.only_moves and t == Numeric(HALF):
            ways.append(f"unpackFloat2x16(k * 0x7c01fd55u).{rng.choice('xy')}")
        if self.bitcasts and t == Numeric("uint") and HALF in self.types.scalar_names and self.only_moves:
            ways.append(f"packFloat2x16(f16vec2({self.any_of(HALF, '1.5')}, {self.any_of(HALF, '2')}))")
        if rng.random() < 0.15:
            return f"{self.functions.setdefault(t, f'pass{len(self.functions)}')}({source})"
        return rng.choice(ways)

    def any_of(self, scalar: str, otherwise: str) -> str:
        found = [name for place in self.readable for name, t in scalars(place) if t == Numeric(scalar)]
        return self.rng.choice(found or [otherwise])

    def computed(self, t: Type) -> str:
        """One operation, so that fusing two cannot matter. Its result is bounded, so that none is infinite."""
        if not isinstance(t, Numeric):
            return self.moved(t)
        a, b, rng = self.source(t), self.source(t), self.rng
        if not t.scalar.startswith("float"):
            return f"{a} {rng.choice('+-*^')} {b}"
        if t.columns > 1:
            return rng.choice([f"{a} + {b}", f"{a} - {b}", f"-{a}", f"{a} * {t.scalar}(0.5)"])
        ways = [f"{a} + {b}", f"{a} - {b}", f"{a} * {b}", f"min({a}, {b})", f"{a} / max(abs({b}), {t}(1))"]
        # Only one way: a driver may skip the rounding of a float that becomes a half and a float again.
        if t.scalar == HALF:
            ways.append(f"{t}({self.any_of('float', '1.1')})")
        return f"clamp({rng.choice(ways)}, {t}(-8), {t}(8))"

    def statement(self) -> str:
        target, t = descend(self.rng, self.rng.choice(self.writable), "k", self.rng.choice([0.15, 0.5]))
        return f"  {target} = {self.moved(t) if self.only_moves or self.rng.random() < 0.3 else self.computed(t)};\n"

    def shader(self) -> Shader:
        rng = self.rng
        kinds = ["uniform", "readonly buffer", "buffer", "buffer"]
        blocks = [self.block(i, kind) for i, kind in enumerate(kinds)]
        blocks += [self.push_constants() for _ in range(rng.random() < 0.4)]
        starts = USE_HALVES * (HALF in self.types.scalar_names)
        for name, storage in (("local", None), ("global", ""), ("common_", "shared ")):
            t = rng.choice(self.pool)
            if storage is not None:
                blocks.append(f"{storage}{t} {name};\n")
            starts += f"  {f'{t} ' * (storage is None)}{name} = {self.source(t)};\n"
            self.readable.append((name, t))
            self.writable.append((name, t))
        body = "".join(self.statement() for _ in range(rng.randint(6, 14)))
        if self.bitcasts and not self.only_moves and HALF in self.types.scalar_names:
            body += "  word = packFloat2x16(unpackFloat2x16(word).yx);\n"
        for name, t in self.writable[-3:]:
            body += f"  {rng.choice([place for place, found in self.writable[:-3] if found == t])} = {name};\n"
        functions = "".join(f"{t} {name}({t} x) {{ {t} y = x; return y; }}\n" for t, name in self.functions.items())
        text = (
            f"#version 450\n{HALVES}{SCALAR_LAYOUT}layout(local_size_x = 1) in;\n{self.types.declarations()}"
            f"{''.join(blocks)}layout(binding = 4) buffer Seed {{ uint seed, word; }};\n{functions}"
            f"void main() {{\n  if ({GROUP} != 0u) return;\n  uint k = seed % 5u;\n{starts}{body}}}\n"
        )
        return Shader("comp", text, ("--bits",) * self.only_moves)


def comma(items: list[str]) -> str:
    return ", ".join(items)


def generate(rng: Random) -> Shader:
    return Kernel(rng).shader()
