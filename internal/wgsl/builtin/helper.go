package builtin

import (
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/ir"
)

// The helpers. Each is a section of a file in the folder helpers, which starts with a line
// "//: NAME". Comments there are not written out. A helper whose name has a placeholder is made
// for each type of its first argument, which these stand for in its text:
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
	Saturate
	WidenHalf
	WidenBFloat
	WidenE4M3
	WidenE5M2
	// Each of these is followed by the other modes of rounding, in the order of spirv.FPRoundingMode.
	RoundToHalf
	_
	_
	_
	RoundToBFloat
	_
	_
	_
	RoundToE4M3
	_
	_
	_
	RoundToE5M2
	_
	_
	_

	Add64
	Sub64
	MulWide
	Mul64
	MulHigh64
	Less64
	ShiftLeft64
	ShiftRight64
	ShiftArithmetic64
	HighestBit64
	Div64
	ShiftSticky64
	FloatOf64

	DoubleSize
	DoubleIsNaN
	DoubleIsFinite
	DoubleDigits
	DoubleScale
	DoubleExponent
	DoubleRound
	DoubleAdd
	DoubleLeading
	DoubleMul
	DoubleDiv
	DoubleSqrt
	DoubleLess
	DoubleEqual
	DoubleTrunc
	DoubleLdexp
	DoubleOf64
	DoubleTo64
	DoubleOfFloat
	DoubleToFloat

	Lod
	CubeLod
	Nearest
	Nearest3D
	CubeFace
	OnCubeFace
	OffCubeFace
	NearestCube
	WrapRepeat
	WrapMirror
	WrapEdge
	WrapMirrorEdge

	SamplePosition
	Centroid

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

//go:embed helpers/*.wgsl
var files embed.FS

