package reflector

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

// usage records which entry points use each global variable, and which of its members.
type usage struct {
	graph   analysis.CallGraph
	visitor ir.Table[ir.Value, ir.Op] // of a variable, the entry point that last met it
	users   ir.Table[ir.Value, []reflection.User]
	members map[memberOf]bool
}

type memberOf struct {
	variable ir.Value
	index    int
}

const everyMember = -1

// markUses makes an entry point a user of the variables that it lists or that
// its functions name, and returns them.
func (r *reflector) markUses(entry ir.EntryPoint, user reflection.User) (variables []ir.Value) {
	u := &r.usage
	if u.members == nil {
		u.members = map[memberOf]bool{}
		u.graph.Reset(r.m)
		u.graph.Ignores = isShadersOwn
	}
	for _, function := range u.graph.Reach(entry.Function) {
		r.markMembers(function)
	}
	named, steps := u.graph.AppendVariables(slices.Clone(entry.Interface), entry.Function)
	r.work(steps)
	for _, v := range named {
		if u.visitor.Get(v) != entry.Op {
			u.visitor.Set(v, entry.Op)
			r.spend(len(user.Name))
			u.users.Set(v, append(u.users.Get(v), user))
			variables = append(variables, v)
		}
	}
	return variables
}

// isShadersOwn reports whether variables of a storage class are hidden from the application.
func isShadersOwn(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassPrivate || storage == spirv.StorageClassWorkgroup
}

// markMembers records which members of global variables a function uses.
func (r *reflector) markMembers(function ir.Op) {
	m := r.m
	for op := range m.Walk(function) {
		for _, v := range m.Operands(op) {
			if code := m.Code(v); code == spirv.OpGlobalVariable || code == spirv.OpUntypedVariableKHR {
				r.usage.members[memberOf{v, r.memberUsed(op, v)}] = true
			}
		}
	}
}

// memberUsed returns the member of a block that an op picks, or everyMember.
func (r *reflector) memberUsed(op ir.Op, variable ir.Value) int {
	m := r.m
	switch m.Code(op) {
	case spirv.OpArrayLength:
		return int(m.Lit(op, 0))
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		at := 1
		for t := r.content(variable); m.Kind(t) == ir.KindArray || m.Kind(t) == ir.KindRuntimeArray; t = m.Elem(t) {
			at++
		}
		if index, ok := m.ScalarBits(m.Arg(op, at)); ok {
			return int(index)
		}
	}
	return everyMember
}

func (r *reflector) usersOf(variable ir.Value) []reflection.User {
	return append([]reflection.User{}, r.usage.users.Get(variable)...)
}

// markUnused marks the members of a block that no entry point uses.
func (r *reflector) markUnused(variable ir.Value, t *reflection.Type) {
	members := t.Innermost().Members
	for i := range members {
		members[i].Unused = !r.usage.members[memberOf{variable, i}] && !r.usage.members[memberOf{variable, everyMember}]
	}
}
