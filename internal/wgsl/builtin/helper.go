package builtin

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// The helpers. Each is a section of a file in the folder helpers, which starts with a line
// "//: NAME". Comments there are not written out. A helper is made once for each type of
// its first argument, which these stand for in its text:
//
//	$T              that type
//	$B, $U, $F      as many booleans, u32 and f32 as it has lanes
//	$n              how many lanes that is
//	$shape, $scalar of a texture, as in texture_$shape<$scalar>
//	«text»          text that is there only for an arrayed texture
const (
	IsNaN = firstHelper + iota
	IsInf
	IsFinite
	NMin
	NMax
	Quantize
	FloatMod
	SignedMod
	MulHigh
	SignedMulHigh
	SignedBytes
	UnsignedBytes
	UnsignedAddSaturated
	SignedAddSaturated
	Inverse2
	Inverse3
	Inverse4
	Precise
	Atan2

	PackHalves
	UnpackHalves
	HalfBitsRTE // and the other modes, in the order of spirv.FPRoundingMode
	HalfBitsRTZ
	HalfBitsRTP
	HalfBitsRTN
	WidenHalf

	Lod
	CubeLod
	Nearest
	Nearest3D
	NearestCube
	WrapRepeat
	WrapMirror
	WrapEdge
	WrapMirrorEdge

	LanesBetween
	BallotBit
	BallotBelow
	BallotCount
	BallotFirst
	BallotLast
	ScanAdd
	ScanMul
	ScanMin
	ScanMax
	ScanAnd
	ScanOr
	ScanXor

	// NumFunctions is the size of a table that is indexed by Function.
	NumFunctions
)

// HelperPrefix starts the name of every helper. No name from the shader is written with it.
const HelperPrefix = "spv_"

var (
	//go:embed helpers/number.wgsl
	numberHelpers string
	//go:embed helpers/half.wgsl
	halfHelpers string
	//go:embed helpers/image.wgsl
	imageHelpers string
	//go:embed helpers/subgroup.wgsl
	subgroupHelpers string
)

type helper struct {
	Info
	calls Function // another helper, which it needs for the same type
	with  []string // pairs of a further placeholder and its text
}

func pure(section string, result pattern, of ...pattern) Info {
	return Info{section, 0, Signature{of, result}}
}

func scan(name string, of pattern, combine string) helper {
	return helper{
		Info: Info{"scan", acrossLanes, Signature{params{of, same, u32, u32, u32}, same}},
		with: []string{"$operation", name, "$combine", combine},
	}
}

func halfBits(mode, roundsUp string) helper {
	return helper{Info: pure("round to half", words, floats), with: []string{"$mode", mode, "$up", roundsUp}}
}

