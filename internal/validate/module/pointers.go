package module

import (
	"cmp"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var (
	// These instructions can take, and make, any logical pointer.
	takesPointers = rule.LazyOpSet(`Name Decorate Load Store AccessChain InBoundsAccessChain FunctionCall ImageTexelPointer CopyMemory CopyMemorySized
		CopyObject ArrayLength ExtInst ExtInstWithForwardRefsKHR SpecConstantOp UntypedAccessChainKHR UntypedInBoundsAccessChainKHR
		UntypedArrayLengthKHR UntypedImageTexelPointerEXT BufferPointerEXT RawAccessChainNV TraceRayKHR TraceRayMotionNV ExecuteCallableKHR
		EmitMeshTasksEXT CooperativeMatrixLoadKHR CooperativeMatrixStoreKHR CooperativeMatrixLoadNV CooperativeMatrixStoreNV
		CooperativeMatrixLoadTensorNV CooperativeMatrixStoreTensorNV CooperativeVectorLoadNV CooperativeVectorStoreNV
		CooperativeVectorMatrixMulNV CooperativeVectorMatrixMulAddNV CooperativeVectorOuterProductAccumulateNV
		CooperativeVectorReduceSumAccumulateNV ReorderThreadWithHitObjectNV ReorderThreadWithHitObjectEXT GraphEntryPointARM
		EnqueueNodePayloadsAMDX NodePayloadArrayLengthAMDX IsNodePayloadValidAMDX FinishWritingNodePayloadAMDX FunctionPointerCallINTEL`)
	makesPointers = rule.LazyOpSet(`Variable UntypedVariableKHR AccessChain InBoundsAccessChain UntypedAccessChainKHR UntypedInBoundsAccessChainKHR
		FunctionParameter ImageTexelPointer UntypedImageTexelPointerEXT CopyObject Undef PoisonKHR BufferPointerEXT RawAccessChainNV AllocateNodePayloadsAMDX ConstantFunctionPointerINTEL`)
	// These can do so with the pointers that a capability lets vary.
	takesVariablePointers = rule.LazyOpSet("ReturnValue PtrAccessChain UntypedPtrAccessChainKHR PtrEqual PtrNotEqual PtrDiff Select Phi Variable UntypedVariableKHR")
	makesVariablePointers = rule.LazyOpSet("Select Phi FunctionCall PtrAccessChain UntypedPtrAccessChainKHR Load ConstantNull Function")
)

func isLogicalPointer(t *inst) bool {
	return t.Is(is.Pointer) && t.Class != spirv.StorageClassPhysicalStorageBuffer
}

// logicalPointers checks what is done with pointers that are no addresses (section 2.16.1 of the specification).
func (c checker) logicalPointers() {
	if !c.HasLogicalPointers() || c.RelaxLogicalPointer {
		return
	}
	const hint = "without the capability VariablePointers, or outside StorageBuffer and Workgroup"
	makes, takes := makesPointers(), takesPointers()
	for in := range c.All() {
		if in.Unsound {
			continue
		}
		if c.Check(in); isLogicalPointer(in.Type) && !makes[in.Op] && !c.describes(in) {
			c.Need(makesVariablePointers()[in.Op], "under logical addressing, it cannot make a pointer")
			c.Cite(variableChainVUID(in), c.CanVary(in.Type), "it cannot make a pointer "+hint)
		}
		if takes[in.Op] {
			continue
		}
		for _, def := range c.Refs(in) {
			if !isLogicalPointer(def.Type) || def.Op == spirv.OpFunction || in.Op.Info().Class == spirv.ClassModeSetting || c.describes(in) {
				continue
			}
			if name := in.Op.String(); !strings.HasPrefix(name, "OpAtomic") && !strings.HasPrefix(name, "OpRayQuery") && !strings.HasPrefix(name, "OpHitObject") {
				c.Need(takesVariablePointers()[in.Op], "under logical addressing, it cannot take the pointer %s", def)
				c.Need(c.CanVary(def.Type), "it cannot take the pointer %s "+hint, def)
			}
		}
	}
	if c.Has(spirv.CapabilityVariablePointersStorageBuffer) {
		c.variablePointers()
	}
}

// variableChainVUID returns Vulkan's name for the rule that stepping along an array needs a capability.
func variableChainVUID(in *inst) string {
	switch {
	case !in.HasElement():
		return ""
	case in.Type.Class == spirv.StorageClassWorkgroup:
		return "Base-07651"
	case in.Type.Class == spirv.StorageClassStorageBuffer:
		return "Base-07652"
	}
	return "Base-07650"
}

// provenance is what is known of where a pointer comes from.
type provenance struct {
	varies, indexed, inMatrix bool
	// variable is one that it may point into, and mixed says that there are more.
	variable *inst
	mixed    bool
}

func (p provenance) join(q provenance) provenance {
	mixed := p.mixed || q.mixed || p.variable != nil && q.variable != nil && p.variable != q.variable
	return provenance{p.varies || q.varies, p.indexed || q.indexed, p.inMatrix || q.inMatrix, cmp.Or(p.variable, q.variable), mixed}
}

// pointerNode is a pointer, or else all the pointers that are stored in a variable.
type pointerNode struct {
	in     *inst
	stored bool
}

// provenances follows pointers through chains, choices, calls and memory. A node is visited again only to gain a fact.
func (c checker) provenances() map[pointerNode]provenance {
	facts, users := map[pointerNode]provenance{}, map[pointerNode][]pointerNode{}
	var work []pointerNode
	flow := func(from *inst, to pointerNode) {
		if isLogicalPointer(from.Type) {
			users[pointerNode{in: from}] = append(users[pointerNode{in: from}], to)
		}
	}
	for in := range c.All() {
		node := pointerNode{in: in}
		switch callee := c.Ref(in, 0).Callee(); {
		case in.Op == spirv.OpStore:
			flow(c.Ref(in, 1), pointerNode{c.Ref(in, 0).Root, true})
		case in.Op == spirv.OpReturnValue:
			flow(c.Ref(in, 0), pointerNode{in: in.Function().Inst})
		case in.Op == spirv.OpFunctionCall && callee != nil:
			for i := range min(len(callee.Params), len(in.Args)-1) {
				flow(c.Ref(in, i+1), pointerNode{in: callee.Params[i]})
			}
			flow(callee.Inst, node)
		case !isLogicalPointer(in.Type):
		case in.Op == spirv.OpLoad:
			memory := pointerNode{c.Ref(in, 0).Root, true}
			users[memory] = append(users[memory], node)
		default:
			for _, def := range c.Refs(in) {
				flow(def, pointerNode{in, in.IsVariable()})
			}
		}
		if isLogicalPointer(in.Type) {
			own := provenance{varies: makesVariablePointers()[in.Op], indexed: in.IsAccessChain(), inMatrix: c.entersMatrix(in)}
			if in.IsVariable() {
				own.variable = in
			}
			facts[node], work = own, append(work, node)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, user := range users[work[0]] {
			if joined := facts[user].join(facts[work[0]]); joined != facts[user] {
				facts[user], work = joined, append(work, user)
			}
			c.Poller.Tick()
		}
	}
	return facts
}

// entersMatrix reports whether an access chain indexes into a matrix.
func (c checker) entersMatrix(in *inst) bool {
	if !in.IsAccessChain() {
		return false
	}
	t, first := c.ChainStart(in)
	for i := first; i < len(in.Args) && !t.Is(is.Matrix); i++ {
		if index, _ := c.Ref(in, i).Value(); t.Is(is.Struct) {
			t = t.Member(int(uint32(index)))
		} else {
			t = t.Elem
		}
		if i == len(in.Args)-1 {
			return false
		}
	}
	return first < len(in.Args)
}

func (c checker) variablePointers() {
	facts := c.provenances()
	for in := range c.All() {
		c.Check(in)
		if in.Op == spirv.OpArrayLength || in.Op == spirv.OpUntypedArrayLengthKHR {
			pointer := c.Ref(in, len(in.Args)-2)
			c.Need(!facts[pointerNode{in: pointer}].varies, "it cannot take the variable pointer %s", pointer)
		}
		if !isLogicalPointer(in.Type) && in.Op != spirv.OpLoad && in.Op != spirv.OpStore || in.Op == spirv.OpFunction || in.Unsound {
			continue
		}
		// An untyped pointer shows what it points to where it is used.
		p, pointee := facts[pointerNode{in: in}], in.Type.Elem
		if in.Type.Is(is.UntypedPointer) && p.variable != nil && !p.mixed && !p.indexed {
			pointee = c.DataType(p.variable)
		}
		if base := c.Ref(in, max(in.BaseIndex(), 0)); base.Type.Is(is.UntypedPointer) && facts[pointerNode{in: base}].varies {
			switch p.varies = true; {
			case in.IsAccessChain():
				pointee = c.Ref(in, 0)
			case in.Op == spirv.OpLoad:
				pointee = in.Type
			case in.Op == spirv.OpStore:
				pointee = c.Ref(in, 1).Type
			}
		}
		if p.varies {
			c.Need(!pointee.Is(is.Arrays) || !pointee.Elem.IsBlock(), "a variable pointer cannot point to an array of blocks")
			c.Need(!pointee.Holds(listing.Matrix) && !p.inMatrix, "a variable pointer cannot point to a matrix, into one, or to what holds one")
			c.Need(!p.mixed || in.Op != spirv.OpSelect && in.Op != spirv.OpPhi || c.Has(spirv.CapabilityVariablePointers),
				"choosing between pointers into different variables needs the capability VariablePointers")
		}
	}
}
