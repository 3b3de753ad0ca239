package ir

// TargetEnv returns the spirv.target_env attribute of a module in the text
// form, or else that of the nearest op around it that has one, or zero.
func (m *Module) TargetEnv(module Op) Attr {
	for ; module != 0; module = m.Parent(module) {
		if env := m.Attr(module, "spirv.target_env"); env != 0 {
			return env
		}
	}
	return 0
}
