// Package rule is what the validator's rules are written with: the environment, the options,
// and a Checker that takes each fault and goes on.
//
// It assumes a listing that follows the grammar.
package rule

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// Fault is a rule that an instruction breaks.
type Fault struct {
	Inst    *listing.Inst
	VUID    string
	Message string
}

// Checker applies rules to a module.
//
// A check is a run of rules about one instruction, in which each may take the earlier ones for granted.
// Only the first that fails is reported, since the others would repeat it. So rules need not return early.
type Checker struct {
	*listing.Module
	Options
	// Report takes each fault, and Faults counts them.
	Report func(Fault)
	Faults int
	// In is the instruction that the current check is about.
	In *listing.Inst

	failed bool
	work   int
}

// Check begins a check of an instruction, or of the module if in is None.
func (c *Checker) Check(in *listing.Inst) { c.In, c.failed = in, false }

// Failed reports whether the current check has found a fault.
func (c *Checker) Failed() bool { return c.failed }

// Need is a rule of every environment. An argument is a string, a number, a Field, or an *Inst, which shows as its label. It returns ok.
func (c *Checker) Need(ok bool, format string, args ...any) bool {
	if !ok {
		c.fail("", format, args)
	}
	return ok
}

// Cite is Need for a rule that has a VUID under Vulkan. That is given without "VUID-StandaloneSpirv-", or else whole.
func (c *Checker) Cite(vuid string, ok bool, format string, args ...any) {
	if !ok {
		c.fail(vuid, format, args)
	}
}

// Vulkan is Cite for a rule of Vulkan alone.
func (c *Checker) Vulkan(vuid string, ok bool, format string, args ...any) {
	if !ok && c.IsVulkan() {
		c.fail(vuid, format, args)
	}
}

// OpenCL is Need for a rule of OpenCL alone.
func (c *Checker) OpenCL(ok bool, format string, args ...any) {
	if !ok && c.Env.API == OpenCL {
		c.fail("", format, args)
	}
}

// IsVulkan reports whether the environment is a version of Vulkan.
func (c *Checker) IsVulkan() bool { return c.Env.API == Vulkan }

func (c *Checker) fail(vuid, format string, args []any) {
	if c.failed {
		return
	}
	c.failed = true
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = c.show(arg)
	}
	fault := Fault{Inst: c.In, Message: fmt.Sprintf(format, shown...)}
	if c.In != listing.None {
		fault.Message = c.Subject(c.In) + ": " + fault.Message
	}
	if vuid != "" && c.IsVulkan() {
		if fault.VUID = vuid; !strings.HasPrefix(vuid, "VUID-") {
			fault.VUID = "VUID-StandaloneSpirv-" + vuid
		}
	}
	c.Faults++
	c.Report(fault)
	c.Spend(len(fault.Message))
}

// show returns a copy of an argument of a message. If the argument itself went to package fmt,
// every rule that holds would have to allocate its arguments.
func (c *Checker) show(arg any) any {
	switch arg := arg.(type) {
	case *listing.Inst:
		return c.Label(arg)
	case listing.Field:
		return arg.String()
	case string:
		return strings.Clone(arg)
	case int:
		return arg
	}
	number := reflect.New(reflect.TypeOf(arg)).Elem() // an enum, which prints as its name
	number.SetUint(reflect.ValueOf(arg).Uint())
	return number.Interface()
}

// Spend counts the steps of the few rules that are not linear in the module, and stops the validator if they get out of hand.
func (c *Checker) Spend(steps int) {
	c.Poller.Ticks(steps)
	if c.work += steps; c.work > diag.MaxOutput(4*len(c.Words)) {
		diag.Abort(diag.Errorf(diag.Limit, c.In.Pos(), "validating the module takes too many steps for its size"))
	}
}

// OnlyIn is the rule that no stage but the allowed ones reaches what it names.
func (c *Checker) OnlyIn(vuid string, reached, allowed listing.Stages, what string) {
	if others := reached & listing.AllStages &^ allowed; others != 0 {
		c.Cite(vuid, false, "%s is used in the stage %v, but is only for %v", what, others, allowed)
	}
}

// NeedCapability is the rule that what it names takes one of some capabilities.
func (c *Checker) NeedCapability(what string, list ...spirv.Capability) {
	if len(list) == 0 || c.HasAny(list...) {
		return
	}
	names := make([]string, len(list))
	for i, capability := range list {
		names[i] = capability.String()
	}
	c.Need(false, "%s needs the capability %s", what, strings.Join(names, " or "))
}

// Meets reports whether t meets a demand whose relations are to the type other.
func (c *Checker) Meets(t *listing.Inst, w is.Want, other *listing.Inst) bool {
	if !t.Is(w) {
		return false
	}
	return w&is.Relations == 0 || t == other || w&is.Identical == 0 &&
		(w&is.SameLanes == 0 || c.sameLanes(t, other)) &&
		(w&is.SameWidth == 0 || t.Width == other.Width) &&
		(w&is.SameComponent == 0 || t.Scalar == other.Scalar)
}

// sameLanes reports whether two types can have as many components. A number that can be specialized agrees with any.
func (c *Checker) sameLanes(a, b *listing.Inst) bool {
	if !a.Is(is.Cooperative) && !b.Is(is.Cooperative) {
		return a.Lanes == b.Lanes || a.Is(is.Vector) && b.Is(is.Vector) && (a.Lanes == 0 || b.Lanes == 0)
	}
	same := a.Op == b.Op
	for i := 1; i < len(a.Args); i++ {
		same = same && c.CanEqual(c.Ref(a, i), c.Ref(b, i))
	}
	return same
}

// CanEqual reports whether two integers are equal, or one is not known yet.
func (c *Checker) CanEqual(a, b *listing.Inst) bool {
	x, knownX := a.Value()
	y, knownY := b.Value()
	return x == y || !knownX || !knownY
}

// Expect is the rule that the type of what it names meets a demand, whose relations are to the type other.
func (c *Checker) Expect(what string, t *listing.Inst, w is.Want, other *listing.Inst) bool {
	if c.Meets(t, w, other) {
		return true
	}
	return c.Need(false, "%s must be %s, but is %s", what, c.Describe(w, other), t)
}

// Describe puts a demand in words.
func (c *Checker) Describe(w is.Want, other *listing.Inst) string {
	if w&is.Identical != 0 {
		return c.Label(other)
	}
	var more []string
	if w&is.SameLanes != 0 && other.Is(is.Cooperative) {
		more = append(more, "the scope, size and use of "+c.Label(other))
	} else if w&is.SameLanes != 0 {
		more = append(more, strconv.FormatUint(uint64(other.Lanes), 10)+" component(s)")
	}
	if w&is.SameWidth != 0 {
		more = append(more, strconv.FormatUint(uint64(other.Width), 10)+" bits")
	}
	if w&is.SameComponent != 0 {
		more = append(more, "the component type "+c.Label(other.Scalar))
	}
	return w.Describe(more...)
}

// Narrow reports whether t holds 8- or 16-bit numbers that a shader has only the capability to store.
func (c *Checker) Narrow(t *listing.Inst) bool {
	return t.Holds(listing.Int8|listing.Int16|listing.Float16) && c.Has(spirv.CapabilityShader) &&
		(t.Holds(listing.Int8) && !c.Has(spirv.CapabilityInt8) ||
			t.Holds(listing.Int16) && !c.Has(spirv.CapabilityInt16) ||
			t.Holds(listing.Float16) && !c.Has(spirv.CapabilityFloat16))
}
