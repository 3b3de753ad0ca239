package listing

import (
	"cmp"
	"slices"
	"sort"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// notes is what other instructions say about an id.
type notes struct {
	names []*Inst // its OpName and OpMemberName instructions
	// setName and set are those of an OpExtInstImport.
	setName     string
	set         spirv.Set
	decorations []Decoration // sorted by member and kind
	kinds       uint64       // a bit for the kind of each, modulo 64
	lastUser    *Function
	usedIn      Stages
}

func (m *Module) notesOf(in *Inst) *notes {
	if in.notes == nil {
		in.notes = &m.notes.take(1)[0]
	}
	return in.notes
}

// SetName returns the name of the set that an OpExtInstImport imports.
func (in *Inst) SetName() string {
	if in.notes == nil {
		return ""
	}
	return in.notes.setName
}

// name returns what the module calls a member of in, or the Whole.
func (in *Inst) name(member int) string {
	if in.notes == nil {
		return ""
	}
	// Compilers name a struct and then its members in order. A search further than that would make many faults slow.
	for _, at := range [...]int{member + 1, member, len(in.notes.names) - 1} {
		if at < 0 || at >= len(in.notes.names) {
			continue
		}
		if name := in.notes.names[at]; name.Op == spirv.OpName && member == Whole {
			return name.shortText(1)
		} else if name.Op == spirv.OpMemberName && int64(name.Arg(1)) == int64(member) {
			return name.shortText(2)
		}
	}
	return ""
}

// UsedIn returns the stages that reach a use of a global variable or of a decorated constant.
func (in *Inst) UsedIn() Stages {
	if in.notes == nil {
		return 0
	}
	return in.notes.usedIn
}

// Whole is the member of a decoration that is on the id itself.
const Whole = -1

// Decoration is one that is on an id or on one of its members, directly or through a group.
type Decoration struct {
	Kind   spirv.Decoration
	Member int
	Args   []uint32
	// ByGroup says that it comes through OpGroupDecorate or OpGroupMemberDecorate.
	ByGroup bool
}

// Value returns its first operand, or zero.
func (d Decoration) Value() uint32 {
	if len(d.Args) == 0 {
		return 0
	}
	return d.Args[0]
}

func compareDecorations(a, b Decoration) int {
	return cmp.Or(cmp.Compare(a.Member, b.Member), cmp.Compare(a.Kind, b.Kind))
}

// Decorations returns all of its decorations, sorted by member and kind.
func (in *Inst) Decorations() []Decoration {
	if in.notes == nil {
		return nil
	}
	return in.notes.decorations
}

// Find returns the operand of a decoration of a member, or of the Whole.
func (in *Inst) Find(member int, kind spirv.Decoration) (value uint32, found bool) {
	if in.notes == nil || in.notes.kinds>>(kind%64)&1 == 0 {
		return 0, false
	}
	return in.notes.find(member, kind)
}

func (n *notes) find(member int, kind spirv.Decoration) (value uint32, found bool) {
	all := n.decorations
	i := sort.Search(len(all), func(i int) bool { return all[i].Member > member || all[i].Member == member && all[i].Kind >= kind })
	if i < len(all) && all[i].Member == member && all[i].Kind == kind {
		return all[i].Value(), true
	}
	return 0, false
}

// Decorated reports whether the id itself has one of the decorations.
func (in *Inst) Decorated(kinds ...spirv.Decoration) bool { return in.MemberDecorated(Whole, kinds...) }

// MemberDecorated reports whether a member has one of the decorations.
func (in *Inst) MemberDecorated(member int, kinds ...spirv.Decoration) bool {
	for _, kind := range kinds {
		if _, found := in.Find(member, kind); found {
			return true
		}
	}
	return false
}

// IsBlock reports whether a type is a struct that is decorated Block or BufferBlock.
func (in *Inst) IsBlock() bool {
	return in.Decorated(spirv.DecorationBlock, spirv.DecorationBufferBlock)
}

// IsBuiltInBlock reports whether a type is a struct of built-ins. It looks at the first member, since all must agree.
func (in *Inst) IsBuiltInBlock() bool { return in.MemberDecorated(0, spirv.DecorationBuiltIn) }

// DecorationOf returns the decoration that an instruction gives to its first operand, if it is one that does.
func DecorationOf(in *Inst) (Decoration, bool) {
	switch in.Op {
	case spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString:
		return Decoration{Kind: spirv.Decoration(in.Args[1]), Member: Whole, Args: in.Args[2:]}, true
	case spirv.OpMemberDecorate, spirv.OpMemberDecorateIdEXT, spirv.OpMemberDecorateString:
		return Decoration{Kind: spirv.Decoration(in.Args[2]), Member: int(in.Args[1] & 0x7fffffff), Args: in.Args[3:]}, true
	}
	return Decoration{}, false
}

// annotate hands names and decorations to their targets, now that all are defined.
func (p *parser) annotate() {
	copies := 0
	for in := range p.Globals() {
		if in.IsType() {
			p.linkForward(in)
		}
		if in.Op.Info().Class != spirv.ClassAnnotation && in.Op != spirv.OpName && in.Op != spirv.OpMemberName {
			continue
		}
		target := p.Ref(in, 0)
		switch d, decorates := DecorationOf(in); {
		case target == None:
		case decorates:
			p.decorate(target, d)
		case in.Op == spirv.OpName || in.Op == spirv.OpMemberName:
			notes := p.notesOf(target)
			notes.names = p.lists.add(notes.names, in)
		default:
			if copies += len(target.Decorations()) * len(in.Args); copies > maxGroupCopies {
				p.faults = diag.Errorf(diag.Limit, in.Pos(), "decoration groups give more than %d decorations, which is the limit", maxGroupCopies)
				return
			}
			p.applyGroup(in, target)
		}
	}
	for _, in := range p.Decorated {
		slices.SortStableFunc(in.notes.decorations, compareDecorations)
	}
}

func (p *parser) decorate(target *Inst, d Decoration) {
	notes := p.notesOf(target)
	if notes.decorations == nil {
		p.Decorated = p.lists.add(p.Decorated, target)
	}
	notes.decorations, notes.kinds = p.decorations.add(notes.decorations, d), notes.kinds|1<<(d.Kind%64)
}

// maxGroupCopies bounds the decorations that groups stand for, whose number is the product of two in the module.
const maxGroupCopies = 1 << 22

func (p *parser) applyGroup(in, group *Inst) {
	for i, target := range p.Refs(in) {
		if i == 0 || target == None || target.Op == spirv.OpDecorationGroup || group.Op != spirv.OpDecorationGroup {
			continue
		}
		for _, d := range group.Decorations() {
			if d.ByGroup = true; in.Op == spirv.OpGroupMemberDecorate {
				d.Member = int(in.Arg(i+1) & 0x7fffffff)
			}
			p.decorate(target, d)
		}
	}
}
