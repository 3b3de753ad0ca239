// Package support is the table that classes all of the SPIR-V grammar for WGSL: each
// instruction, decoration, execution mode, built-in and operand bit is translated, harmless
// to drop, lossy or refused. Whatever has no row is refused, so a newer grammar adds nothing
// that could be dropped unseen.
//
// It assumes Vulkan's rules for the shader. A row is about the thing itself: a pass may still
// refuse one use of it, such as a barrier that WGSL cannot prove uniform.
package support

import (
	"slices"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Class says what becomes of something in WGSL.
type Class uint8

// The classes.
const (
	Refused Class = iota
	Translated
	Harmless // it is dropped, and no result can change
	Lossy    // it needs --lossy, wherever the difference could show
)

// A Row is a class with its reason.
type Row struct {
	Class Class
	// Why is the reason that it is harmless, the problem if it is lossy, or the cause and the way out of a refusal.
	// It is empty for what has no row.
	Why string
	// Effect is what the translation does instead of something lossy.
	Effect string
}

var translated = Row{Class: Translated}

func harmless(why string) Row          { return Row{Class: Harmless, Why: why} }
func lossy(problem, effect string) Row { return Row{Lossy, problem, effect} }
func refused(why string) Row           { return Row{Why: why} }

// A group is the things that share a row.
type group[T ~uint16 | ~uint32] struct {
	Row
	members []T
}

func of[T ~uint16 | ~uint32](row Row, members ...T) group[T] { return group[T]{row, members} }

func find[T ~uint16 | ~uint32](table []group[T], member T) Row {
	for i := range table {
		if slices.Contains(table[i].members, member) {
			return table[i].Row
		}
	}
	return Row{}
}

// Instruction returns the row of an instruction, core or extended.
func Instruction(code spirv.Op) Row {
	if TranslatedCodes()[code] {
		return translated
	}
	return find(instructions, code)
}

// TranslatedCodes returns which instructions are translated. It answers for most without a search.
var TranslatedCodes = sync.OnceValue(func() *[spirv.NumOps]bool {
	set := new([spirv.NumOps]bool)
	for _, codes := range translatedRanges {
		for code := codes[0]; code <= codes[1]; code++ {
			set[code] = true
		}
	}
	return set
})

// Enumerant returns the row of a value of an enum, or of one bit of a mask.
func Enumerant(kind spirv.Kind, value uint32) Row {
	switch kind {
	case spirv.KindDecoration:
		return find(decorations, spirv.Decoration(value))
	case spirv.KindExecutionMode:
		return find(executionModes, spirv.ExecutionMode(value))
	case spirv.KindBuiltIn:
		return find(builtIns, spirv.BuiltIn(value))
	case spirv.KindImageOperands:
		return find(imageOperands, spirv.ImageOperands(value))
	case spirv.KindMemoryAccess:
		return find(memoryAccess, spirv.MemoryAccess(value))
	case spirv.KindMemorySemantics:
		return find(memorySemantics, spirv.MemorySemantics(value))
	case spirv.KindFPFastMathMode:
		return find(fastMath, spirv.FPFastMathMode(value))
	case spirv.KindFunctionControl:
		return find(functionControl, spirv.FunctionControl(value))
	case spirv.KindLoopControl:
		return find(loopControl, spirv.LoopControl(value))
	case spirv.KindSelectionControl:
		return find(selectionControl, spirv.SelectionControl(value))
	}
	return Row{}
}
