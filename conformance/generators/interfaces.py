"""The inputs and outputs of a stage: components, matrices, arrays, structs, blocks and interpolation."""

from dataclasses import dataclass, field
from random import Random

from .datatypes import Array, Numeric, Place, Struct, Type, Types, scalars

SCALARS = ("float", "float", "float", "int", "uint")
# The sorts of interface. Only varyings may have structs and blocks, and targets may have no matrices.
ATTRIBUTES, VARYINGS, TARGETS = "attributes", "varyings", "targets"


def locations(t: Type) -> int:
    if isinstance(t, Struct):
        return sum(map(locations, t.members))
    return t.length * locations(t.element) if isinstance(t, Array) else t.columns


@dataclass
class Interface:
    """Declares variables at the locations below `end`, and leaves gaps."""

    rng: Random
    types: Types
    sort: str
    direction: str  # "in" or "out"
    end: int
    declarations: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    per_sample: list[Place] = field(default_factory=list)

    def __post_init__(self) -> None:
        at = self.rng.choice([0, 0, 1])
        while at < self.end:
            makers = [self.variable, self.variable, self.components] + [self.block] * (self.sort == VARYINGS)
            at += self.rng.choice(makers)(at) + (self.rng.random() < 0.15)
        self.rng.shuffle(self.declarations)

    def interpolation(self, t: Type) -> str:
        if self.sort != VARYINGS:
            return ""
        if any(str(scalar) != "float" for _, scalar in scalars(("", t))):
            return "flat "
        return self.rng.choice(["", "", "flat ", "noperspective "]) + self.rng.choice(
            [""] * 5 + ["centroid ", "sample "]
        )

    def type_within(self, room: int) -> Type:
        while True:
            t = self.types.any(2 if self.sort == VARYINGS else 0, 16)
            if self.sort != VARYINGS and self.rng.random() < 0.3:
                t = Array(t, self.rng.randint(1, 3))
            numeric = t.element if isinstance(t, Array) else t
            is_matrix = isinstance(numeric, Numeric) and numeric.columns > 1
            if locations(t) <= room and not (is_matrix and self.sort == TARGETS):
                return t

    def add(self, place: Place, interpolation: str) -> None:
        self.places.append(place)
        self.per_sample += [place] * ("sample" in interpolation)

    def declare(self, layout: str, interpolation: str, t: Type) -> None:
        name = f"{self.direction}{len(self.places)}"
        self.declarations.append(f"layout({layout}) {interpolation}{self.direction} {t} {name};\n")
        self.add((name, t), interpolation)

    def variable(self, at: int) -> int:
        t = self.type_within(self.end - at)
        self.declare(f"location = {at}", self.interpolation(t), t)
        return locations(t)

    def components(self, at: int) -> int:
        """Variables that share locations, and so their scalar type and interpolation."""
        rng, scalar = self.rng, self.rng.choice(SCALARS)
        interpolation, length = self.interpolation(Numeric(scalar)), min(rng.choice([1, 1, 2]), self.end - at)
        component = rng.choice([0, 0, 0, 1, 2])
        while component < 4:
            t = Numeric(scalar, rng.randint(1, min(3, 4 - component)))
            is_array = length > 1 and rng.random() < 0.7
            self.declare(f"location = {at}, component = {component}", interpolation, Array(t, 2) if is_array else t)
            component += t.rows + (rng.random() < 0.25)
        return length

    def block(self, at: int) -> int:
        name, used = f"{self.direction}{len(self.places)}", 0
        own_locations, members = self.rng.random() < 0.5, []
        for i in range(self.rng.randint(1, 3)):
            if at + used < self.end:
                t = self.type_within(self.end - at - used)
                interpolation = self.interpolation(t)
                members.append(f"{f'layout(location = {at + used}) ' * own_locations}{interpolation}{t} m{i};")
                self.add((f"{name}.m{i}", t), interpolation)
                used += locations(t)
        if own_locations:
            self.rng.shuffle(members)
        layout = f"layout(location = {at}) " * (not own_locations)
        self.declarations.append(f"{layout}{self.direction} Block_{name} {{ {' '.join(members)} }} {name};\n")
        return used
