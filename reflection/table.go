package reflection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spvkit/spvkit/internal/diag"
)

// String lays the description out for people. It is safe to print to a terminal.
func (m *Module) String() string {
	var t table
	t.requirements(m)
	for i := range m.EntryPoints {
		t.entryPoint(&m.EntryPoints[i])
	}
	for _, set := range m.Sets {
		t.set(set)
	}
	for _, b := range m.PushConstants {
		t.block("push constants", b)
	}
	for _, b := range m.ShaderRecords {
		t.block("shader record", b)
	}
	for i := range m.Pointees {
		if pointee := &m.Pointees[i]; len(pointee.Members) > 0 {
			t.heading("through pointers: %s", pointee.Name)
			t.layout(pointee)
		}
	}
	if len(m.Uniforms) > 0 {
		t.heading("uniforms")
		t.variables(m.Uniforms)
	}
	if len(m.SpecConstants) > 0 {
		t.heading("specialization constants")
		t.row("id", "name", "type", "default")
		for _, c := range m.SpecConstants {
			t.row(fmt.Sprint(c.ID), c.Name, c.Type.Name, string(c.Default))
		}
	}
	t.flush()
	return t.String()
}

// table writes headings, each with rows in aligned columns below it.
type table struct {
	strings.Builder
	rows [][]string
}

func (t *table) heading(format string, args ...any) {
	if t.flush(); t.Len() > 0 {
		t.WriteByte('\n')
	}
	t.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

func (t *table) row(cells ...string) {
	for i := range cells {
		cells[i] = printable(cells[i])
	}
	t.rows = append(t.rows, cells)
}

func printable(text string) string {
	return strings.ReplaceAll(diag.Printable(text), "\t", `\t`)
}

// flush writes the rows so far. Later ones get columns of their own.
func (t *table) flush() {
	const widest = 48 // one long name must not widen every row
	var widths []int
	for _, row := range t.rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), widest))
		}
	}
	for _, row := range t.rows {
		line := ""
		for i, cell := range row {
			line += fmt.Sprintf("  %-*s", widths[i], cell)
		}
		t.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	t.rows = t.rows[:0]
}

// fact adds a row for a list, unless it is empty.
func (t *table) fact(what string, list ...string) {
	if text := notes(list...); text != "" {
		t.row(what, text)
	}
}

func notes(list ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s == "" }), ", ")
}

