package instruction

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

var kernelRows = []row{
	{"GroupAsyncCopy", wants{is.Event, is.Any, is.TypedPointer, is.TypedPointer, is.Any, is.Any, is.Event}, func(c *checker) {
		c.pointsTo(1, is.Numbers, nil)
		c.pointsTo(2, is.Same, c.typ(1).Elem)
		c.pointsInto(1, spirv.StorageClassWorkgroup, spirv.StorageClassCrossWorkgroup)
		c.pointsInto(2, spirv.StorageClassWorkgroup+spirv.StorageClassCrossWorkgroup-c.typ(1).Class) // the other of the two
		c.size(3)
		c.size(4)
	}},
	{"GroupWaitEvents", wants{is.Any, is.Any, is.Int32, is.TypedPointer}, func(c *checker) { c.pointsTo(2, is.Event, nil) }},

	{"ReadPipe WritePipe", wants{is.Int32}, func(c *checker) { c.pipe(0, is.Pointer) }},
	{"ReservedReadPipe ReservedWritePipe", wants{is.Int32}, func(c *checker) { c.pipe(0, is.ReserveID, is.Int32, is.Pointer) }},
	{"ReserveReadPipePackets ReserveWritePipePackets", wants{is.ReserveID}, func(c *checker) { c.pipe(0, is.Int32) }},
	{"GroupReserveReadPipePackets GroupReserveWritePipePackets", wants{is.ReserveID}, func(c *checker) { c.pipe(1, is.Int32) }},
	{"CommitReadPipe CommitWritePipe", nil, func(c *checker) { c.pipe(0, is.ReserveID) }},
	{"GroupCommitReadPipe GroupCommitWritePipe", nil, func(c *checker) { c.pipe(1, is.ReserveID) }},
	{"GetNumPipePackets GetMaxPipePackets", wants{is.Int32}, func(c *checker) { c.pipe(0) }},
	{"IsValidReserveId", wants{is.Bool, is.ReserveID}, nil},
	{"ConstantPipeStorage", wants{is.PipeStorage}, nil},
	{"CreatePipeFromPipeStorage", wants{is.Pipe, is.PipeStorage}, nil},
}

// size checks that the operand at index i is a size_t.
func (c *checker) size(i int) {
	c.Need(!c.HasLogicalPointers(), "it needs the addressing model Physical32 or Physical64")
	if c.Addressing == spirv.AddressingModelPhysical32 {
		c.operand(i, is.Int32)
	} else {
		c.operand(i, is.Int|is.Bits64)
	}
}

// pipe checks the pipe at index i, the operands that follow it, and the size and alignment of a packet after those.
func (c *checker) pipe(i int, following ...is.Want) {
	c.operand(i, is.Pipe)
	access, name := spirv.AccessQualifier(c.typ(i).Arg(0)), c.op.String()
	c.Need(access == spirv.AccessQualifierReadOnly && !strings.Contains(name, "Write") || access == spirv.AccessQualifierWriteOnly && !strings.Contains(name, "Read"),
		"it cannot use a pipe that is %v", access)
	for _, w := range following {
		if i++; w == is.Pointer {
			c.pointsInto(i, spirv.StorageClassGeneric)
		}
		c.operand(i, w)
	}
	c.rest(i+1, is.Int32, nil)
}
