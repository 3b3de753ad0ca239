"""Resources that two stages share, and declare or use in different ways."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

# Some are where an added binding would go, and some too high for the elements of an array to have fixed places.
BINDINGS = (0, 1, 2, 3, 12, 13, 150, 151, 300, 301)
# The types of a block's members, each with a swizzle that gives four components.
MEMBERS = {"float": "xxxx", "vec2": "xyxy", "vec3": "xyzx", "vec4": "xyzw", "int": "xxxx", "uvec2": "xyyx"}
# Ways to read a sampler2D, and a sampler2DShadow.
READS = (
    "textureLod({}, uv, 0)",
    "textureGather({}, uv)",
    "texelFetch({}, ivec2(abs(uv) * 7), 0)",
    "vec2(textureSize({}, 0)).xyxy / 64",
)
COMPARISONS = ("vec4(textureLod({}, vec3(uv, 0.5), 0))", "textureGather({}, uv, 0.5)")


class Use(NamedTuple):
    """What one stage does with a resource."""

    declarations: str
    value: str  # a vec4, which may depend on the vec2 `uv`


class Sharing:
    """Each kind of sharing is a method that returns the uses of two stages, in either order."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.free = [(group, binding) for group in (0, rng.randint(1, 3)) for binding in BINDINGS]
        rng.shuffle(self.free)
        self.flags: tuple[str, ...] = ()  # for spvkit and gpu-compare alike

    def place(self) -> str:
        return "set = {}, binding = {}".format(*self.free.pop())

    def read(self, sampler: str) -> str:
        return self.rng.choice(READS).format(sampler)

    def compared(self, sampler: str) -> str:
        return self.rng.choice(COMPARISONS).format(sampler)

    def combined_depth(self) -> list[Use]:
        at = self.place()
        return [
            Use(f"layout({at}) uniform sampler2DShadow shade;\n", self.compared("shade")),
            Use(f"layout({at}) uniform sampler2D shade;\n", self.read("shade")),
        ]

    def separate_depth(self) -> list[Use]:
        texture = f"layout({self.place()}) uniform texture2D depth;\n"
        comparing = f"layout({self.place()}) uniform samplerShadow comparing;\n"
        plain = f"layout({self.place()}) uniform sampler plain;\n"
        return [
            Use(texture + comparing, self.compared("sampler2DShadow(depth, comparing)")),
            Use(texture + plain, self.read("sampler2D(depth, plain)")),
        ]

    def sampler(self) -> list[Use]:
        """One sampler for two of these: colours, integers and comparisons."""
        source, at = "{}.{}".format(*self.free[-1]), self.place()
        ways = [
            ("texture2D colours", "sampler", "textureLod(sampler2D(colours, both), uv, 0.5)"),
            ("utexture2D integers", "sampler", "vec4(textureLod(usampler2D(integers, both), uv, 0))"),
            ("texture2D depths", "samplerShadow", self.compared("sampler2DShadow(depths, both)")),
        ]
        ways = self.rng.sample(ways, 2)
        if any("integers" in texture for texture, _, _ in ways):  # which are sampled in the shader
            self.flags = ("--sampler", f"{source}=address:{self.rng.choice(['repeat', 'mirror', 'edge'])}")
        return [
            Use(f"layout({self.place()}) uniform {texture};\nlayout({at}) uniform {sampler} both;\n", value)
            for texture, sampler, value in ways
        ]

    def half_of_combined(self) -> list[Use]:
        at = self.place()
        return [
            Use(f"layout({at}) uniform sampler2D whole;\n", self.read("whole")),
            Use(f"layout({at}) uniform texture2D part;\n", READS[2].format("part")),
        ]

    def arrays(self) -> list[Use]:
        """Elements of one array, or of one for each stage."""
        places = [self.place()] * 2 if self.rng.random() < 0.5 else [self.place(), self.place()]
        return [
            Use(f"layout({at}) uniform sampler2D layers[3];\n", self.read(f"layers[{self.rng.randrange(3)}]"))
            for at in places
        ]

    def views(self, heads: list[str], first: int, slots: int) -> list[Use]:
        """Two views of one block, each with some of its members. Each member has 16 bytes, from `first` on."""
        types, uses = [self.rng.choice([*MEMBERS]) for _ in range(slots)], []
        for head in heads:
            kept, name = sorted(self.rng.sample(range(slots), self.rng.randint(1, 3))), head.split()[-1].lower()
            members = " ".join(f"layout(offset = {first + 16 * i}) {types[i]} m{i};" for i in kept)
            value = " + ".join(f"vec4({name}.m{i}.{MEMBERS[types[i]]})" for i in kept)
            uses.append(Use(f"{head} {{ {members} }} {name};\n", value))
        return uses

    def uniform_block(self) -> list[Use]:
        return self.views([f"layout({self.place()}) uniform Scene"] * 2, self.rng.choice([0, 32]), 6)

    def storage_block(self) -> list[Use]:
        at = self.place()
        return self.views([f"layout({at}) readonly buffer Table", f"layout({at}) buffer Table"], 0, 6)

    def push_constants(self) -> list[Use]:
        """They fit the 64 bytes of immediate data."""
        return self.views(["layout(push_constant) uniform Push"] * 2, 0, 4)

    def constant(self) -> list[Use]:
        return [Use(f"layout(constant_id = 3) const float gain = {value};\n", "vec4(gain)") for value in (0.5, 0.75)]

    def some(self) -> list[list[Use]]:
        kinds: list[Callable[[], list[Use]]] = [
            self.combined_depth,
            self.separate_depth,
            self.sampler,
            self.half_of_combined,
            self.arrays,
            self.uniform_block,
            self.storage_block,
            self.push_constants,
            self.constant,
        ]
        return [self.rng.sample(kind(), 2) for kind in self.rng.sample(kinds, self.rng.randint(1, 4))]
