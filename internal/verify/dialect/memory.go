package dialect

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (c *checker) isPhysical(t ir.Type) bool {
	return c.m.Kind(t) == ir.KindPointer && c.m.Info(t).Storage == spirv.StorageClassPhysicalStorageBuffer
}

func variable(c *checker) {
	m := c.m
	switch storage := spirv.StorageClass(m.Lit(c.op, 0)); {
	case storage != spirv.StorageClassFunction:
		c.opErrorf("can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables.")
	case storage != m.Info(c.out).Storage:
		c.opErrorf("storage class must match result pointer's storage class")
	}
	if initial := m.Arg(c.op, 0); initial != 0 && !c.isConstant(initial) && m.Code(initial) != spirv.OpAddressOf {
		c.opErrorf("initializer must be the result of a constant or spirv.GlobalVariable op")
	}
	for _, name := range [...]string{"descriptor_set", "binding", "built_in"} {
		if m.Attr(c.op, name) != 0 && !c.defers() {
			c.opErrorf("cannot have '%v' attribute (only allowed in spirv.GlobalVariable)", name)
		}
	}
	if !c.isPhysical(m.Innermost(m.Elem(c.out))) {
		return
	}
	switch aliased, restrict := m.Attr(c.op, "aliased_pointer") != 0, m.Attr(c.op, "restrict_pointer") != 0; {
	case aliased && restrict:
		c.opErrorf(" with physical buffer pointer must have exactly one aliasing decoration")
	case !aliased && !restrict && c.module() == 0:
		c.opErrorf(" with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'")
	}
}

func accessChain(c *checker) { c.chain(c.operands[1:]) }

func pointerAccessChain(c *checker) { c.chain(c.operands[2:]) }

// chain checks the result of an access chain. MLIR names spirv.AccessChain here, whichever op it is.
func (c *checker) chain(indices []ir.Value) {
	m, base := c.m, c.m.Info(c.in(0))
	t, member := base.Elem, int64(0)
	for _, index := range indices {
		if !c.isComposite(t) {
			c.errorf("'spirv.AccessChain' op cannot extract from non-composite type %v with index %d", t, member)
		}
		if member = 0; c.is(t, isStruct) {
			member = c.member(t, index)
		}
		t = m.Part(t, uint32(member))
	}
	if found := m.Info(c.out); found.Elem != t || found.Storage != base.Storage {
		c.opErrorf("invalid result type: expected %v, but provided %v", m.Pointer(t, base.Storage), c.out)
	}
}

func (c *checker) member(t ir.Type, index ir.Value) int64 {
	const wanted = "index must be an integer spirv.Constant to access element of spirv.struct"
	member, ok := c.integer(index)
	switch {
	case c.m.Code(index) == spirv.OpArgument:
		c.errorf("'spirv.AccessChain' op " + wanted)
	case !ok:
		c.errorf("'spirv.AccessChain' "+wanted+", but provided %v", c.name(c.m.Definer(index)))
	case member < 0 || member >= c.numParts(t):
		c.errorf("'spirv.AccessChain' op index %d out of bounds for %v", member, t)
	}
	return member
}

// integer returns the value of v, and whether it is an integer constant.
func (c *checker) integer(v ir.Value) (int64, bool) {
	bits, ok := c.m.ScalarBits(v)
	return ir.SignExtend(bits, c.m.Info(c.m.Type(v)).Width), ok || c.m.Code(v) == spirv.OpInlineConstant && c.isOwn(c.m.Attr(v, "value"), "spirv.null")
}

func alignments(c *checker) {
	for _, a := range c.m.Attrs(c.op) {
		if n := int32(c.m.AttrInfo(a.Value).Bits); (a.Name == "alignment" || a.Name == "source_alignment") && (n <= 0 || n&(n-1) != 0) {
			c.opErrorf("attribute '%v' failed to satisfy constraint: 32-bit signless integer attribute whose value is positive and whose value is a power of two > 0", a.Name)
		}
	}
}

func load(c *checker) {
	c.pointsTo(c.out)
	c.memoryAccess("memory_access", "alignment")
}

func store(c *checker) {
	c.pointsTo(c.in(1))
	c.memoryAccess("memory_access", "alignment")
}

// hasLiterals leaves a masked access to the grammar if it has the instruction's operands, and not the dialect's.
func hasLiterals(c *checker) *rule {
	if c.m.HasLits(c.op) {
		return &anyInstruction
	}
	return nil
}

func maskedAccess(c *checker) {
	switch pointers, values := c.in(0), c.in(3); {
	case c.out != 0 && c.out != values:
		c.opErrorf(allOf + "fill_empty, result" + sameText)
	case c.lanes(pointers) != c.lanes(values) || c.lanes(c.in(2)) != c.lanes(values):
		c.opErrorf("the pointers, the mask and the values must have the same number of elements")
	case !elementOf(c, c.m.Elem(pointers), c.m.Elem(values)):
		c.opErrorf("the pointers must point to the element type of %v", values)
	}
}

func blockRead(c *checker) { c.pointsTo(c.m.Scalar(c.out)) }

func blockWrite(c *checker) { c.pointsTo(c.m.Scalar(c.in(1))) }

func (c *checker) pointsTo(t ir.Type) {
	if !elementOf(c, c.in(0), t) {
		c.opErrorf("mismatch in result type and pointer type")
	}
}

func copyMemory(c *checker) {
	if source := c.m.Elem(c.in(1)); source != 0 && !elementOf(c, c.in(0), source) {
		c.opErrorf("both operands must be pointers to the same type")
	}
	c.memoryAccess("memory_access", "alignment")
	c.memoryAccess("source_memory_access", "source_alignment")
}

func (c *checker) memoryAccess(accessName, alignmentName string) {
	access, hasAlignment := c.m.Attr(c.op, accessName), c.m.Attr(c.op, alignmentName) != 0
	switch aligned := spirv.MemoryAccess(c.m.AttrInfo(access).Bits)&spirv.MemoryAccessAligned != 0; {
	case aligned == hasAlignment:
	case aligned:
		c.opErrorf("missing alignment value")
	case access == 0:
		c.opErrorf("invalid alignment specification without aligned memory access specification")
	default:
		c.opErrorf("invalid alignment specification with non-aligned memory access specification")
	}
}

// ordering checks the memory semantics of an atomic or a barrier.
func ordering(c *checker) {
	const orders = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsSequentiallyConsistent
	at := 2
	if c.m.Code(c.op) == spirv.OpMemoryBarrier {
		at = 1
	}
	bits, _ := c.m.ScalarBits(c.m.Arg(c.op, at))
	if set := spirv.MemorySemantics(bits) & orders; set&(set-1) != 0 {
		c.errorf("expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`")
	}
}
