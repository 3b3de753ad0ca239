package spirv

import "math/bits"

// Quantifier says how often an operand occurs.
type Quantifier uint8

// The quantifiers.
const (
	One Quantifier = iota
	Optional
	Variadic
)

// Operand is one entry of the grammar's operand list.
type Operand struct {
	Kind       Kind
	Quantifier Quantifier
	Name       string
}

// A Cursor tells the kind of each operand of an instruction in turn. It takes
// pairs apart and follows the parameters that enumerants add, so that every
// reader and writer of instructions shares one account of their shape.
// The zero Cursor is ready for Start, and keeps its memory between uses.
type Cursor struct {
	rest  []Operand
	added []Operand // come before rest; the last one first
}

// Start begins a new list of operands, dropping what is left of the current one.
func (c *Cursor) Start(operands []Operand) {
	c.rest, c.added = operands, c.added[:0]
}

// Complete reports whether the instruction may end here.
func (c *Cursor) Complete() bool {
	if n := len(c.added); n > 0 {
		return c.added[n-1].Quantifier != One
	}
	return len(c.rest) == 0 || c.rest[0].Quantifier != One
}

// Next returns the kind of the next operand, or KindNone if there can be none.
func (c *Cursor) Next() Kind {
	var next *Operand
	switch n := len(c.added); {
	case n > 0:
		if next = &c.added[n-1]; next.Quantifier != Variadic {
			c.added = c.added[:n-1]
		}
	case len(c.rest) > 0:
		if next = &c.rest[0]; next.Quantifier != Variadic {
			c.rest = c.rest[1:]
		}
	default:
		return KindNone
	}
	switch next.Kind {
	case KindPairLiteralIntegerIdRef:
		return c.pair(KindLiteralInteger, KindIdRef)
	case KindPairIdRefLiteralInteger:
		return c.pair(KindIdRef, KindLiteralInteger)
	case KindPairIdRefIdRef:
		return c.pair(KindIdRef, KindIdRef)
	default:
		return next.Kind
	}
}

func (c *Cursor) pair(first, second Kind) Kind {
	c.added = append(c.added, Operand{Kind: second})
	return first
}

// Literal gives the cursor the value of the one-word operand that Next just
// announced, since later operands may depend on it. It reports whether the
// value is one that the kind has.
func (c *Cursor) Literal(kind Kind, value uint32) bool {
	switch category := kind.Info().Category; {
	case kind.StandsAlone(value):
	case category == CategoryValueEnum:
		return c.add(kind.Enumerant(value))
	case category == CategoryBitEnum:
		for value != 0 {
			bit := uint32(1) << (bits.Len32(value) - 1)
			if !c.add(kind.Enumerant(bit)) {
				return false
			}
			value &^= bit
		}
	case kind == KindLiteralSpecConstantOpInteger:
		op := CoreOp(value)
		c.Start(op.Info().Operands)
		return op != OpNone
	}
	return true
}

func (c *Cursor) add(e *Enumerant) bool {
	if e == nil {
		return false
	}
	for i := len(e.Parameters) - 1; i >= 0; i-- {
		c.added = append(c.added, e.Parameters[i])
	}
	return true
}
