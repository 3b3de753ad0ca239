package unit

import (
	"cmp"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
)

// Aliases splits variables into the groups that must be held as one: those that name the
// same memory, and that one entry point uses together. Variables that name the same
// memory must be next to each other in the list, which is reordered.
func (u *Unit) Aliases(variables []ir.Value, sameMemory func(a, b ir.Value) bool, visit func(views []ir.Value)) {
	var users map[ir.Value][]int // by variable, the indexes of its entry points
	for len(variables) > 0 {
		n := 1
		for n < len(variables) && sameMemory(variables[0], variables[n]) {
			n++
		}
		if n == 1 || len(u.Entries) == 1 {
			visit(variables[:n])
		} else {
			if users == nil {
				users = u.usersOfVariables()
			}
			splitByUsers(variables[:n], users, visit)
		}
		variables = variables[n:]
	}
}

func (u *Unit) usersOfVariables() map[ir.Value][]int {
	var graph analysis.CallGraph
	graph.Reset(u.M)
	users := map[ir.Value][]int{}
	for i := range u.Entries {
		used, _ := graph.AppendVariables(nil, u.Entries[i].Function)
		for _, v := range used {
			users[v] = append(users[v], i)
		}
	}
	return users
}

// splitByUsers visits the sets of variables that are connected through entry points.
func splitByUsers(variables []ir.Value, users map[ir.Value][]int, visit func([]ir.Value)) {
	parents, byEntry := map[ir.Value]ir.Value{}, map[int]ir.Value{}
	var find func(v ir.Value) ir.Value
	find = func(v ir.Value) ir.Value {
		if parents[v] != 0 {
			parents[v] = find(parents[v])
		}
		return cmp.Or(parents[v], v)
	}
	for _, v := range variables {
		for _, entry := range users[v] {
			byEntry[entry] = cmp.Or(byEntry[entry], v)
			if a, b := find(v), find(byEntry[entry]); a != b {
				parents[max(a, b)] = min(a, b)
			}
		}
	}
	sorting.Stable(variables, func(a, b ir.Value) int { return cmp.Compare(find(a), find(b)) })
	for len(variables) > 0 {
		n := 1
		for n < len(variables) && find(variables[n]) == find(variables[0]) {
			n++
		}
		visit(variables[:n])
		variables = variables[n:]
	}
}
