package spell

import "github.com/spvkit/spvkit/internal/ir"

func (s *Speller) loc(loc ir.Attr, alias func(ir.Attr) string) {
	info, elems := s.p.M.AttrInfo(loc), s.p.M.Elems(loc)
	inner := func(prefix string, places []ir.Attr, separator, suffix string) {
		s.text(prefix)
		for i, place := range places {
			if i > 0 {
				s.text(separator)
			}
			if alias != nil && alias(place) != "" {
				s.text(alias(place))
			} else if !s.p.Full() {
				s.loc(place, alias)
			}
		}
		s.text(suffix)
	}
	switch {
	case info.Kind == ir.AttrFileLoc:
		s.filePlace(info.Text, info.Bits>>32, info.Bits&0xffffffff)
	case info.Bits == ir.LocUnknown:
		s.text("unknown")
	case info.Bits == ir.LocName:
		if s.p.Out = AppendQuoted(s.p.Out, info.Text); len(elems) > 0 {
			inner("(", elems, "", ")")
		}
	case info.Bits == ir.LocCallSite:
		inner("callsite(", elems, " at ", ")")
	case info.Bits == ir.LocFused:
		inner("fused[", elems, ", ", "]")
	case info.Bits == ir.LocFusedWith:
		s.text("fused<")
		s.attr(elems[0], withType)
		inner(">[", elems[1:], ", ", "]")
	case info.Bits == ir.LocRange:
		s.filePlace(info.Text, s.p.M.AttrInfo(elems[0]).Bits, s.p.M.AttrInfo(elems[1]).Bits)
		s.text(" to ")
		if elems[2] != elems[0] {
			s.attr(elems[2], withoutType)
		}
		s.text(":")
		s.attr(elems[3], withoutType)
	}
}

func (s *Speller) filePlace(file string, line, column uint64) {
	s.p.Out = append(AppendQuoted(s.p.Out, file), ':')
	s.number(line)
	s.text(":")
	s.number(column)
}
