package module

import (
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

// section is a part of a module's logical layout (section 2.4 of the specification).
type section uint8

const (
	capabilities section = iota
	extensions
	imports
	memoryModel
	samplerAddressing
	entryPoints
	executionModes
	sources
	names
	processes
	annotations
	declarations
	functions
	graphs
)

var sections = [...]struct{ title, ops string }{
	capabilities:      {"capabilities", "Capability ConditionalCapabilityINTEL"},
	extensions:        {"extensions", "Extension ConditionalExtensionINTEL"},
	imports:           {"imports", "ExtInstImport"},
	memoryModel:       {"memory model", "MemoryModel"},
	samplerAddressing: {"addressing mode of samplers", "SamplerImageAddressingModeNV"},
	entryPoints:       {"entry points", "EntryPoint ConditionalEntryPointINTEL"},
	executionModes:    {"execution modes", "ExecutionMode ExecutionModeId"},
	sources:           {"strings and sources", "String Source SourceContinued SourceExtension"},
	names:             {"names", "Name MemberName"},
	processes:         {"list of processes", "ModuleProcessed"},
	annotations: {"decorations", `Decorate MemberDecorate DecorationGroup GroupDecorate GroupMemberDecorate DecorateId
		MemberDecorateIdEXT DecorateString MemberDecorateString`},
	declarations: {"types, constants and global variables", "TypeForwardPointer"},
	functions:    {"functions", "Function"},
	graphs:       {"graphs", "GraphEntryPointARM GraphARM GraphInputARM GraphSetOutputARM GraphEndARM"},
}

var (
	sectionOf = sync.OnceValue(func() *[spirv.NumOps]section {
		of := new([spirv.NumOps]section)
		for op := range spirv.NumOps {
			if of[op] = functions; listing.DeclaresType(op) || (&inst{Op: op}).IsConstant() {
				of[op] = declarations
			}
		}
		for s, row := range sections {
			for _, op := range rule.Ops(row.ops) {
				of[op] = section(s)
			}
		}
		return of
	})
	// alsoGlobal has the instructions that may be among the declarations as well as in a function.
	alsoGlobal = rule.LazyOpSet(`Variable UntypedVariableKHR Undef PoisonKHR Line NoLine ExtInst ExtInstWithForwardRefsKHR
		ConstantPipeStorage AsmTargetINTEL AsmINTEL AliasDomainDeclINTEL AliasScopeDeclINTEL AliasScopeListDeclINTEL`)
	terminators = rule.LazyOpSet(`Branch BranchConditional Switch Return ReturnValue Kill Unreachable TerminateInvocation
		IgnoreIntersectionKHR TerminateRayKHR EmitMeshTasksEXT AbortKHR`)
	graphBody = rule.LazyOpSet("GraphInputARM GraphSetOutputARM GraphEndARM ExtInst CompositeExtract")
)

// outliner puts instructions into sections, functions and blocks.
type outliner struct {
	checker
	sectionOf   *[spirv.NumOps]section
	terminators *rule.OpSet
	alsoGlobal  *rule.OpSet
	section     section
	function    *listing.Function
	block       *listing.Block // that has yet to end
	previous    *inst
	// leading is the instruction that may still stand at the head of the block: OpPhi, OpVariable or none.
	leading       spirv.Op
	hasDefinition bool
	counts        [executionModes + 1]int
}

// Outline checks the header and the order of instructions, and finds the functions and their blocks.
// It reports whether these are sound enough for the other rules.
func Outline(r *rule.Checker) bool {
	o := outliner{checker: checker{r}, sectionOf: sectionOf(), terminators: terminators(), alsoGlobal: alsoGlobal(), previous: listing.None}
	o.header()
	sound := !o.Failed() // the bound of ids also bounds how deep the rules recurse
	for in := range o.All() {
		o.Check(in)
		o.place(in)
		sound = sound && !o.Failed()
		o.Check(in)
		o.adjacency(in)
		o.previous = in
	}
	o.Check(listing.None)
	sound = o.Need(o.function == nil, "the module ends inside a function or a graph") && sound
	o.Check(listing.None)
	sound = o.Need(o.counts[memoryModel] == 1, "a module must have one OpMemoryModel, but this has %d", o.counts[memoryModel]) && sound
	if o.Check(listing.None); o.Has(spirv.CapabilityBindlessTextureNV) {
		o.Need(o.counts[samplerAddressing] == 1, "the capability BindlessTextureNV needs one OpSamplerImageAddressingModeNV")
	}
	if sound {
		o.Connect()
	}
	return sound
}

func (c checker) header() {
	c.Check(listing.None)
	c.Need(c.Version&^0x700 == spirv.Version1_0 && c.Version <= spirv.Version1_6, "%#x in the header is no version of SPIR-V", uint32(c.Version))
	c.Need(c.Version <= c.Env.Version, "the module is SPIR-V %v, but %s takes at most %v", c.Version, c.Env.Name, c.Env.Version)
	c.Check(listing.None)
	c.Need(c.Words[words.Bound] <= c.Limits.IDBound, "the id bound is %d, above the limit of %d", c.Words[words.Bound], c.Limits.IDBound)
}

func (o *outliner) place(in *inst) {
	home := o.sectionOf[in.Op]
	if home <= executionModes {
		o.counts[home]++
		o.AddToPreamble(in)
	}
	if o.section <= declarations && o.alsoGlobal[in.Op] {
		if home = declarations; o.section <= annotations && strings.HasPrefix(in.Op.String(), "OpAlias") {
			home = annotations // decorations name these
		}
	} else if o.section == graphs && graphBody()[in.Op] {
		home = graphs
	}
	if in.IsExtended() {
		o.extended(in, home)
	}
	if home < o.section {
		o.Need(false, "it belongs with the %s, ahead of the %s", sections[home].title, sections[o.section].title)
		return
	}
	switch o.section = home; home {
	case functions:
		o.inFunction(in)
	case graphs:
		o.inGraph(in)
	}
}

func (o *outliner) extended(in *inst, home section) {
	switch {
	case in.IsDebugInfo() && rule.Named(in.Sub, "DebugScope DebugNoScope DebugDeclare DebugValue DebugLine DebugNoLine DebugFunctionDefinition"):
		o.Need(o.function != nil, "this debug information must be inside a function")
	case in.IsDebugInfo():
		o.Need(home == declarations, "this debug information must come before the first function")
	case o.IsNonSemantic(in):
		o.Need(o.function == nil || o.block != nil, "inside a function, it must be in a block")
	default:
		o.Need(o.block != nil, "only a non-semantic or debug instruction can be outside a block")
	}
}

func (o *outliner) begin(in *inst) {
	o.Need(o.function == nil, "the function or graph before it has not ended")
	o.function, o.block = o.NewFunction(in), nil
}

func (o *outliner) inFunction(in *inst) {
	f := o.function
	switch {
	case in.Op == spirv.OpFunction:
		o.begin(in)
		o.function.Index, o.Functions = len(o.Functions), append(o.Functions, o.function)
	case o.block == nil && (in.Op == spirv.OpLine || in.Op == spirv.OpNoLine || in.IsExtended()):
		if f != nil {
			in.Block = &f.Head
		}
	case !o.Need(f != nil, "it must be inside a function"):
	case in.Op == spirv.OpFunctionParameter:
		o.Need(f.Blocks == nil, "parameters must come before the first block")
		f.Params, in.Block = append(f.Params, in), &f.Head
	case in.Op == spirv.OpLabel || in.Op == spirv.OpFunctionEnd:
		o.Need(o.block == nil, "the block before it has no terminator")
		if in.Op == spirv.OpLabel {
			o.block, o.hasDefinition = o.NewBlock(f, in), true
		} else {
			o.Need(f.Blocks != nil || !o.hasDefinition, "a function without a body must come before those that have one")
			o.function, o.block, in.Block = nil, nil, &f.Head
		}
	case !o.Need(o.block != nil, "it must be inside a block"):
	case o.terminators[in.Op]:
		in.Block, o.block.Terminator, o.block = o.block, in, nil
	case in.Op == spirv.OpSelectionMerge || in.Op == spirv.OpLoopMerge:
		in.Block, o.block.Merge = o.block, in
	default:
		in.Block = o.block
	}
}

// inGraph gives a graph one block, in which the inputs come first and the outputs last.
func (o *outliner) inGraph(in *inst) {
	after := o.previous.Op
	switch {
	case in.Op == spirv.OpGraphARM:
		o.begin(in)
		o.block = in.Block
		return
	case in.Op == spirv.OpGraphEntryPointARM:
		o.Need(o.function == nil, "it cannot be inside a graph")
	case !o.Need(o.function != nil && o.function.Inst.Op == spirv.OpGraphARM, "it must be inside a graph"):
	case in.Op == spirv.OpGraphInputARM:
		o.Need(after == spirv.OpGraphARM || after == in.Op, "the inputs of a graph must come first in it")
	case in.Op == spirv.OpGraphEndARM:
		o.Need(after == spirv.OpGraphSetOutputARM, "a graph must end by setting an output")
		o.function, o.block = nil, nil
	case in.Op != spirv.OpGraphSetOutputARM:
		o.Need(after != spirv.OpGraphSetOutputARM, "the outputs of a graph must come last in it")
	}
	in.Block = o.block
}

// adjacency checks the instructions that must be first or next to last in a block.
func (o *outliner) adjacency(in *inst) {
	switch o.previous.Op {
	case spirv.OpSelectionMerge:
		o.Need(in.Op == spirv.OpBranchConditional || in.Op == spirv.OpSwitch, "an OpBranchConditional or an OpSwitch must follow OpSelectionMerge")
	case spirv.OpLoopMerge:
		o.Need(in.Op == spirv.OpBranchConditional || in.Op == spirv.OpBranch, "an OpBranch or an OpBranchConditional must follow OpLoopMerge")
	}
	switch {
	case in.Block == nil || in.Op == spirv.OpLine || in.Op == spirv.OpNoLine:
	case in.IsDebugInfo() && in.Sub.Info().Set != spirv.SetShaderDebugInfo:
	case in.Op == spirv.OpLabel && in.Block.Index == 0:
		o.leading = spirv.OpVariable
	case in.Op == spirv.OpLabel:
		o.leading = spirv.OpPhi
	case in.Op == spirv.OpPhi:
		o.Need(o.leading == spirv.OpPhi, "phis must come first in a block that is not the function's first")
	case in.IsVariable():
		o.Need(o.leading == spirv.OpVariable, "variables must come first in the function's first block")
	default:
		o.leading = spirv.OpNone
	}
}
