package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// storageClass parses `"Uniform"`.
func (p *parser) storageClass() spirv.StorageClass {
	return spirv.StorageClass(p.QuotedValue(spirv.KindStorageClass, "storage_class"))
}

// pointer writes ` "Uniform" %p`, and reports whether the parser can rebuild the type of %p from that and
// the pointee.
func (w *printer) pointer(v ir.Value, pointee ir.Type) bool {
	info := w.m.Info(w.m.Type(v))
	w.text(` "`)
	w.enum(spirv.KindStorageClass, uint32(info.Storage))
	w.text(`" `)
	w.value(v)
	return info.Kind == ir.KindPointer && info.Elem == pointee && info.Stride == 0
}

// memoryAccess parses `["Aligned", 4]`, if it is there. The names of its attributes have a prefix.
func (p *parser) memoryAccess(d *opState, prefix string) {
	if !p.Accept('[') {
		return
	}
	access := p.QuotedValue(spirv.KindMemoryAccess, "memory_access")
	d.attrs.Add(prefix+"memory_access", mlir.EnumAttr(p.m, spirv.KindMemoryAccess, access))
	if spirv.MemoryAccess(access)&spirv.MemoryAccessAligned != 0 {
		p.Expect(',')
		d.attrs.Add(prefix+"alignment", p.Attr(ir.U32))
	}
	p.Expect(']')
}

// memoryAccess writes `["Aligned", 4]` if v has a memory access, and reports whether that reads back the
// same.
func (w *printer) memoryAccess(v *opView, prefix string) bool {
	if len(v.attrs) == 0 || v.attrs.Get(prefix+"memory_access") == 0 {
		return true
	}
	access := v.attrs.Take(prefix + "memory_access")
	w.text(" [")
	w.quotedEnum(spirv.KindMemoryAccess, access)
	if spirv.MemoryAccess(w.word(access))&spirv.MemoryAccessAligned != 0 {
		alignment := v.attrs.Take(prefix + "alignment")
		if alignment == 0 {
			return false
		}
		w.text(", ")
		w.signed(alignment)
	}
	w.text("]")
	return true
}

func (p *parser) twoOperands(d *opState) {
	at := p.Start
	if p.Tok != '%' {
		p.FailAt(at, "expected operand")
	}
	if d.uses = p.operands(d.uses); len(d.uses) != 2 {
		p.FailInOp(at, "expected 2 operands")
	}
}

func (p *parser) colonType() ir.Type {
	p.Expect(':')
	return p.Type()
}

func (w *printer) colonType(t ir.Type) {
	w.text(" : ")
	w.typ(t)
}

func parseLoad(p *parser, d *opState) {
	if p.atUntypedPointer() {
		parseUntypedAccess(p, d)
		return
	}
	storage, pointer := p.storageClass(), p.operand()
	p.memoryAccess(d, "")
	p.optionalDict(d)
	t := p.colonType()
	d.operands, d.results = append(d.operands, p.resolve(pointer, p.m.Pointer(t, storage))), append(d.results, t)
}

func printLoad(w *printer, v *opView) bool {
	if len(v.operands) == 1 && isUntyped(w.m, v.operands[0]) {
		return printUntypedAccess(w, v)
	}
	if len(v.operands) != 1 || !w.pointer(v.operands[0], v.results[0]) || !w.memoryAccess(v, "") {
		return false
	}
	w.dict(v.attrs)
	w.colonType(v.results[0])
	return true
}

// storedPointee returns what the pointer of a store must point to.
func storedPointee(m *ir.Module, code spirv.Op, value ir.Type) ir.Type {
	if code == spirv.OpSubgroupBlockWriteINTEL && m.Kind(value) == ir.KindVector {
		return m.Elem(value)
	}
	return value
}

// blockWriteStorage returns the storage class of a spirv.INTEL.SubgroupBlockWrite. MLIR's parser requires
// one but its printer omits it, so if it is absent it comes from the pointer, which must be defined already.
func (p *parser) blockWriteStorage() spirv.StorageClass {
	if p.Tok == '%' && p.lookUp(p.Text()).value != 0 {
		return p.m.Storage(p.lookUp(p.Text()).value)
	}
	return p.storageClass()
}

func parseStore(p *parser, d *opState) {
	var storage spirv.StorageClass
	switch {
	case d.code != spirv.OpStore:
		storage = p.blockWriteStorage()
	case p.atUntypedPointer():
		parseUntypedAccess(p, d)
		return
	default:
		storage = p.storageClass()
	}
	p.twoOperands(d)
	if d.code == spirv.OpStore {
		p.memoryAccess(d, "")
	}
	t := p.colonType()
	p.optionalDict(d)
	d.operands = append(d.operands, p.resolve(d.uses[0], p.m.Pointer(storedPointee(p.m, d.code, t), storage)), p.resolve(d.uses[1], t))
}

func printStore(w *printer, v *opView) bool {
	if len(v.operands) != 2 {
		return false
	}
	if v.code == spirv.OpStore && isUntyped(w.m, v.operands[0]) {
		return printUntypedAccess(w, v)
	}
	t, start := w.m.Type(v.operands[1]), len(w.out)
	fits := w.pointer(v.operands[0], storedPointee(w.m, v.code, t))
	if v.code != spirv.OpStore {
		w.out = append(w.out[:start], ' ')
		w.value(v.operands[0])
	}
	w.text(", ")
	w.value(v.operands[1])
	fits = fits && (v.code != spirv.OpStore || w.memoryAccess(v, ""))
	w.colonType(t)
	w.dict(v.attrs)
	return fits
}

