"""One texture under a random sampler, read by instructions of every kind.

Vulkan lets a device be coarse about levels and weights. So coordinates lie at odd eighths of a texel, gradients
are powers of two, and no level of detail is near a point where another level is taken.
"""

from random import Random

from .probes import in_fragments, in_workgroups
from .shader import Shader

SIZES = {"1D": [64], "2D": [48, 32], "3D": [16, 12, 8], "Cube": [16, 16, 16]}  # as gpu-compare makes them
EXTENSIONS = "".join(
    f"#extension GL_{name} : require\n" for name in ("EXT_texture_shadow_lod", "ARB_sparse_texture_clamp")
)
COMPARISONS = ["less", "less-equal", "greater", "greater-equal", "not-equal"]


def vector(prefix: str, parts: list[str]) -> str:
    return f"{prefix}vec{len(parts)}({', '.join(parts)})" if len(parts) > 1 else parts[0]


class Texture:
    def __init__(self, rng: Random) -> None:
        self.rng, self.salt = rng, 0
        self.content = rng.choice(["color"] * 4 + ["compared"] * 3 + ["depth", "depth", "i", "u"])
        holds_depth, self.is_integer = self.content in ("compared", "depth"), self.content in ("i", "u")
        self.dim = rng.choice(["1D", "2D", "2D", "2D", "Cube"] + ["3D"] * (not holds_depth))
        self.arrayed = self.dim != "3D" and rng.random() < 0.3
        self.is_cube, self.compares = self.dim == "Cube", self.content == "compared"
        self.stage = rng.choice(["frag", "frag", "comp", "quads", "linear"])
        plain = self.dim in ("1D", "2D") and not self.arrayed and not self.compares
        self.unnormalized = plain and rng.random() < 0.15
        self.state = self.random_state()
        if holds_depth:
            self.state["format"] = "depth-unorm"

    def random_state(self) -> dict[str, str]:
        rng = self.rng
        filters = ["nearest"] + ["linear"] * 2 * (not self.is_integer)
        addresses = ["edge", "border", "border"] + ["repeat", "mirror", "mirror-edge"] * (not self.unnormalized)
        state = {"filter": rng.choice(filters), "border": rng.choice(["transparent", "black", "white"])}
        state |= {f"address-{axis}": rng.choice(addresses) for axis in "uvw"}
        state["format"] = rng.choice(["rgba", "rgba", "rg", "r"])
        if not self.is_integer and not self.compares and rng.random() < 0.3:
            state["reduction"] = rng.choice(["min", "max"])
        if self.unnormalized:
            return state | {"unnormalized": "true"}
        # Between levels lavapipe takes the average, whatever the reduction is.
        state["mipmap"] = "nearest" if "reduction" in state else rng.choice(filters)
        if rng.random() < 0.3:
            state["lod-bias"] = rng.choice(["0.25", "-0.75", "1.25"])
        if rng.random() < 0.25:
            state["min-lod"] = rng.choice(["0.25", "1", "1.75"])
        if self.is_cube or rng.random() < 0.3:  # on a smaller face every filter touches a corner
            state["max-lod"] = rng.choice(["2", "1.75"] + ["0"] * ("min-lod" not in state))
        if self.is_cube and self.is_integer:
            state |= {"min-lod": "0", "max-lod": "0"}
        return state

    def pick(self, count: int) -> str:
        self.salt += 1
        return f"pick({self.salt}u, {count})"

    def place(self, step: float, to_edge: bool) -> list[str]:
        """From one pixel to the next it moves by `step` texels."""
        if self.is_cube:
            reach = 64 if to_edge else 32
            near, far = f"({self.pick(32)} * 2 - 31) / 64.0", f"({self.pick(reach)} * 2 - {reach - 1}) / 64.0"
            direction = [self.rng.choice(["1.0", "-1.0"]), near, far]
            self.rng.shuffle(direction)
            return [f"{part} * 2.0" for part in direction]
        moves = [f" + float(pixel.{axis} & 1u) * {step}" for axis in "xy"] + [""]
        return [
            f"(({self.pick(14 * size)} * 2 - {10 * size - 1}) / 8.0{move}) / {1 if self.unnormalized else size}.0"
            for size, move in zip(SIZES[self.dim], moves, strict=False)
        ]

    def offset(self) -> str:
        """A 7 becomes a 13 in the assembly."""
        return vector("i", [str(self.rng.choice([-8, -3, -1, 0, 1, 2, 7, 7])) for _ in SIZES[self.dim]])

    def gather(self, coordinate: list[str], reference: str) -> str:
        rng = self.rng
        form = "" if self.is_cube else rng.choice(["", "Offset", "Offset", "Offsets"])
        varying = f"ivec2({self.pick(21)} - 10, {self.pick(21)} - 10)"
        offsets = f"ivec2[4]({', '.join(self.offset() for _ in range(4))})"
        offset = {"": [], "Offset": [rng.choice([self.offset(), varying])], "Offsets": [offsets]}[form]
        component = str(rng.randrange(4) * (self.content != "depth" or rng.random() < 0.3))
        rest = [reference, *offset] if self.compares else [*offset, component]
        return f"textureGather{form}({', '.join(['t', vector('', coordinate), *rest])})"

    def level(self, kind: str, step: float) -> list[str]:
        if kind == "Lod":
            return ["0.0" if self.unnormalized else self.rng.choice(["0.0", f"{self.pick(7)} - 0.875"])]
        sizes = SIZES[self.dim]
        along = [[f"{step / size * (i == axis)}" for i, size in enumerate(sizes)] for axis in range(2)]
        return [vector("", parts) for parts in along] * (kind == "Grad")

    def read(self) -> str:
        rng, step = self.rng, self.rng.choice([0.5, 1.0, 2.0, 4.0, 8.0])
        reference = f"({self.pick(141)} - 20) / 100.0"
        layer = [f"{self.pick(28)} / 4.0 - 0.875"] * self.arrayed
        kinds = ["Lod"]
        if not self.unnormalized:
            kinds += ["Gather"] * (self.dim in ("2D", "Cube")) + ["Grad"] * (not self.is_cube)
            kinds += ["", "", "Bias", "QueryLod"] * (self.stage != "comp" and not self.is_cube)
        kind = rng.choice(kinds)
        # SwiftShader's own filter finds zeros beyond the edge of a cube's face.
        place = self.place(step, kind != "Gather" and ("reduction" in self.state or self.content == "depth"))
        if kind == "Gather":
            return self.gather(place + layer, reference)
        if kind == "QueryLod":
            return f"textureQueryLod(t, {vector('', place)}).xyxy"
        coordinate = place + layer
        if self.compares:
            coordinate += ["0.0"] * (len(coordinate) == 1) + [reference]
        rest = self.level(kind, step)
        if len(coordinate) > 4:
            rest.insert(0, coordinate.pop())
        plain = not (self.is_cube or self.unnormalized)
        projects = plain and not self.arrayed and rng.random() < 0.2
        if projects:
            coordinate = [f"({part}) * 4.0" for part in coordinate] + ["4.0"]
        moves = plain and rng.random() < 0.4
        clamps = plain and not projects and kind != "Lod" and rng.random() < 0.2
        rest += [self.offset()] * moves + ["1.25"] * clamps + [rng.choice(["0.125", "-0.875"])] * (kind == "Bias")
        name = f"{'Proj' * projects}{kind.replace('Bias', '')}{'Offset' * moves}{'ClampARB' * clamps}"
        return f"texture{name}({', '.join(['t', vector('', coordinate), *rest])})"

    def shader(self) -> Shader:
        rng = self.rng
        kind = f"{self.content * self.is_integer}sampler{self.dim}{'Array' * self.arrayed}{'Shadow' * self.compares}"
        declaration, values = f"layout(binding = 0) uniform {kind} t;\n", [self.read() for _ in range(3)]
        flags = ["--sampler", "0.0=" + ",".join(f"{key}:{value}" for key, value in self.state.items())]
        says_depth = self.content == "depth" and rng.random() < 0.5
        flags += ["--depth-texture", "declared" if says_depth else "0.0"] * (self.content == "depth")

        def edit(assembly: str) -> str:
            """GLSL has no offset above 7, and no depth image without comparison."""
            assembly = assembly.replace("OpConstant %int 7\n", "OpConstant %int 13\n")
            return assembly.replace(f"%float {self.dim} 0 ", f"%float {self.dim} {int(says_depth)} ")

        if self.stage == "frag":
            text = in_fragments(EXTENSIONS, declaration, values)
        else:
            text = in_workgroups(EXTENSIONS, declaration, values, self.stage.replace("comp", ""))
        # SwiftShader filters with few bits, and has no derivatives in compute shaders.
        compare_flags = (*flags, "--compare", rng.choice(COMPARISONS), "--original", "lavapipe")
        return Shader("frag" if self.stage == "frag" else "comp", text, compare_flags, edit, tuple(flags))


def generate(rng: Random) -> Shader:
    return Texture(rng).shader()
