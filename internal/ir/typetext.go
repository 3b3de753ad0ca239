package ir

import "fmt"

// TypeString spells t for a message.
func (m *Module) TypeString(t Type) string {
	switch info := m.Info(t); info.Kind {
	case KindVoid:
		return "none"
	case KindBool:
		return "i1"
	case KindInt:
		return fmt.Sprintf("%s%d", [...]string{"i", "si", "ui"}[info.Sign], info.Width)
	case KindFloat:
		return fmt.Sprintf("f%d", info.Width)
	case KindVector:
		return fmt.Sprintf("vector<%dx%s>", info.Len, m.TypeString(info.Elem))
	case KindPointer:
		return fmt.Sprintf("!spirv.ptr<%s, %s>", m.TypeString(info.Elem), info.Storage)
	default:
		return fmt.Sprintf("type %d", t)
	}
}
