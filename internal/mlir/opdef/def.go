// Package opdef defines the ops of the text form, as TableGen does for MLIR: the operands,
// properties and results of each, where the IR stores each property, and the format that
// gives its custom syntax. To add an op that MLIR has, add it to a row in rows.go or newer.go.
//
// It reads and writes no text. It assumes that its rows are well formed, and panics on first
// use if one names an unknown property or constraint.
package opdef

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Def is the definition of one op.
type Def struct {
	Name string
	// Slots lists its operands (nil) and properties, in the order in which they fill its Args and Lits.
	Slots      []*Property
	Properties []*Property
	NumFixed   int              // how many operands it always has
	rest       spirv.Quantifier // whether more may follow; One for no
	Results    ResultCount
	Successors int
	HasRegion  bool
	// IsInstruction marks an op that has no row. Its syntax follows from the SPIR-V grammar.
	IsInstruction bool
	// IsNewer marks an op that MLIR got after LLVM 22. It is also read in the syntax of an instruction, which
	// stored text of format version 1 has for it.
	IsNewer bool
	// Format is the op's custom syntax, or nil if package syntax has code for it.
	Format *Format
}

// ResultCount says how many results an op has.
type ResultCount uint8

// The counts of results.
const (
	NoResult ResultCount = iota
	OneResult
	OptionalResult
	AnyResults
)

// Property returns the op's property with a name, or nil.
func (s *Def) Property(name string) *Property {
	for _, prop := range s.Properties {
		if prop.Name == name {
			return prop
		}
	}
	return nil
}

// row defines the ops that share their operands, properties and syntax.
type row struct {
	// ops is their names without "spirv.".
	ops string
	// slots lists "%" for each operand and the name of each property.
	// A "?" after one makes it optional, and "%*" is any number of operands.
	slots string
	// format and rules are those of newFormat. Without a format, the ops have code of their own.
	format, rules string
	// exact says that the type rules hold for all valid input, so the format needs no fallback (see
	// Format.Colon).
	exact   bool
	newer   bool   // see Def.IsNewer
	instead string // see Format.Instead
}

var (
	defs     [spirv.NumOps]*Def
	defsOnce sync.Once
	// found has what Of has returned before, so that it is short enough to be inlined.
	found [spirv.NumOps]atomic.Pointer[Def]
)

// Of returns the definition of an op, or nil if the text form has no such op.
func Of(code spirv.Op) (def *Def) {
	if def = found[code].Load(); def == nil {
		def = find(code)
	}
	return
}

func find(code spirv.Op) *Def {
	defsOnce.Do(compileDefs)
	def := defs[code]
	if def == nil {
		def = tosaDef(code)
	}
	if def != nil {
		found[code].Store(def)
	}
	return def
}

func compileDefs() {
	for _, r := range rows() {
		shared := r.compile()
		for name := range strings.FieldsSeq(r.ops) {
			code := opname.Op("spirv." + name)
			if code == spirv.OpNone {
				code = opname.Op(name)
			}
			defs[code] = shared.forOp(code)
		}
	}
	instruction := Def{IsInstruction: true, rest: spirv.Variadic}
	for code := range spirv.NumOps {
		switch {
		case ir.TraitsOf(code).Has(ir.ImageAccess):
			defs[code] = imageRow(ir.TraitsOf(code)).compile().forOp(code)
			defs[code].Format.TakesParentheses = true
		case code.Info().Set == spirv.SetTOSA: // left to tosaDef
		case defs[code] == nil && opname.Of(code) != "":
			defs[code] = instruction.forOp(code)
		}
	}
}

func (r row) compile() Def {
	s := Def{IsNewer: r.newer}
	for slot := range strings.FieldsSeq(r.slots) {
		switch slot {
		case "%":
			s.Slots, s.NumFixed = append(s.Slots, nil), s.NumFixed+1
		case "%?":
			s.rest = spirv.Optional
		case "%*":
			s.rest = spirv.Variadic
		default:
			prop := newProperty(slot)
			s.Slots, s.Properties = append(s.Slots, prop), append(s.Properties, prop)
		}
	}
	if r.format != "" {
		s.Format = newFormat(&s, r.format, r.rules)
		if s.Format.Instead = r.instead; r.exact {
			s.Format.Colon = -1
		}
	}
	return s
}

// forOp returns a copy of s for one op, with the facts that rows leave to the opcode filled in.
func (s Def) forOp(code spirv.Op) *Def {
	s.Name = opname.Of(code)
	s.HasRegion = ir.IsModule(code) || ir.IsFunction(code) || ir.IsConstruct(code) || code == spirv.OpSpecConstantOperation
	switch info := code.Info(); {
	case code == spirv.OpFunctionCall:
		s.Results = OptionalResult
	case code == spirv.OpFuncCall || ir.IsConstruct(code):
		s.Results = AnyResults
	case info.HasType && info.HasResult && s.Property("sym_name") == nil:
		s.Results = OneResult
	}
	switch code {
	case spirv.OpBranch:
		s.Successors = 1
	case spirv.OpBranchConditional:
		s.Successors = 2
	}
	return &s
}