func parseCopy(p *parser, d *opState) {
	targetStorage, target := p.storageClass(), p.operand()
	p.Expect(',')
	sourceStorage, source := p.storageClass(), p.operand()
	if p.memoryAccess(d, ""); p.Accept(',') {
		p.memoryAccess(d, "source_")
	}
	t := p.colonType()
	p.optionalDict(d)
	d.operands = append(d.operands, p.resolve(target, p.m.Pointer(t, targetStorage)), p.resolve(source, p.m.Pointer(t, sourceStorage)))
}

// printCopy has MLIR's spacing, and like MLIR repeats the target's access for a source that has none.
func printCopy(w *printer, v *opView) bool {
	if len(v.operands) != 2 {
		return false
	}
	if v.attrs.Get("source_memory_access") == 0 && v.attrs.Get("source_alignment") == 0 {
		v.attrs.Add("source_memory_access", v.attrs.Get("memory_access"))
		v.attrs.Add("source_alignment", v.attrs.Get("alignment"))
	}
	t := w.m.Pointee(v.operands[0])
	w.text(" ")
	fits := t != 0 && w.pointer(v.operands[0], t)
	w.text(", ")
	fits = fits && w.pointer(v.operands[1], t) && w.memoryAccess(v, "")
	w.text(", ")
	fits = fits && w.memoryAccess(v, "source_")
	w.colonType(t)
	w.dict(v.attrs)
	return fits
}

// variableTail parses what local and global variables end with, and returns the type.
func (p *parser) variableTail(d *opState) ir.Type {
	if p.AcceptWord("bind") {
		p.Expect('(')
		d.attrs.Add("descriptor_set", p.Attr(ir.U32))
		p.Expect(',')
		d.attrs.Add("binding", p.Attr(ir.U32))
		p.Expect(')')
	} else if p.AcceptWord("built_in") {
		p.Expect('(')
		d.attrs.Add("built_in", p.AttrOfKind(ir.AttrString, 0))
		p.Expect(')')
	}
	p.optionalDict(d)
	p.Expect(':')
	at := p.Start
	t := p.Type()
	if p.m.Kind(t) != ir.KindPointer {
		p.FailInOp(at, "expected spirv.ptr type")
	}
	return t
}

func (w *printer) variableTail(v *opView, t ir.Type) bool {
	m := w.m
	if mlir.IsI32Attr(m, v.attrs.Get("descriptor_set")) && mlir.IsI32Attr(m, v.attrs.Get("binding")) {
		w.text(" bind(")
		w.signed(v.attrs.Take("descriptor_set"))
		w.text(", ")
		w.signed(v.attrs.Take("binding"))
		w.text(")")
	} else if m.AttrInfo(v.attrs.Get("built_in")).Kind == ir.AttrString {
		w.text(" built_in(")
		w.attr(v.attrs.Take("built_in"))
		w.text(")")
	}
	w.dict(v.attrs)
	w.colonType(t)
	return m.Kind(t) == ir.KindPointer
}

func parseVariable(p *parser, d *opState) {
	var initializer operandName
	if p.AcceptWord("init") {
		p.Expect('(')
		initializer = p.operand()
		p.Expect(')')
	}
	t := p.variableTail(d)
	if d.results = append(d.results, t); initializer.name != "" {
		d.operands = append(d.operands, p.resolve(initializer, p.m.Elem(t)))
	}
	d.attrs.Set("storage_class", mlir.EnumAttr(p.m, spirv.KindStorageClass, uint32(p.m.Info(t).Storage)))
}

func printVariable(w *printer, v *opView) bool {
	m, t := w.m, v.results[0]
	if len(v.operands) > 1 || w.word(v.attrs.Take("storage_class")) != uint32(m.Info(t).Storage) {
		return false
	}
	if len(v.operands) == 1 {
		// MLIR reads only an initializer of the pointee's type, though it may also be a global's address.
		if m.Type(v.operands[0]) != m.Elem(t) {
			return false
		}
		w.text(" init(")
		w.value(v.operands[0])
		w.text(")")
	}
	return w.variableTail(v, t)
}

func parseGlobal(p *parser, d *opState) {
	d.attrs.Add("sym_name", p.m.StringAttr(p.SymbolName()))
	if p.AcceptWord("initializer") {
		p.Expect('(')
		d.attrs.Add("initializer", p.symbolOrConstant())
		p.Expect(')')
	}
	t := p.variableTail(d)
	d.attrs.Set("type", p.m.TypeAttr(t))
}

func printGlobal(w *printer, v *opView) bool {
	w.text(" ")
	w.symbol(v.attrs.Take("sym_name"))
	if initializer := v.attrs.Take("initializer"); initializer != 0 {
		w.text(" initializer(")
		w.attr(initializer)
		w.text(")")
	}
	v.attrs.Take("type")
	return w.variableTail(v, w.m.Type(v.op)) && len(v.operands) == 0
}
