package wgsl

import (
	"github.com/spvkit/spvkit/internal/wgsl/check"
	"github.com/spvkit/spvkit/internal/wgsl/lower/binding"
	"github.com/spvkit/spvkit/internal/wgsl/lower/flow"
	"github.com/spvkit/spvkit/internal/wgsl/lower/image"
	"github.com/spvkit/spvkit/internal/wgsl/lower/link"
	"github.com/spvkit/spvkit/internal/wgsl/lower/memory"
	"github.com/spvkit/spvkit/internal/wgsl/lower/normalize"
	"github.com/spvkit/spvkit/internal/wgsl/lower/number"
	"github.com/spvkit/spvkit/internal/wgsl/lower/quad"
	"github.com/spvkit/spvkit/internal/wgsl/lower/restate"
	"github.com/spvkit/spvkit/internal/wgsl/lower/simplify"
	"github.com/spvkit/spvkit/internal/wgsl/lower/stageio"
	"github.com/spvkit/spvkit/internal/wgsl/lower/subgroup"
	"github.com/spvkit/spvkit/internal/wgsl/lower/uniformity"
	"github.com/spvkit/spvkit/internal/wgsl/lower/width"
	"github.com/spvkit/spvkit/internal/wgsl/needs"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

type pass struct {
	name string
	// A pass runs on each stage, or else on all of them together.
	run      func(*unit.Unit) unit.Preserved
	together func(pipeline)
	// ensures is the rules of the lowered form that hold from this pass on.
	ensures check.Rules
	refusal afterRefusal
	// resumeAt is the pass to run again once something is set aside, since its findings are then stale.
	resumeAt string
}

// afterRefusal says how the module's other causes are found once a pass has refused something.
type afterRefusal uint8

const (
	goesOn    afterRefusal = iota // the later passes can take the module as it is
	setsAside                     // they can once what it has refused is taken out
	gate                          // only those run that need not follow it
)

// preserving makes a pass of a function that changes nothing about what is reached.
func preserving(run func(*unit.Unit)) func(*unit.Unit) unit.Preserved {
	return func(u *unit.Unit) unit.Preserved {
		run(u)
		return unit.PreservedReachability
	}
}

// newPasses returns the passes in the order in which they run, each with scratch memory of its own.
func (t *Translator) newPasses() []pass {
	usage, bindings, screen, finder := &t.usage, new(plan.Plan), new(uniformity.Screen), new(needs.Finder)
	return []pass{
		// Normalize.
		{name: "note-declarations", run: preserving(usage.NoteDeclarations)},
		{name: "drop-debug-info", run: preserving(normalize.DropDebugInfo)},
		{name: "select-entry-points", run: new(normalize.EntrySelector).Run, refusal: gate},
		{name: "count-stages", together: func(p pipeline) { link.Count(p.linkedUnits()) }},
		{name: "apply-spec", run: normalize.ApplySpec},
		{name: "refuse-instructions", run: preserving(normalize.RefuseInstructions)},
		{name: "refuse-modifiers", run: preserving(normalize.RefuseModifiers)},
		{name: "refuse-types-and-stages", run: preserving(normalize.RefuseTypesAndStages), ensures: check.WellFormed},
		{name: "set-aside", run: preserving(refuseIfRefused), refusal: setsAside},
		{name: "fix-spec-constants", run: new(normalize.SpecFixer).Run, ensures: check.Overrides, refusal: gate},
		{name: "move-aliases", run: preserving(normalize.MoveAliases)},
		{name: "expose-stores", run: preserving(normalize.ExposeStores)},
		{name: "resize-indexes", run: preserving(normalize.ResizeIndexes)},
		{name: "split-stages", run: normalize.SplitStages},
		{name: "specialize-calls", run: normalize.SpecializeCalls, ensures: check.References, refusal: gate},
		{name: "read-draw-parameters", run: normalize.ReadDrawParameters},
		{name: "find-sample-shading", run: preserving(normalize.FindSampleShading)},
		{name: "locate-subpass-reads", run: normalize.LocateSubpassReads},
		{name: "interpolate-inputs", run: quad.Interpolate, refusal: setsAside},
		{name: "split-layers", run: restate.SplitLayers, refusal: setsAside},
		{name: "split-resource-arrays", run: new(normalize.ArraySplitter).Run, ensures: check.SingleResources, refusal: gate},
		{name: "hold-in-buffers", together: func(p pipeline) {
			for _, u := range restate.HoldInBuffers(p.units()) {
				normalize.RemoveUnreached(u)
			}
		}, refusal: setsAside},
		// Analyze and merge.
		{name: "analyze-usage", run: preserving(usage.Analyze), refusal: setsAside, resumeAt: "analyze-usage"},
		{name: "plan-resources", together: func(p pipeline) { bindings.Merge(t.Unit.Options, p.usages()...) }, refusal: setsAside, resumeAt: "analyze-usage"},
		{name: "plan-bindings", together: func(pipeline) { bindings.AssignSlots() }},
		// Lower.
		{name: "order-memory", run: preserving((&memory.Ordering{Usage: usage}).Run)},
		{name: "lower-stage-io", run: new(stageio.Lowering).Run, ensures: check.StageIO},
		{name: "restore-returns", run: preserving(simplify.RestoreReturns)},
		{name: "pass-by-value", run: preserving(new(simplify.Parameters).Run)},
		{name: "forward-stores", run: preserving(new(simplify.Forwarder).Run)},
		{name: "lower-images", run: (&image.Lowering{Usage: usage}).Run, ensures: check.Textures},
		{name: "hoist-push-constants", run: preserving(memory.HoistPushConstants)},
		{name: "lower-memory", run: (&memory.Lowering{Usage: usage}).Run, ensures: check.Layout | check.Atomics, refusal: gate},
		{name: "lower-barriers", run: preserving(memory.LowerBarriers), ensures: check.Barriers},
		{name: "store-initializers", run: preserving(memory.StoreInitializers), ensures: check.Initializers},
		{name: "exchange-derivatives", run: quad.ExchangeDerivatives},
		{name: "expand-extensions", run: preserving(number.ExpandExtensions)},
		{name: "lower-widths", run: width.Lower, refusal: gate},
		{name: "isolate-precise", run: number.IsolatePrecise},
		{name: "simplify-values", run: preserving(new(simplify.Values).Run)},
		{name: "lower-arithmetic", run: preserving(number.LowerArithmetic), ensures: check.Arithmetic, refusal: gate},
		{name: "lower-subgroups", run: subgroup.Lower, ensures: check.Subgroups, refusal: setsAside},
		{name: "link-stages", together: func(p pipeline) { link.Stages(p.linkedUnits()) }},
		{name: "lower-kills", run: flow.LowerKills, ensures: check.Kills},
		{name: "lower-control-flow", run: new(flow.Lowering).Run, ensures: check.Flow, refusal: gate},
		{name: "filter-derivatives", run: preserving(screen.FilterDerivatives)},
		{name: "repair-barriers", run: screen.RepairBarriers},
		{name: "bind-resources", run: (&binding.Binder{Usage: usage}).Run, ensures: check.Bindings},
		{name: "find-needs", together: func(p pipeline) {
			if !p.isRefused() {
				finder.Run(p.usages())
			}
		}},
	}
}

// refuseIfRefused stands for the passes before it, each of which is to see all that the others refuse.
func refuseIfRefused(u *unit.Unit) { u.Refused = u.Diagnostics.Err() != nil }

func (p pipeline) usages() (usages []*plan.Usage) {
	for _, t := range p {
		usages = append(usages, &t.usage)
	}
	return usages
}

func (p pipeline) units() (units []*unit.Unit) {
	for _, t := range p {
		units = append(units, &t.Unit)
	}
	return units
}

func (p pipeline) linkedUnits() []*unit.Unit {
	if !p[0].Unit.IsStage {
		return nil
	}
	return p.units()
}

// order says which passes must run before which, and why. The tests hold the list of passes to it.
var order = [...]struct{ first, then, because string }{
	{"note-declarations", "select-entry-points", "resources that nothing uses are erased, and still decide where a sampler goes"},
	{"drop-debug-info", "select-entry-points", "debug information would keep variables alive"},
	{"select-entry-points", "apply-spec", "it works on the functions that are reached"},
	{"apply-spec", "refuse-instructions", "only what an entry point can still reach is a cause"},
	{"apply-spec", "refuse-modifiers", "only what an entry point can still reach is a cause"},
	{"apply-spec", "refuse-types-and-stages", "only what an entry point can still reach is a cause"},
	{"refuse-modifiers", "expose-stores", "it drops the operands of a copy"},
	{"fix-spec-constants", "split-stages", "the execution modes are those of the entry function, and not of a copy"},
	{"expose-stores", "specialize-calls", "a pointer that is kept in a variable is followed through loads and stores"},
	{"fix-spec-constants", "resize-indexes", "an index that is fixed stays a constant"},
	{"resize-indexes", "specialize-calls", "indexes are passed and kept as 32-bit integers"},
	{"expand-extensions", "lower-widths", "what it makes may be on numbers that WGSL lacks"},
	{"move-aliases", "split-resource-arrays", "the elements take the binding of their array"},
	{"split-stages", "order-memory", "what becomes of an order depends on the stage"},
	{"specialize-calls", "read-draw-parameters", "an input is loaded in the function that uses it"},
	{"specialize-calls", "find-sample-shading", "the position is followed through whole local variables"},
	{"read-draw-parameters", "analyze-usage", "it adds a buffer"},
	{"read-draw-parameters", "lower-stage-io", "WGSL has no such inputs"},
	{"find-sample-shading", "lower-stage-io", "the sample's index and mask depend on it"},
	{"plan-resources", "order-memory", "only a buffer or an image that is written can carry a message"},
	{"order-memory", "lower-images", "it looks at the instructions that read and write images"},
	{"order-memory", "lower-memory", "the semantics of atomics are dropped"},
	{"hoist-push-constants", "lower-memory", "it knows a member by the shader's own struct"},
	{"lower-memory", "store-initializers", "an override cannot initialize a half that is held as bits"},
	{"lower-memory", "lower-widths", "it decides how halves are held, and takes them out of the words of buffers"},
	{"lower-stage-io", "lower-widths", "inputs and outputs keep their types"},
	{"lower-images", "lower-widths", "texels and coordinates have become 32 bits wide"},
	{"store-initializers", "lower-widths", "an override is converted in a function"},
	{"lower-widths", "isolate-precise", "it computes with floats what was computed with halves"},
	{"lower-widths", "lower-arithmetic", "it uses instructions that WGSL lacks"},
	{"lower-stage-io", "isolate-precise", "it finds the Invariant outputs, and makes parameters of built-ins"},
	{"isolate-precise", "lower-arithmetic", "a decoration is on the shader's instruction, and not on what replaces it"},
	{"select-entry-points", "count-stages", "only the entry points that are translated count"},
	{"refuse-instructions", "set-aside", "what is set aside can no longer be refused"},
	{"refuse-modifiers", "set-aside", "what is set aside can no longer be refused"},
	{"refuse-types-and-stages", "set-aside", "what is set aside can no longer be refused"},
	{"set-aside", "expose-stores", "an untyped pointer does not say what is copied"},
	{"set-aside", "fix-spec-constants", "an instruction that has no counterpart must not fix the constants that it uses"},
	{"lower-subgroups", "link-stages", "the built-ins that it adds count against the limit"},
	{"lower-widths", "link-stages", "the stages agree on the types that they really have"},
	{"bind-resources", "find-needs", "it counts what is bound in the end"},
	{"link-stages", "find-needs", "packing lowers what is needed"},
	{"fix-spec-constants", "specialize-calls", "a callee is copied for each constant index of a resource, and a fixed constant is one"},
	{"specialize-calls", "locate-subpass-reads", "a copy of a callee may be for one stage alone"},
	{"specialize-calls", "split-resource-arrays", "an element must be picked in the function that uses it"},
	{"locate-subpass-reads", "split-resource-arrays", "the position is worked out once, and not in each case of a switch"},
	{"locate-subpass-reads", "lower-stage-io", "it may add an input"},
	{"specialize-calls", "interpolate-inputs", "the input is named in the function that interpolates it"},
	{"find-sample-shading", "interpolate-inputs", "the inputs that it adds must not count as the shader's"},
	{"locate-subpass-reads", "interpolate-inputs", "the position that it adds is for some entry points alone"},
	{"interpolate-inputs", "lower-stage-io", "it adds inputs, and moves others to the centre"},
	{"specialize-calls", "split-layers", "a layer must be picked in the function that uses it"},
	{"split-layers", "split-resource-arrays", "the layers become the elements of an array"},
	{"split-resource-arrays", "hold-in-buffers", "each element gets a buffer of its own"},
	{"hold-in-buffers", "analyze-usage", "it turns images into buffers"},
	{"split-stages", "exchange-derivatives", "a fragment shader keeps WGSL's own"},
	{"lower-stage-io", "exchange-derivatives", "the invocation's index becomes a parameter of the entry function"},
	{"lower-images", "exchange-derivatives", "an implicit level is computed from derivatives"},
	{"store-initializers", "exchange-derivatives", "both add to the start of the entry function"},
	{"exchange-derivatives", "lower-widths", "it converts halves"},
	{"exchange-derivatives", "repair-barriers", "not all invocations may come to the barriers that it adds"},
	{"split-resource-arrays", "analyze-usage", "each element is a resource of its own"},
	{"analyze-usage", "plan-resources", "the plan follows from the usage"},
	{"plan-resources", "plan-bindings", "the plan says which bindings there are"},
	{"plan-resources", "lower-images", "the plan gives each texture its type"},
	{"plan-resources", "lower-memory", "the plan says which buffers are writable"},
	{"lower-stage-io", "lower-subgroups", "the lane and the size become parameters of the entry function"},
	{"lower-stage-io", "store-initializers", "outputs have become private variables, whose initializers WGSL must be able to spell"},
	{"lower-images", "lower-barriers", "images need a barrier only if one has become read_write"},
	{"lower-memory", "lower-barriers", "buffers need a barrier only if one has become writable"},
	{"lower-memory", "lower-arithmetic", "atomics on floats use NMin and NMax, which WGSL lacks"},
	{"lower-barriers", "lower-control-flow", "a row of barriers is what the shader has in one block"},
	{"lower-arithmetic", "lower-subgroups", "a lane that is computed from constants must have become one"},
	{"lower-arithmetic", "lower-control-flow", "selecting or copying a composite takes a selection or a loop"},
	{"lower-subgroups", "lower-kills", "an invocation that is killed must return if it could meet a subgroup operation"},
	{"lower-kills", "lower-control-flow", "a kill ends a block, and a discard does not"},
	{"lower-control-flow", "filter-derivatives", "WGSL judges uniformity by the statements that are written"},
	{"lower-control-flow", "repair-barriers", "WGSL judges uniformity by the statements that are written"},
	{"store-initializers", "repair-barriers", "a private variable that becomes a local one takes its stores along"},
	{"specialize-calls", "pass-by-value", "only a whole local variable that is given once cannot change during the call"},
	{"lower-stage-io", "restore-returns", "an entry function with many returns would be called from a new one"},
	{"restore-returns", "forward-stores", "each return reads the stores that come before it"},
	{"pass-by-value", "forward-stores", "a variable that is passed to a call must stay"},
	{"lower-stage-io", "forward-stores", "outputs have become local variables"},
	{"forward-stores", "simplify-values", "it leaves copies, and parts of structs that are at hand"},
	{"lower-images", "simplify-values", "it leaves copies of values, and a handle must not pass through one"},
	{"lower-memory", "simplify-values", "it transposes row-major matrices"},
	{"isolate-precise", "simplify-values", "a precise product keeps its operands"},
	{"simplify-values", "lower-arithmetic", "a copy would hide a constant"},
	{"plan-bindings", "bind-resources", "the plan gives the slots"},
	{"repair-barriers", "bind-resources", "it may add variables, and binding puts them all in order"},
}
