package verify

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// choices is a set of questions that at most one execution mode of an entry point may answer.
type choices uint8

const (
	origin choices = 1 << iota
	depthBound
	inputPrimitive
	outputPrimitive
	spacing
	vertexOrder
	localSize
)

// modeRule returns the stages that may have an execution mode, and the question that it answers.
func modeRule(mode spirv.ExecutionMode) (stages, choices) {
	switch mode {
	case spirv.ExecutionModeOriginUpperLeft, spirv.ExecutionModeOriginLowerLeft:
		return fragment, origin
	case spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged:
		return fragment, depthBound
	case spirv.ExecutionModePixelCenterInteger, spirv.ExecutionModeEarlyFragmentTests, spirv.ExecutionModeDepthReplacing,
		spirv.ExecutionModePostDepthCoverage, spirv.ExecutionModeStencilRefReplacingEXT, spirv.ExecutionModeRequireFullQuadsKHR,
		spirv.ExecutionModePixelInterlockOrderedEXT, spirv.ExecutionModePixelInterlockUnorderedEXT,
		spirv.ExecutionModeSampleInterlockOrderedEXT, spirv.ExecutionModeSampleInterlockUnorderedEXT:
		return fragment, 0
	case spirv.ExecutionModeInvocations:
		return geometry, 0
	case spirv.ExecutionModeInputPoints, spirv.ExecutionModeInputLines, spirv.ExecutionModeInputLinesAdjacency, spirv.ExecutionModeInputTrianglesAdjacency:
		return geometry, inputPrimitive
	case spirv.ExecutionModeTriangles:
		return geometry | tessellation, inputPrimitive
	case spirv.ExecutionModeQuads, spirv.ExecutionModeIsolines:
		return tessellation, inputPrimitive
	case spirv.ExecutionModeOutputLineStrip, spirv.ExecutionModeOutputTriangleStrip:
		return geometry, outputPrimitive
	case spirv.ExecutionModeOutputPoints:
		return geometry | mesh, outputPrimitive
	case spirv.ExecutionModeOutputLinesEXT, spirv.ExecutionModeOutputTrianglesEXT:
		return mesh, outputPrimitive
	case spirv.ExecutionModeOutputVertices:
		return geometry | tessellation | mesh, 0
	case spirv.ExecutionModeOutputPrimitivesEXT:
		return mesh, 0
	case spirv.ExecutionModeSpacingEqual, spirv.ExecutionModeSpacingFractionalEven, spirv.ExecutionModeSpacingFractionalOdd:
		return tessellation, spacing
	case spirv.ExecutionModeVertexOrderCw, spirv.ExecutionModeVertexOrderCcw:
		return tessellation, vertexOrder
	case spirv.ExecutionModePointMode:
		return tessellation, 0
	case spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId:
		return workgroups | kernel, localSize
	case spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR:
		return workgroups, 0
	case spirv.ExecutionModeLocalSizeHint, spirv.ExecutionModeLocalSizeHintId, spirv.ExecutionModeVecTypeHint, spirv.ExecutionModeContractionOff:
		return kernel, 0
	}
	return everyStage, 0
}

// executionModes checks the modes of an entry point's function.
func (v *Verifier) executionModes(e *entry, function ir.Op) {
	m := v.m
	first, _ := slices.BinarySearchFunc(v.modes, function, func(op, function ir.Op) int { return cmp.Compare(m.Arg(op, 0), function) })
	var answered choices
	for _, op := range v.modes[first:] {
		if m.Arg(op, 0) != function {
			break
		}
		v.focus(op)
		v.spend(1)
		mode := spirv.ExecutionMode(v.lits()[0])
		allowed, question := modeRule(mode)
		switch {
		case allowed&e.stage == 0:
			v.fail("a %s entry point cannot have the execution mode %s", e.model, mode)
		case answered&question != 0 && v.strict():
			v.fail("the execution mode %s repeats or contradicts an earlier one", mode)
		case mode == spirv.ExecutionModeDerivativeGroupQuadsKHR || mode == spirv.ExecutionModeDerivativeGroupLinearKHR:
			e.stage |= derivativeGroups
		}
		answered |= question
		v.modeOperands(mode)
	}
	switch {
	case e.stage&fragment != 0 && answered&origin == 0:
		v.failAt(e.op, "a Fragment entry point needs the execution mode OriginUpperLeft or OriginLowerLeft")
	case e.stage&geometry != 0 && answered&inputPrimitive == 0:
		v.failAt(e.op, "a Geometry entry point needs an execution mode for its input primitive")
	case e.stage&(geometry|mesh) != 0 && answered&outputPrimitive == 0 && v.strict():
		v.failAt(e.op, "a %s entry point needs an execution mode for its output primitive", e.model)
	}
}

func (v *Verifier) modeOperands(mode spirv.ExecutionMode) {
	if takesIDs := v.numArgs > 1; takesIDs != (v.code == spirv.OpExecutionModeId) {
		v.fail("OpExecutionModeId is for the modes that take ids, and OpExecutionMode for the others, but found %s", mode)
	}
	switch mode {
	case spirv.ExecutionModeLocalSize:
		if slices.Contains(v.lits()[1:], 0) && !v.hasSizeConstant {
			v.fail("the workgroup size %v must not be 0 in any dimension", v.lits()[1:])
		}
	case spirv.ExecutionModeLocalSizeId:
		for i := 1; i < v.numArgs; i++ {
			v.useValue(v.arg(i))
			v.expectOperand(i, intScalar)
			v.constantOperand(i, "the workgroup size")
			v.workgroupDimension(v.arg(i))
		}
	}
}

func (v *Verifier) workgroupDimension(size ir.Value) {
	if value, constant := v.m.ScalarBits(size); constant && value == 0 {
		v.fail("the workgroup size must not be 0 in any dimension")
	}
}
