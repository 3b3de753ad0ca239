"""Image instructions with their operands, formats and samplers, and what else WebGPU lacks around them."""

from random import Random

from . import interpolation, sampling, texels
from .shader import Shader

KINDS = [
    *[sampling.generate] * 6,
    *[texels.stored] * 3,
    texels.layered,
    interpolation.inputs,
    interpolation.derivatives,
]


def generate(rng: Random) -> Shader:
    return rng.choice(KINDS)(rng)
