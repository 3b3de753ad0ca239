#version 450
// Set 1 is left empty, and the sampler and the push constants need added bindings.
layout(set = 0, binding = 0) uniform Scene { float zoom; vec4 tint; };
layout(set = 2, binding = 1) uniform sampler2D albedo;
layout(push_constant) uniform Push { vec4 glow; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = tint * texture(albedo, uv) + glow; }
