package ir

import "github.com/spvkit/spvkit/internal/diag"

// The forms of an AttrLoc, which are its Bits.
const (
	LocUnknown   = iota //
	LocName             // Text; Elems: the place, if it is known
	LocCallSite         // Elems: callee, caller
	LocFused            // Elems
	LocFusedWith        // Elems: any attribute, then the places
	LocRange            // Text (the file); Elems: the line and column of its start and of its end
)

// AppendLoc appends what stands inside "loc(...)". A location inside it is
// written as the name that alias gives, unless alias is nil or that is empty.
func (m *Module) AppendLoc(dst []byte, loc Attr, alias func(Attr) string) []byte {
	s := speller{m: m, out: dst, limit: diag.MaxOutput(m.InputSize)}
	s.loc(loc, alias)
	return s.out
}

func (s *speller) loc(loc Attr, alias func(Attr) string) {
	info, elems := s.m.AttrInfo(loc), s.m.Elems(loc)
	inner := func(prefix string, places []Attr, separator, suffix string) {
		s.text(prefix)
		for i, place := range places {
			if i > 0 {
				s.text(separator)
			}
			if alias != nil && alias(place) != "" {
				s.text(alias(place))
			} else if !s.full() {
				s.loc(place, alias)
			}
		}
		s.text(suffix)
	}
	switch {
	case info.Kind == AttrFileLoc:
		s.filePlace(info.Text, info.Bits>>32, info.Bits&0xffffffff)
	case info.Bits == LocUnknown:
		s.text("unknown")
	case info.Bits == LocName:
		if s.out = AppendQuoted(s.out, info.Text); len(elems) > 0 {
			inner("(", elems, "", ")")
		}
	case info.Bits == LocCallSite:
		inner("callsite(", elems, " at ", ")")
	case info.Bits == LocFused:
		inner("fused[", elems, ", ", "]")
	case info.Bits == LocFusedWith:
		s.text("fused<")
		s.attr(elems[0], withType)
		inner(">[", elems[1:], ", ", "]")
	case info.Bits == LocRange:
		s.filePlace(info.Text, s.m.AttrInfo(elems[0]).Bits, s.m.AttrInfo(elems[1]).Bits)
		s.text(" to ")
		if elems[2] != elems[0] {
			s.attr(elems[2], withoutType)
		}
		s.text(":")
		s.attr(elems[3], withoutType)
	}
}

func (s *speller) filePlace(file string, line, column uint64) {
	s.out = append(AppendQuoted(s.out, file), ':')
	s.number(line)
	s.text(":")
	s.number(column)
}
