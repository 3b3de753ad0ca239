package reflector

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

// usage records which entry points use each global variable, and which of its members.
type usage struct {
	references map[ir.Op][]ir.Op // of each function seen: the functions and variables that it names
	visitor    ir.Table[ir.Op, ir.Op]
	users      ir.Table[ir.Value, []reflection.User]
	members    map[memberOf]bool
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
	if u.references == nil {
		u.references, u.members = map[ir.Op][]ir.Op{}, map[memberOf]bool{}
	}
	pending := append(append([]ir.Op{}, entry.Interface...), entry.Function)
	for i := 0; i < len(pending); i++ {
		op := pending[i]
		if r.work(1); u.visitor.Get(op) == entry.Op {
			continue
		}
		u.visitor.Set(op, entry.Op)
		if r.m.Code(op) == spirv.OpFunction {
			pending = append(pending, r.references(op)...)
		} else {
			r.spend(len(user.Name))
			u.users.Set(op, append(u.users.Get(op), user))
			variables = append(variables, op)
		}
	}
	return variables
}

func (r *reflector) references(function ir.Op) []ir.Op {
	m := r.m
	list, seen := r.usage.references[function]
	if seen {
		return list
	}
	for op := range m.Walk(function) {
		for _, v := range m.Operands(op) {
			switch code := m.Code(v); {
			case code == spirv.OpFunction:
				list = append(list, v)
			case code == spirv.OpGlobalVariable, code == spirv.OpUntypedVariableKHR && m.Parent(v) == m.Root:
				list = append(list, v)
				r.usage.members[memberOf{v, r.memberUsed(op, v)}] = true
			}
		}
	}
	r.usage.references[function] = list
	return list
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
