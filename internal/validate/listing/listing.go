// Package listing holds a binary as the list of its instructions, just as they stand, with what
// the validator's rules ask about them: definitions, types, decorations, blocks and entry points.
//
// It assumes nothing of the words. Every question has an answer whatever the module holds: an id
// that is not defined gives [None], an operand that is missing gives zero, and no type is made of
// itself except through a pointer. So a rule need not check what another rule checks.
package listing

import (
	"iter"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Module is a listing. The zero Module is ready for Parse.
type Module struct {
	Words   []uint32
	Version spirv.Version
	Insts   []Inst
	Poller  *diag.Poller

	Addressing  spirv.AddressingModel
	MemoryModel spirv.MemoryModel
	Functions   []*Function
	Entries     []*Entry
	// Decorated has the instructions that have decorations, and Variables those that declare one.
	Decorated, Variables []*Inst
	// Preamble has the instructions up to the last execution mode.
	Preamble []*Inst

	kinds        []spirv.Kind // of the operands of each instruction, from its first word on
	dense        []*Inst      // the definitions of the ids below the number of words
	sparse       map[uint32]*Inst
	capabilities [128]uint64
	extensions   map[string]bool
	memory
}

// Inst is an instruction. It also stands for the id that it defines.
type Inst struct {
	Op spirv.Op
	// Sub is the instruction of an OpExtInst whose set is known, or the operation of an OpSpecConstantOp.
	Sub spirv.Op
	At  uint32 // the index of its first word
	ID  uint32
	// Unsound says that it refers to an id that it may not, so that its other rules would only repeat that.
	Unsound bool
	// Plain says that any later instruction may take it as a value. The rules about ids set both.
	Plain bool
	// LeadingIDs is how many of Args, from the first on, the grammar wants to be ids.
	LeadingIDs uint8
	Type       *Inst
	Args       []uint32 // the words after its result
	Block      *Block   // nil outside functions
	// Root is the start of the access chains and copies that lead to it, which may be itself.
	Root *Inst
	// Shape is empty unless it is a type.
	*Shape
	notes *notes
}

// None stands for what is missing. Nothing may change it.
var None = new(Inst)

func init() {
	*None = Inst{Type: None, Root: None, Shape: &Shape{Elem: None, Scalar: None, Innermost: None}}
}

// Arg returns the word at index i after the result, or zero.
func (in *Inst) Arg(i int) uint32 {
	if uint(i) < uint(len(in.Args)) {
		return in.Args[i]
	}
	return 0
}

// Text returns the literal string that starts at index i after the result.
func (in *Inst) Text(i int) string {
	text, _ := spirv.DecodeString(in.Args[min(i, len(in.Args)):])
	return text
}

// Pos returns its place in the binary.
func (in *Inst) Pos() diag.Pos {
	if in == None {
		return 0
	}
	return words.Pos(int(in.At))
}

// Code is the instruction that it performs: Sub if it has one.
func (in *Inst) Code() spirv.Op {
	if in.Sub != spirv.OpNone {
		return in.Sub
	}
	return in.Op
}

// Function returns the function that it is in, or nil.
func (in *Inst) Function() *Function {
	if in.Block == nil {
		return nil
	}
	return in.Block.Function
}

// IsVariable reports whether it declares a variable, typed or not.
func (in *Inst) IsVariable() bool {
	return in.Op == spirv.OpVariable || in.Op == spirv.OpUntypedVariableKHR
}

// IsGlobalVariable reports whether it declares a variable that belongs to no function.
func (in *Inst) IsGlobalVariable() bool {
	return in.IsVariable() && spirv.StorageClass(in.Arg(0)) != spirv.StorageClassFunction
}

// IsExtended reports whether it is an instruction of an imported set.
func (in *Inst) IsExtended() bool {
	return in.Op == spirv.OpExtInst || in.Op == spirv.OpExtInstWithForwardRefsKHR
}

// IsConstant reports whether it is a constant instruction, which includes specialization constants.
func (in *Inst) IsConstant() bool {
	switch in.Op {
	case spirv.OpConstantFunctionPointerINTEL, spirv.OpConstantStringAMDX, spirv.OpSpecConstantStringAMDX, spirv.OpGraphConstantARM:
		return true
	}
	return in.Op.Info().Class == spirv.ClassConstantCreation
}

// IsSpecConstant reports whether it is a constant whose value is given when a pipeline is made.
func (in *Inst) IsSpecConstant() bool {
	switch in.Op {
	case spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse, spirv.OpSpecConstant, spirv.OpSpecConstantComposite,
		spirv.OpSpecConstantOp, spirv.OpSpecConstantCompositeReplicateEXT, spirv.OpSpecConstantDataKHR:
		return true
	}
	return false
}

// Value returns the value of an integer constant that cannot be specialized. A signed one is sign-extended.
func (in *Inst) Value() (value uint64, known bool) {
	switch t := in.Type; {
	case t.Op != spirv.OpTypeInt:
		return 0, false
	case in.Op != spirv.OpConstant:
		return 0, in.Op == spirv.OpConstantNull
	case t.Width > 32:
		return uint64(in.Arg(1))<<32 | uint64(in.Arg(0)), true
	case t.Arg(1) != 0:
		return uint64(int32(in.Arg(0))), true
	}
	return uint64(in.Arg(0)), true
}

// Def returns the instruction that defines id, or None.
func (m *Module) Def(id uint32) *Inst {
	if uint(id) < uint(len(m.dense)) {
		return m.dense[id]
	}
	if def := m.sparse[id]; def != nil {
		return def
	}
	return None
}

// Ref returns the definition of the operand of in at index i.
func (m *Module) Ref(in *Inst, i int) *Inst { return m.Def(in.Arg(i)) }

// Kinds returns the kind of each of in.Args. The later words of a long literal have none.
func (m *Module) Kinds(in *Inst) []spirv.Kind {
	return m.kinds[in.At:][:len(in.Args)]
}

// IsID reports whether an operand of the given kind is an id.
func IsID(kind spirv.Kind) bool {
	return kind == spirv.KindIdRef || kind == spirv.KindIdScope || kind == spirv.KindIdMemorySemantics
}

// Refs yields the index and the definition of each id operand of in.
func (m *Module) Refs(in *Inst) iter.Seq2[int, *Inst] {
	return func(yield func(int, *Inst) bool) {
		for i, id := range in.Args {
			if (i < int(in.LeadingIDs) || IsID(m.kinds[int(in.At)+i])) && !yield(i, m.Def(id)) {
				return
			}
		}
	}
}

// All yields the instructions in order.
func (m *Module) All() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for i, insts := 0, m.Insts; i < len(insts); i++ {
			if i%1024 == 0 {
				m.Poller.Ticks(min(1024, len(insts)-i))
			}
			if !yield(&insts[i]) {
				return
			}
		}
	}
}

