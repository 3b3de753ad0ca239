package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/attrparse"
	"github.com/spvkit/spvkit/internal/spirv"
)

// argument is a parameter of a function or a block.
type argument struct {
	name string // empty if it has only a type
	typ  ir.Type
	attrparse.Place
}

// region parses "{...}", given the arguments of its entry block if the op has stated them.
func (p *parser) region(d *opState, arguments []argument) {
	p.ExpectOr('{', "expected '{' to begin a region")
	p.Enter()
	p.openRegion(d.code)
	d.regions++
	if len(arguments) > 0 || p.Tok != '}' {
		p.block(d, p.entryBlock(arguments))
		for p.Tok != '}' {
			p.block(d, p.blockHeader())
		}
	}
	p.closeRegion()
	p.Leave()
	p.Next()
}

func (p *parser) entryBlock(arguments []argument) ir.Block {
	named := len(arguments) > 0 && arguments[0].name != ""
	if p.Tok == '^' {
		if named {
			p.FailAt(p.Start, "invalid block name in region with named arguments")
		}
		return p.blockHeader()
	}
	b := p.m.NewBlock()
	if !named {
		return b
	}
	for _, a := range arguments {
		if old := p.lookUp(a.name); old.value != 0 {
			p.FailWithNote(a.At, "region entry argument '"+a.name+"' is already in use", int(old.at), "previously referenced here")
		}
		p.addArgument(b, a)
	}
	return b
}

func (p *parser) addArgument(b ir.Block, a argument) ir.Value {
	v := p.m.AddBlockArg(b, a.typ)
	p.SetPlace(v, a.Place)
	p.define(operandName{a.name, a.At}, v)
	if p.owner() == spirv.OpForeignRegion {
		p.keepName(v, a.name)
	}
	return v
}

func (p *parser) blockHeader() ir.Block {
	b := p.defineLabel()
	if p.Tok == '(' {
		p.List('(', ')', "", func() {
			a := argument{Place: p.Here(), name: p.operand().name}
			p.ExpectOr(':', "expected ':' and type for SSA operand")
			a.typ = p.Type()
			p.TrailingLocation(&a.Place)
			p.addArgument(b, a)
		})
	}
	if p.owner() == spirv.OpLoop && p.AcceptWord("continue") {
		p.m.MarkContinueTarget(b, true)
	}
	p.ExpectOr(':', "expected ':' after block name")
	return b
}

func (p *parser) block(d *opState, b ir.Block) {
	d.blocks = append(d.blocks, b)
	for p.Tok != '^' && p.Tok != '}' {
		p.operation(b)
	}
}
