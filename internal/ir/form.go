package ir

import "github.com/spvkit/spvkit/internal/diag"

// Form says which of the IR's two forms a module is in. The package's comment describes them.
type Form uint8

// The forms. An empty module is in the direct form.
const (
	DirectForm Form = iota
	TextForm
)

func (f Form) String() string {
	return [...]string{DirectForm: "direct", TextForm: "text"}[f] + " form"
}

// Require returns an internal error unless m is in the given form. Code that takes only one
// form calls it first, since it would misread the other and blame the input.
func (m *Module) Require(form Form) error {
	if m.Form != form {
		return diag.Errorf(diag.Internal, 0, "internal error: the module is in the %s, but the %s is needed; please report it with this input", m.Form, form)
	}
	return nil
}
