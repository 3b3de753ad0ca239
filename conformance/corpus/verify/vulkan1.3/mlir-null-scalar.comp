#version 450
#extension GL_EXT_null_initializer : require
// Through MLIR the OpConstantNull must not become OpConstant 0, which Vulkan forbids here.
shared float total = {};
void main() { total += 1.0; }
