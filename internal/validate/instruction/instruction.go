// Package instruction has the validator's rules about one instruction at a time. They are rows of
// tables, one file for each family, which give the types of the result and of the operands.
//
// It assumes a listing with its functions, in which the instructions that misuse an id are marked.
package instruction

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

type inst = listing.Inst

// A row is a rule for some instructions. An instruction must meet all rows that name it, in order.
type row struct {
	// ops is as rule.Ops takes it.
	ops string
	// types is for the result and then for each operand. An operand beyond them, or one that is left out, is free.
	types wants
	// more checks what types cannot say.
	more func(*checker)
}

type wants []is.Want

var families = [...]*[]row{
	&typeRows, &constantRows, &variableRows, &memoryRows, &functionRows, &arithmeticRows, &conversionRows, &compositeRows,
	&imageRows, &imageProcessingRows, &atomicRows, &groupRows, &kernelRows, &stageRows, &rayRows, &cooperativeRows,
	&cooperativeVectorRows, &tensorRows, &graphRows, &glslRows, &openCLRows,
}

var rowsByOp = sync.OnceValue(func() *[spirv.NumOps][]*row {
	byOp := new([spirv.NumOps][]*row)
	for _, family := range families {
		for i := range *family {
			for _, op := range rule.Ops((*family)[i].ops) {
				byOp[op] = append(byOp[op], &(*family)[i])
			}
		}
	}
	return byOp
})

type checker struct {
	*rule.Checker
	// op and args are those of the current instruction, or of the one that an OpExtInst or OpSpecConstantOp performs.
	op     spirv.Op
	args   []uint32
	result *inst

	declared        map[declaration]bool // the types so far that must be unique
	matches         map[matchKey]bool
	globalVariables uint32
	localVariables  uint32 // of the current function
	graphs          graphs
}

// Check applies the rules to each instruction.
func Check(r *rule.Checker) {
	c := checker{Checker: r, declared: map[declaration]bool{}, matches: map[matchKey]bool{}}
	byOp := rowsByOp()
	for in := range c.All() {
		if in.Unsound || byOp[in.Op] == nil && in.Sub == spirv.OpNone {
			continue
		}
		c.Check(in)
		c.op, c.args, c.result = in.Op, in.Args, in.Type
		c.apply(byOp[in.Op])
		if in.Sub != spirv.OpNone && (&inst{Op: in.Sub}).BaseIndex() < 0 { // nothing says where a constant chain may lead
			if c.op, c.args = in.Sub, in.Args[1:]; in.IsExtended() {
				c.args = in.Args[2:]
			}
			c.apply(byOp[in.Sub])
		}
	}
	c.graphEntryPoints()
}

func (c *checker) apply(rows []*row) {
	for _, r := range rows {
		for i, w := range r.types {
			if w == is.Any {
				continue
			} else if i == 0 {
				c.resultIs(w)
			} else if c.has(i - 1) {
				c.operand(i-1, w)
			}
		}
		if r.more != nil && !c.Failed() {
			r.more(c)
		}
	}
}

func (c *checker) has(i int) bool { return i < len(c.args) }

// word returns the operand at index i, or zero.
func (c *checker) word(i int) uint32 {
	if c.has(i) {
		return c.args[i]
	}
	return 0
}

// arg returns the definition of the operand at index i, and typ its type.
func (c *checker) arg(i int) *inst { return c.Def(c.word(i)) }

func (c *checker) typ(i int) *inst { return c.arg(i).Type }

// name is what a message calls the operand at index i: the grammar's name for it, if it has one, and the shader's.
func (c *checker) name(i int) string {
	name := "operand " + strconv.Itoa(i+1)
	if operands := c.op.Info().Operands; i < len(operands) && operands[i].Name != "" && operands[i].Quantifier != spirv.Variadic {
		name = operands[i].Name
	}
	return name + " (" + c.Label(c.arg(i)) + ")"
}

// operand checks the type of the operand at index i.
func (c *checker) operand(i int, w is.Want) {
	if w&is.OfFirst != 0 {
		c.operandLike(i, w, c.typ(0))
	} else {
		c.operandLike(i, w, c.result)
	}
}

// operandLike is operand for a demand whose relations are to the type other.
func (c *checker) operandLike(i int, w is.Want, other *inst) {
	if t := c.typ(i); !c.Meets(t, w, other) {
		c.Expect(c.name(i), t, w, other)
	}
	if w&is.Constant != 0 && !c.arg(i).IsConstant() {
		c.Need(false, "%s must be a constant", c.name(i))
	}
}

// rest checks the operands from index i on.
func (c *checker) rest(i int, w is.Want, other *inst) {
	for ; c.has(i); i++ {
		c.operandLike(i, w, other)
	}
}

func (c *checker) resultIs(w is.Want) { c.resultLike(w, nil) }

func (c *checker) resultLike(w is.Want, other *inst) { c.Expect("the result", c.result, w, other) }

// onlyIn is the rule that no other stages reach the current instruction.
func (c *checker) onlyIn(stages listing.Stages) { c.OnlyIn("", c.In.Stages(), stages, "it") }

// lanes checks how many components a type has.
func (c *checker) lanes(what string, t *inst, want uint32) {
	c.Need(t.Lanes == want || t.Holds(listing.SpecVector), "%s must have %d component(s), but is %s", what, want, t)
}

// pointsInto checks that the operand at index i points into one of the storage classes.
func (c *checker) pointsInto(i int, classes ...spirv.StorageClass) {
	if !c.typ(i).PointsInto(classes...) {
		c.Need(false, "%s must point into one of %v, but is %s", c.name(i), fmt.Sprint(slices.Clone(classes)), c.typ(i))
	}
}

// pointsTo checks what the operand at index i points to, unless it is an untyped pointer.
func (c *checker) pointsTo(i int, w is.Want, other *inst) {
	if c.operand(i, is.Pointer); c.typ(i).Is(is.TypedPointer) && !c.Meets(c.typ(i).Elem, w, other) {
		c.Expect("what "+c.name(i)+" points to", c.typ(i).Elem, w, other)
	}
}

// isType checks that the operand at index i is itself a type that meets a demand.
func (c *checker) isType(i int, w is.Want) {
	if !c.arg(i).Is(w) {
		c.Need(false, "%s must be %v", c.name(i), w)
	}
}

// notNarrow is the rule that what the instruction works on is more than storable.
func (c *checker) notNarrow(t *inst) {
	c.Need(!c.Narrow(t), "%s needs the capability Int8, Int16 or Float16 here; those for storage do not suffice", t)
}

func resultNotNarrow(c *checker) { c.notNarrow(c.result) }