var helpers = [NumFunctions - firstHelper]helper{
	IsNaN - firstHelper:                {Info: pure("isnan", booleans, floats)},
	IsInf - firstHelper:                {Info: pure("isinf", booleans, floats)},
	IsFinite - firstHelper:             {Info: pure("isfinite", booleans, floats)},
	NMin - firstHelper:                 {Info: pure("nmin", same, floats, same), calls: IsNaN},
	NMax - firstHelper:                 {Info: pure("nmax", same, floats, same), calls: IsNaN},
	Quantize - firstHelper:             {Info: pure("quantize", floats32, floats)},
	FloatMod - firstHelper:             {Info: pure("float mod", same, floats, same)},
	SignedMod - firstHelper:            {Info: pure("signed mod", same, signed, same)},
	MulHigh - firstHelper:              {Info: pure("mul high", same, unsigned, same)},
	SignedMulHigh - firstHelper:        {Info: pure("signed mul high", same, unsigned, same), calls: MulHigh},
	SignedBytes - firstHelper:          {Info: pure("signed bytes", vec4i, u32)},
	UnsignedBytes - firstHelper:        {Info: pure("unsigned bytes", vec4i, u32)},
	UnsignedAddSaturated - firstHelper: {Info: pure("unsigned add saturated", u32, u32, u32)},
	SignedAddSaturated - firstHelper:   {Info: pure("signed add saturated", i32, i32, i32)},
	Inverse2 - firstHelper:             {Info: pure("inverse 2", same, matrix)},
	Inverse3 - firstHelper:             {Info: pure("inverse 3", same, matrix)},
	Inverse4 - firstHelper:             {Info: pure("inverse 4", same, matrix)},
	Precise - firstHelper:              {Info: pure("precise", same, floats, u32)},
	Atan2 - firstHelper:                {Info: pure("atan2", same, floats, same)},

	PackHalves - firstHelper:   {Info: pure("pack halves", u32, vec2f)},
	UnpackHalves - firstHelper: {Info: pure("unpack halves", vec2f, u32)},
	HalfBitsRTE - firstHelper:  halfBits("rte", "rest + (down & $U(1)) > half"),
	HalfBitsRTZ - firstHelper:  halfBits("rtz", "false"),
	HalfBitsRTP - firstHelper:  halfBits("rtp", "(rest != $U()) & !negative"),
	HalfBitsRTN - firstHelper:  halfBits("rtn", "(rest != $U()) & negative"),
	WidenHalf - firstHelper:    {Info: pure("widen half", floats32, unsigned)},

	Lod - firstHelper:            {Info: pure("lod", f32, unsigned, floats32, floats32)},
	CubeLod - firstHelper:        {Info: pure("cube lod", f32, vec2u, vec3f, vec3f, vec3f)},
	Nearest - firstHelper:        {Info: pure("nearest", texel, sampledTexture, sampler, place, layer, i32, texelOffset)},
	Nearest3D - firstHelper:      {Info: pure("nearest 3d", texel, sampledTexture, place, i32, texelOffset)},
	NearestCube - firstHelper:    {Info: pure("nearest cube", texel, sampledTexture, sampler, place, layer)},
	WrapRepeat - firstHelper:     {Info: pure("wrap repeat", i32, i32, i32)},
	WrapMirror - firstHelper:     {Info: pure("wrap mirror", i32, i32, i32)},
	WrapEdge - firstHelper:       {Info: pure("wrap edge", i32, i32, i32)},
	WrapMirrorEdge - firstHelper: {Info: pure("wrap mirror edge", i32, i32, i32)},

	LanesBetween - firstHelper: {Info: pure("lanes between", vec4u, u32, u32)},
	BallotBit - firstHelper:    {Info: pure("ballot bit", boolean, vec4u, u32)},
	BallotBelow - firstHelper:  {Info: pure("ballot below", vec4u, vec4u, u32)},
	BallotCount - firstHelper:  {Info: pure("ballot count", u32, vec4u)},
	BallotFirst - firstHelper:  {Info: pure("ballot first", u32, vec4u)},
	BallotLast - firstHelper:   {Info: pure("ballot last", u32, vec4u)},
	ScanAdd - firstHelper:      scan("add", numbers, "sum + x"),
	ScanMul - firstHelper:      scan("mul", numbers, "sum * x"),
	ScanMin - firstHelper:      scan("min", numbers, "min(sum, x)"),
	ScanMax - firstHelper:      scan("max", numbers, "max(sum, x)"),
	ScanAnd - firstHelper:      scan("and", integers, "sum & x"),
	ScanOr - firstHelper:       scan("or", integers, "sum | x"),
	ScanXor - firstHelper:      scan("xor", integers, "sum ^ x"),
}

// Calls returns the helper that a helper needs for the same type, or None.
func (f Function) Calls() Function { return helpers[f-firstHelper].calls }

// Instantiate returns the name and the declaration of a helper whose first argument has the type t.
func (f Function) Instantiate(m *ir.Module, t ir.Type) (name, text string) {
	h, info := &helpers[f-firstHelper], m.Info(t)
	text = h.template(info.Image.Arrayed)
	like := func(scalar ir.Type) string { return NumericTypeName(m.WithScalar(t, scalar)) }
	pairs := append(h.with[:len(h.with):len(h.with)],
		"$T", typeName(m, t), "$B", like(ir.Bool), "$U", like(ir.U32), "$F", like(ir.F32),
		"$n", strconv.Itoa(m.Lanes(t)), "$shape", textureShape(info.Image), "$scalar", NumericTypeName(info.Elem))
	for ; len(pairs) > 0; pairs = pairs[2:] {
		text = strings.ReplaceAll(text, pairs[0], pairs[1])
	}
	return text[len("fn "):strings.IndexByte(text, '(')], text
}

// template returns the helper's section, from its "fn" to its closing brace.
func (h *helper) template(arrayed bool) string {
	var section string
	for _, file := range [...]string{numberHelpers, halfHelpers, imageHelpers, subgroupHelpers} {
		if _, rest, found := strings.Cut(file, "//: "+h.Name+"\n"); found {
			section = rest[strings.Index(rest, "fn "+HelperPrefix) : strings.Index(rest, "\n}")+len("\n}")]
		}
	}
	var text strings.Builder
	for section != "" {
		var always, optional string
		always, section, _ = strings.Cut(section, "«")
		optional, section, _ = strings.Cut(section, "»")
		if text.WriteString(always); arrayed {
			text.WriteString(optional)
		}
	}
	return text.String()
}
