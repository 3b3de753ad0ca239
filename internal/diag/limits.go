package diag

import "cmp"

// The stated limits. Going beyond one is an error with the cause Limit.
const (
	// MaxIDBound is the specification's universal limit (section 2.17).
	MaxIDBound = 4_194_303
	// MaxControlNesting bounds selections and loops inside each other (section 2.17).
	MaxControlNesting = 1023
	// MaxTypeNesting bounds types, and constants, inside each other. Section 2.17 allows 255 levels of
	// structs, around which there may be arrays and pointers.
	MaxTypeNesting = 511
	// MaxTextNesting bounds regions, types and attributes inside each other in MLIR text.
	MaxTextNesting = 2048
	// MaxChain bounds types and global values of which each names the next, by an operand or a decoration, ahead of its turn.
	MaxChain = 65_536
	// MaxSpecOps bounds the OpSpecConstantOp of a module, and with that the depth of each recursion through them.
	MaxSpecOps = 524_288
)

// Chain counts the declarations that a recursion has begun and not finished, so that it cannot overflow the stack.
type Chain struct {
	length int
	latest Pos // of a declaration that has one
}

// Enter begins a declaration, and aborts at the limit. A type has no position.
func (c *Chain) Enter(at Pos) {
	if c.length, c.latest = c.length+1, cmp.Or(at, c.latest); c.length > MaxChain {
		Abort(Errorf(Limit, c.latest, "more than %d types and constants in a row each need the next one; shorten that chain", MaxChain))
	}
}

// Leave finishes a declaration.
func (c *Chain) Leave() { c.length-- }

// MaxOutput bounds the bytes written for an input of the given size, so that
// memory follows the input's real size and not a number that it declares.
func MaxOutput(inputSize int) int { return 64<<20 + 64*inputSize }
