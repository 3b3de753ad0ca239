package ir

import (
	"fmt"
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Label names a value in a message: by the shader's name, else by its id, else by its instruction.
func (m *Module) Label(v Value) string {
	switch {
	case m.Name(v) != "":
		return strconv.Quote(m.Name(v))
	case m.ID(v) != 0:
		return "%" + strconv.FormatUint(uint64(m.ID(v)), 10)
	}
	return m.Code(v).String()
}

// Describe says which instruction op is, in the shader's own terms:
//
//	OpLoad %12 of "albedo" in function "main" (sky.frag:14)
func (m *Module) Describe(op Op) string {
	text := m.Code(op).String()
	if m.Name(op) != "" || m.ID(op) != 0 {
		text += " " + m.Label(op)
	}
	if subject := m.subject(op); subject != 0 {
		text += " of " + m.Label(subject)
	}
	if function := m.Function(op); function != 0 {
		text += " in function " + m.Label(function)
	}
	if loc := m.AttrInfo(m.Loc(op)); loc.Kind == AttrFileLoc {
		file := strconv.Quote(loc.Text)
		text += fmt.Sprintf(" (%s:%d)", file[1:len(file)-1], loc.Bits>>32)
	}
	return text
}

// subject returns the named thing that an unnamed op works on, or zero.
func (m *Module) subject(op Op) Value {
	const reach = 4
	if m.Name(op) != "" {
		return 0
	}
	for range reach {
		if op = m.Arg(op, 0); m.Name(op) != "" {
			return op
		}
		if code := m.Code(op); code != spirv.OpLoad && code != spirv.OpAccessChain && code != spirv.OpSampledImage && code != spirv.OpAddressOf {
			break
		}
	}
	return 0
}

// Diagnose returns a diagnostic at op whose message starts by describing it.
func (m *Module) Diagnose(severity diag.Severity, cause diag.Cause, op Op, format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Severity: severity, Cause: cause, Pos: m.Pos(op), Message: m.Describe(op) + ": " + fmt.Sprintf(format, args...)}
}

// InternalError returns the error for a bug in spvkit that shows at op.
func (m *Module) InternalError(op Op, format string, args ...any) error {
	return diag.List{m.Diagnose(diag.Error, diag.Internal, op, "internal error: "+format+"; please report it with this input", args...)}
}
