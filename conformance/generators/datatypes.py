"""Random GLSL types, and the ways to name their parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

PREFIXES = {"float": "", "float16_t": "f16", "int": "i", "uint": "u", "bool": "b"}


@dataclass(frozen=True)
class Numeric:
    """A scalar, a vector or a matrix."""

    scalar: str
    rows: int = 1
    columns: int = 1

    def __str__(self) -> str:
        if self.columns > 1:
            return f"{PREFIXES[self.scalar]}mat{self.columns}x{self.rows}"
        return f"{PREFIXES[self.scalar]}vec{self.rows}" if self.rows > 1 else self.scalar


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    def __str__(self) -> str:
        name, bracket, rest = str(self.element).partition("[")
        return f"{name}[{self.length}]{bracket}{rest}"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple["Type", ...]

    def __str__(self) -> str:
        return self.name

    def declaration(self) -> str:
        return f"struct {self.name} {{ {' '.join(f'{t} m{i};' for i, t in enumerate(self.members))} }};\n"


Type = Numeric | Array | Struct
Place = tuple[str, Type]  # an expression that can be assigned to, and its type


def children(place: Place) -> list[Place]:
    name, t = place
    if isinstance(t, Struct):
        return [(f"{name}.m{i}", member) for i, member in enumerate(t.members)]
    if isinstance(t, Array):
        return [(f"{name}[{i}]", t.element) for i in range(t.length)]
    if t.columns > 1:
        return [(f"{name}[{i}]", Numeric(t.scalar, t.rows)) for i in range(t.columns)]
    return [(f"{name}[{i}]", Numeric(t.scalar)) for i in range(t.rows)] if t.rows > 1 else []


def parts(place: Place) -> Iterator[Place]:
    """The place and all that is in it."""
    yield place
    for child in children(place):
        yield from parts(child)


def scalars(place: Place) -> list[Place]:
    return [part for part in parts(place) if not children(part)]


def descend(rng: Random, place: Place, index: str, stop: float) -> Place:
    """A random part. `index` is an unsigned expression, of which indexes that are not constant are made."""
    while (inside := children(place)) and rng.random() >= stop:
        if isinstance(place[1], Struct) or rng.random() < 0.6:
            place = rng.choice(inside)
        else:
            place = f"{place[0]}[({index} + {rng.randrange(4)}u) % {len(inside)}u]", inside[0][1]
    return place


class Types:
    """Makes types from some scalars, and remembers the structs among them."""

    def __init__(self, rng: Random, scalar_names: Sequence[str]) -> None:
        self.rng, self.scalar_names = rng, scalar_names
        self.structs: list[Struct] = []

    def numeric(self) -> Numeric:
        scalar = self.rng.choice(self.scalar_names)
        if scalar.startswith("float") and self.rng.random() < 0.3:
            return Numeric(scalar, self.rng.randint(2, 4), self.rng.randint(2, 4))
        return Numeric(scalar, self.rng.randint(1, 4))

    def any(self, depth: int, most_scalars: int) -> Type:
        while True:
            known = len(self.structs)
            if len(scalars(("", t := self._any(depth)))) <= most_scalars:
                return t
            del self.structs[known:]

    def _any(self, depth: int) -> Type:
        lot = self.rng.random()
        if depth == 0 or lot < 0.35:
            return self.numeric()
        if lot < 0.7:
            return Array(self._any(depth - 1), self.rng.randint(1, 3))
        if self.structs and lot < 0.8:
            return self.rng.choice(self.structs)
        members = tuple(self._any(depth - 1) for _ in range(self.rng.randint(1, 3)))
        self.structs.append(Struct(f"S{len(self.structs)}", members))
        return self.structs[-1]

    def declarations(self) -> str:
        return "".join(struct.declaration() for struct in self.structs)
