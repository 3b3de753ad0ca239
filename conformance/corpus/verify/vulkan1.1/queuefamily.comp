#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
// Valid, so every command must take it.
layout(binding = 0) coherent buffer B { uint n; };
void main() { n += 1u; }
