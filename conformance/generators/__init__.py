"""Seeded generators of GLSL shaders that have defined behaviour and no races. Each module has `generate(rng)`."""
