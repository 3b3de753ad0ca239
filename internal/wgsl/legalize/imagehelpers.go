package legalize

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// The WGSL of the functions that stand in for what a sampler does. In a template,
// $name is the function, $texture its texture's type, $texel a texel's type and $n the
// number of axes. What stands between « and » is kept only for an array.

const lodTemplate = `fn $name(size: vec$n<u32>, dx: vec$n<f32>, dy: vec$n<f32>) -> f32 {
  let x = dx * vec$n<f32>(size);
  let y = dy * vec$n<f32>(size);
  return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-30));
}`

// The gradients are those of the direction once it is projected onto its face.
const cubeLodTemplate = `fn $name(size: vec2<u32>, p: vec3<f32>, dx: vec3<f32>, dy: vec3<f32>) -> f32 {
  let a = abs(p);
  let axis = select(select(0, 1, a.y >= a.x), 2, a.z >= max(a.x, a.y));
  let scale = 0.5 * f32(size.x) / a[axis];
  let x = (dx - p * (dx[axis] / p[axis])) * scale;
  let y = (dy - p * (dy[axis] / p[axis])) * scale;
  return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-30));
}`

// gatherCorner returns the texel that lies up and to the left of the point q.
const gatherCorner = `  return $texel(
    textureGather(0, t, s, q«, layer»).w, textureGather(1, t, s, q«, layer»).w,
    textureGather(2, t, s, q«, layer»).w, textureGather(3, t, s, q«, layer»).w);
}`

const nearestTemplate = `fn $name(t: $texture, s: sampler, p: vec2<f32>«, layer: i32», level: i32, offset: vec2<i32>) -> $texel {
  let size = vec2<f32>(textureDimensions(t, level));
  let texel = floor(p * size) + vec2<f32>(offset);
  if level > 0 {
    let inside = vec2<i32>(clamp(texel, vec2<f32>(), size - 1.0));
    return textureLoad(t, inside«, clamp(layer, 0, i32(textureNumLayers(t)) - 1)», level);
  }
  let q = (texel + 1.0) / size;
` + gatherCorner

const nearest3DTemplate = `fn $name(t: $texture, p: vec3<f32>, level: i32, offset: vec3<i32>) -> $texel {
  let size = vec3<f32>(textureDimensions(t, level));
  let texel = floor(p * size) + vec3<f32>(offset);
  return textureLoad(t, vec3<i32>(clamp(texel, vec3<f32>(), size - 1.0)), level);
}`

// The axes of each face are those of Vulkan's "Cube Map Face Selection".
const nearestCubeTemplate = `fn $name(t: $texture, s: sampler, p: vec3<f32>«, layer: i32») -> $texel {
  let a = abs(p);
  var face = vec3<f32>(sign(p.x), 0.0, 0.0);
  var right = vec3<f32>(0.0, 0.0, -sign(p.x));
  var down = vec3<f32>(0.0, -1.0, 0.0);
  if a.z >= max(a.x, a.y) {
    face = vec3<f32>(0.0, 0.0, sign(p.z));
    right = vec3<f32>(sign(p.z), 0.0, 0.0);
  } else if a.y >= a.x {
    face = vec3<f32>(0.0, sign(p.y), 0.0);
    right = vec3<f32>(1.0, 0.0, 0.0);
    down = vec3<f32>(0.0, 0.0, sign(p.y));
  }
  let size = vec2<f32>(textureDimensions(t));
  let uv = vec2<f32>(dot(p, right), dot(p, down)) / dot(p, face) * 0.5 + 0.5;
  let snapped = (min(floor(uv * size), size - 1.0) + 0.75) / size * 2.0 - 1.0;
  let q = face + right * snapped.x + down * snapped.y;
` + gatherCorner

// lodHelper returns the name of a function that gives the level of detail for two gradients.
func (a *imageAccess) lodHelper() string {
	switch a.target.Dim {
	case spirv.DimCube:
		return a.helper("lod_cube", cubeLodTemplate)
	case spirv.Dim3D:
		return a.helper("lod_3d", lodTemplate)
	}
	return a.helper("lod_2d", lodTemplate)
}

// nearestHelper returns the name of a function that samples the integer texture.
func (a *imageAccess) nearestHelper() string {
	template := nearestTemplate
	switch a.target.Dim {
	case spirv.DimCube:
		template = nearestCubeTemplate
	case spirv.Dim3D:
		template = nearest3DTemplate
	}
	return a.helper("nearest_"+textureShape(a.target)+"_"+NumericTypeName(a.scalar), template)
}

func (a *imageAccess) helper(name, template string) string {
	name = HelperPrefix + name
	a.u.Helper(name, func() string {
		var text strings.Builder
		for rest := template; rest != ""; {
			var always, arrayed string
			always, rest, _ = strings.Cut(rest, "«")
			arrayed, rest, _ = strings.Cut(rest, "»")
			text.WriteString(always)
			if a.target.Arrayed {
				text.WriteString(arrayed)
			}
		}
		axes := "2"
		if a.target.Dim == spirv.Dim3D {
			axes = "3"
		}
		return strings.NewReplacer(
			"$name", name, "$n", axes, "$texel", "vec4<"+NumericTypeName(a.scalar)+">",
			"$texture", string(AppendTextureType(nil, a.M, a.M.Pointee(a.texture.global))),
		).Replace(text.String())
	})
	return name
}