// note formats a value, unless it is zero.
func note[T comparable](format string, value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// optional formats a value, unless it is missing.
func optional[T any](format string, value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(format, *value)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func (t *table) requirements(m *Module) {
	t.heading("SPIR-V %s", m.Version)
	if s := m.Source; s != nil {
		t.fact("source", s.Language+note(" %d", s.Version), s.File)
	}
	t.fact("model", m.AddressingModel, m.MemoryModel)
	t.fact("capabilities", m.Capabilities...)
	t.fact("extensions", m.Extensions...)
	t.fact("heaps", m.Heaps...)
}

func (r Resource) label() string { return fmt.Sprintf("%d.%d", r.Set, r.Binding) + note(" %s", r.Name) }

func (t *table) entryPoint(e *EntryPoint) {
	t.heading("entry point %s (%s)", e.Name, e.Stage)
	var sizes, modes []string
	for _, size := range e.WorkgroupSize {
		sizes = append(sizes, fmt.Sprint(size.Value)+note(" (%s)", size.origin()))
	}
	for _, mode := range e.Modes {
		modes = append(modes, mode.Name+note(" %s", strings.Trim(fmt.Sprint(mode.Operands), "[]")))
	}
	t.fact("workgroup size", strings.Join(sizes, " x "))
	t.fact("modes", modes...)
	t.flush()
	t.variables(slices.Concat(e.Inputs, e.Outputs, e.Payloads))
	t.flush()
	for _, pair := range e.SamplerPairs {
		if how := "samples"; pair.Image != pair.Sampler || pair.Comparison {
			if pair.Comparison {
				how = "compares"
			}
			t.row(how, pair.Image.label(), "with", pair.Sampler.label())
		}
	}
}

func (e Extent) origin() string {
	return cmp.Or(optional("constant %d", e.SpecID), when(e.Specialized, "from constants"))
}

func (t *table) variables(list []Variable) {
	if len(list) > 0 {
		t.row("", "location", "name", "type")
	}
	for _, v := range list {
		t.row(v.StorageClass, v.place(), v.Name, v.Type.Name, notes(optional("binding %d", v.Binding), v.notes()))
		for _, member := range v.Type.Innermost().Members {
			t.row("", member.place(), "  "+member.Name, member.Type.Name, member.notes())
		}
	}
}

func (p Placement) place() string { return cmp.Or(p.BuiltIn, optional("%d", p.Location)) }

func (p Placement) notes() string {
	return notes(note("component %d", p.Component), note("index %d", p.Index), p.Semantic, notes(p.Qualifiers...))
}

func (t *table) set(set DescriptorSet) {
	t.heading("set %d", set.Set)
	t.row("binding", "name", "descriptor", "count", "type", "used by")
	for _, b := range set.Bindings {
		counter := ""
		if b.Counter != nil {
			counter = fmt.Sprintf("counter at %d.%d", b.Counter.Set, b.Counter.Binding)
		}
		t.row(fmt.Sprint(b.Binding), b.Name, string(b.DescriptorType), cmp.Or(note("%d", b.Count), "any"), b.Type.Name, users(b.UsedBy),
			notes(string(b.Access), optional("attachment %d", b.InputAttachmentIndex), counter, b.UserType))
	}
	for _, b := range set.Bindings {
		if block := b.Type.Innermost(); block.Kind == KindStruct {
			t.heading("set %d, binding %d: %s, %s", set.Set, b.Binding, cmp.Or(b.Name, block.Name), block.bytes())
			t.layout(block)
		}
	}
}

func (t *Type) bytes() string {
	text := fmt.Sprintf("%d bytes", t.Size)
	if n := len(t.Members); n > 0 && t.Members[n-1].Type.isUnsized() {
		text += fmt.Sprintf(" and %d for each element", t.Members[n-1].Type.Stride)
	}
	return text
}

func (t *Type) isUnsized() bool { return t.Kind == KindArray && t.Length == nil }

func users(list []User) string {
	names := make([]string, len(list))
	for i, user := range list {
		names[i] = fmt.Sprintf("%s (%s)", user.Name, user.Stage)
	}
	return cmp.Or(notes(names...), "nothing")
}

func (t *table) block(what string, b Block) {
	t.heading("%s %s: offset %d, size %d, used by %s", what, cmp.Or(b.Name, b.Type.Name), b.Offset, b.Size, users(b.UsedBy))
	t.layout(&b.Type)
}

func (t *table) layout(block *Type) {
	t.row("offset", "size", "name", "type")
	t.members(block, 0, "")
}

// members adds the members of a struct, or of the first element of an array, with offsets from the start of the block.
func (t *table) members(of *Type, start uint64, indent string) {
	for _, member := range of.Innermost().Members {
		offset, typ := start+uint64(*cmp.Or(member.Offset, new(uint32))), &member.Type
		var strides []string
		for ; typ.Element != nil; typ = typ.Element {
			strides = append(strides, note("stride %d", typ.Stride), note("length is %s", cmp.Or(typ.Length, &Extent{}).origin()))
		}
		t.row(fmt.Sprint(offset), when(!member.Type.isUnsized(), fmt.Sprint(member.Type.Size)), indent+member.Name, member.Type.Name,
			notes(notes(strides...), when(typ.Kind == KindMatrix, note("matrix stride %d", typ.Stride)), when(typ.RowMajor, "row-major"),
				member.notes(), when(member.Unused, "unused")))
		t.members(typ, offset, indent+"  ")
	}
}