// Globals yields the instructions that precede the first function.
func (m *Module) Globals() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for in := range m.All() {
			if in.Op == spirv.OpFunction || !yield(in) {
				return
			}
		}
	}
}

// Has reports whether the module declares a capability, or one that implies it.
func (m *Module) Has(c spirv.Capability) bool { return m.capabilities[c/64%128]>>(c%64)&1 != 0 }

// HasAny reports whether it has one of the capabilities.
func (m *Module) HasAny(list ...spirv.Capability) bool {
	for _, c := range list {
		if m.Has(c) {
			return true
		}
	}
	return false
}

// HasExtension reports whether the module declares one of the extensions.
func (m *Module) HasExtension(names ...string) bool {
	for _, name := range names {
		if m.extensions[name] {
			return true
		}
	}
	return false
}

// IsNonSemantic reports whether in is of a set that may be removed from a module.
func (m *Module) IsNonSemantic(in *Inst) bool {
	return in.IsExtended() && spirv.IsNonSemantic(m.Ref(in, 0).SetName())
}

// IsDebugInfo reports whether it is of one of the three sets of debug information.
func (in *Inst) IsDebugInfo() bool {
	set := in.Sub.Info().Set
	return set == spirv.SetDebugInfo || set == spirv.SetOpenCLDebugInfo || set == spirv.SetShaderDebugInfo
}