type helper struct {
	Info
	with []string // pairs of a further placeholder and its text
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

var helpers = [NumFunctions - firstHelper]helper{
	IsNaN - firstHelper:                {Info: pure("isnan", booleans, floats)},
	IsInf - firstHelper:                {Info: pure("isinf", booleans, floats)},
	IsFinite - firstHelper:             {Info: pure("isfinite", booleans, floats)},
	NMin - firstHelper:                 {Info: pure("nmin", same, floats, same)},
	NMax - firstHelper:                 {Info: pure("nmax", same, floats, same)},
	Quantize - firstHelper:             {Info: pure("quantize", floats32, floats)},
	FloatMod - firstHelper:             {Info: pure("float mod", same, floats, same)},
	SignedMod - firstHelper:            {Info: pure("signed mod", same, signed, same)},
	MulHigh - firstHelper:              {Info: pure("mul high", same, unsigned, same)},
	SignedMulHigh - firstHelper:        {Info: pure("signed mul high", same, unsigned, same)},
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
	Saturate - firstHelper:     {Info: pure("saturate", same, floats, f32)},
	WidenHalf - firstHelper:    half.widen(),
	WidenBFloat - firstHelper:  {Info: pure("widen bfloat", floats32, unsigned)},
	WidenE4M3 - firstHelper:    e4m3.widen(),
	WidenE5M2 - firstHelper:    e5m2.widen(),
	RoundToHalf - firstHelper:  half.round(0), half.round(1), half.round(2), half.round(3),
	RoundToBFloat - firstHelper: bfloat.round(0), bfloat.round(1), bfloat.round(2), bfloat.round(3),
	RoundToE4M3 - firstHelper: e4m3.round(0), e4m3.round(1), e4m3.round(2), e4m3.round(3),
	RoundToE5M2 - firstHelper: e5m2.round(0), e5m2.round(1), e5m2.round(2), e5m2.round(3),

	Add64 - firstHelper:             {Info: pure("add 64", long, long, long)},
	Sub64 - firstHelper:             {Info: pure("sub 64", long, long, long)},
	MulWide - firstHelper:           {Info: pure("mul wide", long, u32, u32)},
	Mul64 - firstHelper:             {Info: pure("mul 64", long, long, long)},
	MulHigh64 - firstHelper:         {Info: pure("mul high 64", long, long, long)},
	Less64 - firstHelper:            {Info: pure("less 64", boolean, long, long)},
	ShiftLeft64 - firstHelper:       {Info: pure("shift left 64", long, long, u32)},
	ShiftRight64 - firstHelper:      {Info: pure("shift right 64", long, long, u32)},
	ShiftArithmetic64 - firstHelper: {Info: pure("shift arithmetic 64", long, long, u32)},
	HighestBit64 - firstHelper:      {Info: pure("highest bit 64", u32, long)},
	Div64 - firstHelper:             {Info: pure("div 64", long, long, long)},
	ShiftSticky64 - firstHelper:     {Info: pure("shift sticky 64", long, long, u32)},
	FloatOf64 - firstHelper:         {Info: pure("float of 64", f32, long)},

	DoubleSize - firstHelper:     {Info: pure("double size", long, long)},
	DoubleIsNaN - firstHelper:    {Info: pure("double is nan", boolean, long)},
	DoubleIsFinite - firstHelper: {Info: pure("double is finite", boolean, long)},
	DoubleDigits - firstHelper:   {Info: pure("double digits", long, long)},
	DoubleScale - firstHelper:    {Info: pure("double scale", i32, long)},
	DoubleExponent - firstHelper: {Info: pure("double exponent", i32, long)},
	DoubleRound - firstHelper:    {Info: pure("double round", long, long, i32, u32)},
	DoubleAdd - firstHelper:      {Info: pure("double add", long, long, long)},
	DoubleLeading - firstHelper:  {Info: pure("double leading", long, long, u32)},
	DoubleMul - firstHelper:      {Info: pure("double mul", long, long, long)},
	DoubleDiv - firstHelper:      {Info: pure("double div", long, long, long)},
	DoubleSqrt - firstHelper:     {Info: pure("double sqrt", long, long)},
	DoubleLess - firstHelper:     {Info: pure("double less", boolean, long, long)},
	DoubleEqual - firstHelper:    {Info: pure("double equal", boolean, long, long)},
	DoubleTrunc - firstHelper:    {Info: pure("double trunc", long, long)},
	DoubleLdexp - firstHelper:    {Info: pure("double ldexp", long, long, i32)},
	DoubleOf64 - firstHelper:     {Info: pure("double of 64", long, long)},
	DoubleTo64 - firstHelper:     {Info: pure("double to 64", long, long)},
	DoubleOfFloat - firstHelper:  {Info: pure("double of float", long, f32)},
	DoubleToFloat - firstHelper:  {Info: pure("double to float", f32, long, boolean)},

	Lod - firstHelper:            {Info: pure("lod", f32, unsigned, floats32, floats32)},
	CubeLod - firstHelper:        {Info: pure("cube lod", f32, vec2u, vec3f, vec3f, vec3f)},
	Nearest - firstHelper:        {Info: pure("nearest", texel, sampledTexture, sampler, place, layer, i32, texelOffset)},
	Nearest3D - firstHelper:      {Info: pure("nearest 3d", texel, sampledTexture, place, i32, texelOffset)},
	CubeFace - firstHelper:       {Info: pure("cube face", matrix, vec3f)},
	OnCubeFace - firstHelper:     {Info: pure("on cube face", vec2f, vec3f, matrix)},
	OffCubeFace - firstHelper:    {Info: pure("off cube face", vec3f, vec2f, matrix)},
	NearestCube - firstHelper:    {Info: pure("nearest cube", texel, sampledTexture, sampler, place, layer)},
	WrapRepeat - firstHelper:     {Info: pure("wrap repeat", i32, i32, i32)},
	WrapMirror - firstHelper:     {Info: pure("wrap mirror", i32, i32, i32)},
	WrapEdge - firstHelper:       {Info: pure("wrap edge", i32, i32, i32)},
	WrapMirrorEdge - firstHelper: {Info: pure("wrap mirror edge", i32, i32, i32)},

	SamplePosition - firstHelper: {Info: pure("sample position", vec2f, u32, u32)},
	Centroid - firstHelper:       {Info: pure("centroid", vec2f, u32, u32)},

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

// sections has the text of each section, from its "fn" to its closing brace.
var sections = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	entries, _ := files.ReadDir("helpers")
	for _, entry := range entries {
		file, _ := files.ReadFile("helpers/" + entry.Name())
		for _, section := range strings.Split(string(file), "\n//: ")[1:] {
			name, _, _ := strings.Cut(section, "\n")
			all[name] = section[strings.Index(section, "fn "+HelperPrefix) : strings.Index(section, "\n}")+len("\n}")]
		}
	}
	return all
})

// opening returns how a call of a helper starts, in the text of another.
func (f Function) opening() string {
	text := sections()[f.Info().Name]
	return text[len("fn ") : strings.IndexByte(text, '(')+1]
}

// IsGeneric reports whether a helper is made for each type of its first argument, and not just once.
func (f Function) IsGeneric() bool { return strings.Contains(f.opening(), "$") }

// Calls returns the helpers that a helper calls. One that is generic gets the same type.
func (f Function) Calls() (callees []Function) {
	_, body, _ := strings.Cut(sections()[f.Info().Name], "{")
	for callee := firstHelper; callee < NumFunctions && strings.Contains(body, HelperPrefix); callee++ {
		if strings.Contains(body, callee.opening()) {
			callees = append(callees, callee)
		}
	}
	return callees
}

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

// template returns the helper's section, with or without what is for an arrayed texture.
func (h *helper) template(arrayed bool) string {
	section := sections()[h.Name]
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
