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


@dataclass(frozen=True)
class Variable:
    """A variable, or a member of a block."""

    layout: str  # what its layout qualifier says, if it has one
    location: int
    interpolation: str
    type: Type
    name: str

    def declaration(self, direction: str = "") -> str:
        layout = f"layout({self.layout}) " * bool(self.layout)
        if direction:
            return f"{layout}{self.interpolation}{direction} {self.type} {self.name};\n"
        return f"{layout}{self.interpolation}{self.type} {self.name};"

    def places(self) -> list[tuple[Place, str]]:
        """What a shader can name, with its interpolation."""
        return [((self.name, self.type), self.interpolation)]


@dataclass(frozen=True)
class Block:
    layout: str
    members: tuple[Variable, ...]
    name: str

    def declaration(self, direction: str) -> str:
        layout = f"layout({self.layout}) " * bool(self.layout)
        members = " ".join(member.declaration() for member in self.members)
        return f"{layout}{direction} Block_{self.name} {{ {members} }} {self.name};\n"

    def places(self) -> list[tuple[Place, str]]:
        return [((f"{self.name}.{member.name}", member.type), member.interpolation) for member in self.members]


@dataclass
class Interface:
    """Declares variables at the locations from `start` up to `end`, with a gap after a share `gaps` of them."""

    rng: Random
    types: Types
    sort: str
    direction: str  # "in" or "out"
    end: int
    start: int = 0
    gaps: float = 0.15
    arrays: float = 0.7  # of the variables that share two locations, the share that have both
    variables: list[Variable | Block] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    per_sample: list[Place] = field(default_factory=list)

    def __post_init__(self) -> None:
        at = self.start + self.rng.choice([0, 0, 1]) * (self.gaps > 0)
        while at < self.end:
            makers = [self.variable, self.variable, self.components] + [self.block] * (self.sort == VARYINGS)
            at += self.rng.choice(makers)(at) + (self.rng.random() < self.gaps)
        self.rng.shuffle(self.variables)

    def declarations(self) -> str:
        return "".join(variable.declaration(self.direction) for variable in self.variables)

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

    def declare(self, layout: str, at: int, interpolation: str, t: Type) -> None:
        name = f"{self.direction}{len(self.places)}"
        self.variables.append(Variable(layout, at, interpolation, t, name))
        self.add((name, t), interpolation)

    def variable(self, at: int) -> int:
        t = self.type_within(self.end - at)
        self.declare(f"location = {at}", at, self.interpolation(t), t)
        return locations(t)

    def components(self, at: int) -> int:
        """Variables that share locations, and so their scalar type and interpolation."""
        rng, scalar = self.rng, self.rng.choice(SCALARS)
        interpolation, length = self.interpolation(Numeric(scalar)), min(rng.choice([1, 1, 2]), self.end - at)
        component = rng.choice([0, 0, 0, 1, 2])
        while component < 4:
            t = Numeric(scalar, rng.randint(1, min(3, 4 - component)))
            is_array = length > 1 and rng.random() < self.arrays
            self.declare(f"location = {at}, component = {component}", at, interpolation, Array(t, 2) if is_array else t)
            component += t.rows + (rng.random() < 0.25)
        return length

    def block(self, at: int) -> int:
        name, used = f"{self.direction}{len(self.places)}", 0
        own_locations, members = self.rng.random() < 0.5, []
        for i in range(self.rng.randint(1, 3)):
            if at + used < self.end:
                t = self.type_within(self.end - at - used)
                interpolation = self.interpolation(t)
                layout = f"location = {at + used}" * own_locations
                members.append(Variable(layout, at + used, interpolation, t, f"m{i}"))
                self.add((f"{name}.m{i}", t), interpolation)
                used += locations(t)
        if own_locations:
            self.rng.shuffle(members)
        self.variables.append(Block(f"location = {at}" * (not own_locations), tuple(members), name))
        return used
