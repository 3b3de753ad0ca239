package check_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/check"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// lowered is testdata/shader.spvasm after the last pass, with ways to find its parts.
type lowered struct {
	*ir.Module
	u *unit.Unit
}

func (l lowered) first(code spirv.Op) ir.Op { return slices.Collect(l.Each(code))[0] }

func (l lowered) named(name string) ir.Op {
	for op := range l.All() {
		if l.Name(op) == name {
			return op
		}
	}
	panic("nothing is named " + name)
}

// start returns a builder at the start of the entry function.
func (l lowered) start() ir.Builder { return l.AtStart(l.FirstBlock(l.named("main")), l.Root) }

func (l lowered) retype(name string, edit func(*ir.TypeInfo)) {
	v := l.named(name)
	info := *l.Info(l.Pointee(v))
	edit(&info)
	l.SetType(v, l.Pointer(l.Intern(info), l.Storage(v)))
}

func (l lowered) editMembers(name string, edit func([]ir.Member)) {
	t := l.Pointee(l.named(name))
	s := *l.Struct(t)
	s.Members = slices.Clone(s.Members)
	edit(s.Members)
	l.SetStruct(t, s)
}

var breakages = []struct {
	rule    check.Rules
	message string
	damage  func(l lowered)
}{
	{check.Blocks, "empty block", func(l lowered) { l.AddBlock(l.named("main")) }},
	{check.Blocks, "one terminator", func(l lowered) { l.start().Op(spirv.OpReturn, 0) }},
	{check.Blocks, "no region around", func(l lowered) { l.SetSuccessor(l.first(spirv.OpBranch), 0, l.FirstBlock(l.named("bump"))) }},
	{check.Blocks, "what its successor takes", func(l lowered) { l.AddBlockArg(l.Loop(l.first(spirv.OpLoop)).Header, ir.U32) }},
	{check.Blocks, "yield the results", func(l lowered) { l.AddResult(l.first(spirv.OpLoop), ir.U32) }},
	{check.Definitions, "erased", func(l lowered) { l.Erase(l.named("loaded")) }},
	{check.Definitions, "another region", func(l lowered) { l.start().Op(spirv.OpNot, ir.U32, l.named("old")) }},
	{check.Definitions, "every way", func(l lowered) { l.start().Op(spirv.OpNot, ir.U32, l.named("loaded")) }},
	{check.Reached, "not known to", func(l lowered) { l.u.SetStages(l.named("bump"), webgpu.Vertex) }},
	{check.Reached, "erased function", func(l lowered) { l.u.Globals = append(l.u.Globals, 0) }},
	{check.Reached, "after its caller", func(l lowered) { slices.Reverse(l.u.Functions) }},
	{check.Types, "do not agree", func(l lowered) { l.SetType(l.named("loaded"), ir.F32) }},
	{check.Types, "do not agree", func(l lowered) { l.SetArg(l.first(spirv.OpStore), 1, l.ConstBool(true)) }},
	{check.Types, "do not agree", func(l lowered) { l.SetArg(l.named("limit"), 0, l.named("data")) }},
	{check.Types, "do not agree", func(l lowered) { l.SetArgs(l.first(spirv.OpFunctionCall), l.named("bump")) }},
	{check.Types, "do not agree", func(l lowered) { l.RetypeFunction(l.named("bump"), ir.U32) }},
	{check.Signatures, "atomicAdd", func(l lowered) { l.SetArg(l.named("old"), 1, l.ConstS32(1)) }},
	{check.Signatures, "textureSampleLevel", func(l lowered) { l.SetArgs(l.named("texel"), l.Args(l.named("texel"))[:3]...) }},
	{check.Overrides, "no override", func(l lowered) { l.u.Overrides = nil }},
	{check.References, "keeps or chooses", func(l lowered) {
		l.start().Op(spirv.OpSelect, l.Type(l.named("scale")), l.ConstBool(true), l.named("scale"), l.named("scale"))
	}},
	{check.References, "whole local", func(l lowered) { l.SetArg(l.first(spirv.OpFunctionCall), 1, l.named("scale")) }},
	{check.SingleResources, "array of resources", func(l lowered) {
		l.retype("image", func(t *ir.TypeInfo) { *t = ir.TypeInfo{Kind: ir.KindArray, Elem: ir.Sampler, Len: 2} })
	}},
	{check.StageIO, "still an Input", func(l lowered) { l.SetType(l.named("scale"), l.Pointer(ir.F32, spirv.StorageClassInput)) }},
	{check.StageIO, "no input of its stage", func(l lowered) { unit.BuiltInParameter(l.Module, l.named("main"), spirv.BuiltInVertexIndex, "") }},
	{check.StageIO, "in a struct", func(l lowered) { l.RetypeFunction(l.named("main"), ir.U32) }},
	{check.StageIO, "no output of its stage", func(l lowered) { l.RetypeFunction(l.named("main"), l.Pointee(l.named("limits"))) }},
	{check.Textures, "combined", func(l lowered) { l.retype("image", func(t *ir.TypeInfo) { t.Kind = ir.KindSampledImage }) }},
	{check.Textures, "no texture of its type", func(l lowered) { l.retype("image", func(t *ir.TypeInfo) { t.Image.Dim = spirv.Dim1D }) }},
	{check.Textures, "no such instruction", func(l lowered) { l.SetCode(l.named("texel"), spirv.OpImageSampleExplicitLod) }},
	{check.Textures, "straight from its variable", func(l lowered) { l.SetCode(l.Arg(l.named("texel"), 0), spirv.OpCopyObject) }},
	{check.Layout, "is not WGSL's", func(l lowered) { l.editMembers("data", func(s []ir.Member) { s[1].Type = l.RuntimeArray(ir.F32, 8) }) }},
	{check.Layout, "at offset 6", func(l lowered) { l.editMembers("data", func(s []ir.Member) { s[1].Offset = 6 }) }},
	{check.Layout, "read-only", func(l lowered) { l.Decorate(l.named("data"), ir.Decoration{Kind: spirv.DecorationNonWritable}) }},
	{check.Atomics, "no such instruction", func(l lowered) { l.SetCode(l.named("old"), spirv.OpAtomicIAdd) }},
	{check.Atomics, "touches an atomic", func(l lowered) { l.start().Load(l.named("data")) }},
	{check.Barriers, "no such instruction", func(l lowered) { l.start().Op(spirv.OpControlBarrier, 0) }},
	{check.Barriers, "other than compute", func(l lowered) {
		unit.Barrier(l.start(), builtin.WorkgroupBarrier, false)
		l.u.SetStages(l.named("main"), webgpu.Compute|webgpu.Fragment)
	}},
	{check.Arithmetic, "no such instruction", func(l lowered) { l.start().Op(spirv.OpSMod, ir.U32) }},
	{check.Arithmetic, "no such instruction", func(l lowered) { l.start().Op(spirv.OpSelect, l.Pointee(l.named("limits"))) }},
	{check.Arithmetic, "no such instruction", func(l lowered) { l.start().Op(spirv.OpGLNormalize, ir.F32) }},
	{check.Subgroups, "no such instruction", func(l lowered) { l.start().Op(spirv.OpGroupNonUniformElect, ir.Bool) }},
	{check.Subgroups, "has no subgroups", func(l lowered) { l.u.Call(l.start(), builtin.SubgroupElect, ir.Bool) }},
	{check.Initializers, "cannot spell", func(l lowered) { l.SetArgs(l.named("scale"), l.Constant(ir.F32, 0x7f800000)) }},
	{check.Kills, "no such instruction", func(l lowered) { l.SetCode(l.first(spirv.OpReturn), spirv.OpKill) }},
	{check.Flow, "several blocks", func(l lowered) { l.MarkContinueTarget(l.BlockOf(l.named("old")), true) }},
	{check.Flow, "nothing but yield", func(l lowered) { l.Before(l.first(spirv.OpMerge)).Op(spirv.OpNop, 0) }},
	{check.Flow, "header of a selection", func(l lowered) { l.SetCode(l.first(spirv.OpBranchConditional), spirv.OpSwitch) }},
	{check.Flow, "neither break nor continue", func(l lowered) { l.SetSuccessor(l.LastOp(l.BlockOf(l.named("old"))), 0, l.FirstBlock(l.named("main"))) }},
	{check.Flow, "back to the header", func(l lowered) {
		l.SetSuccessor(l.LastOp(l.BlockOf(l.named("old"))), 0, l.Loop(l.first(spirv.OpLoop)).Header)
	}},
	{check.Flow, "no arm of a tree", func(l lowered) { l.AddBlockArg(l.BlockOf(l.named("old")), ir.U32) }},
	{check.Bindings, "push constants", func(l lowered) { l.SetType(l.named("scale"), l.Pointer(ir.F32, spirv.StorageClassPushConstant)) }},
	{check.Bindings, "no binding", func(l lowered) { l.SetDecorations(l.named("data"), nil) }},
	{check.Bindings, "not after", func(l lowered) { l.SetDecorations(l.named("limits"), l.Decorations(l.named("data"))) }},
}

func TestEachRuleCatchesItsFault(t *testing.T) {
	source, err := os.ReadFile("testdata/shader.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	var tested check.Rules
	for i, b := range breakages {
		translator := wgsl.Translator{VerifyEach: true}
		if _, err := translator.Translate(snapshot.Module(t, string(source), spirv.Version1_3), nil, new(unit.Options)); err != nil {
			t.Fatal(err)
		}
		b.damage(lowered{translator.Unit.M, &translator.Unit})
		if fault := check.Check(&translator.Unit, b.rule); fault == nil || fault.Rule != b.rule || !strings.Contains(fault.Message, b.message) {
			t.Errorf("breakage %d: got %+v, want %q", i, fault, b.message)
		}
		tested |= b.rule
	}
	if all := 2*check.Bindings - 1; tested != all {
		t.Errorf("nothing breaks the rules %b", all&^tested)
	}
}
