package pass

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Parse reads a pipeline as MLIR writes it. The names of ops may be left out:
//
//	builtin.module(spirv.module(inline{default-pipeline=cse}, spirv-update-vce))
//	canonicalize,cse
func Parse(pipeline string) (Pipeline, error) {
	p := parser{rest: pipeline}
	steps, err := p.list(0)
	if err == nil && p.rest != "" {
		err = fmt.Errorf("expected ',' before %q", p.rest)
	}
	if err != nil {
		return nil, fmt.Errorf("pass pipeline: %w", err)
	}
	return steps, nil
}

type parser struct{ rest string }

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), prefix)
	return found
}

func (p *parser) list(depth int) (Pipeline, error) {
	if depth > diag.MaxTextNesting {
		return nil, errors.New("too deeply nested")
	}
	if p.rest = strings.TrimSpace(p.rest); p.rest == "" || p.rest[0] == ')' {
		return nil, nil
	}
	var steps Pipeline
	for more := true; more; more = p.take(",") {
		end := strings.IndexAny(p.rest+",", ",(){}")
		name := strings.TrimSpace(p.rest[:end])
		p.rest = p.rest[end:]
		var s step
		var err error
		if p.take("(") {
			s, err = p.nested(name, depth)
		} else {
			s.pass, err = p.pass(name)
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func (p *parser) nested(name string, depth int) (s step, err error) {
	s.name, s.on = name, opname.Op(name)
	if s.on == spirv.OpNone && (mlir.NamesModule(name) || mlir.NamesFunction(name)) {
		s.on = spirv.OpForeign
	} else if !isIsolated(s.on) && name != "any" {
		return s, fmt.Errorf("%q is no op that holds others; use builtin.module, spirv.module, spirv.func, func.func, gpu.module or any", name)
	}
	if s.nested, err = p.list(depth + 1); err == nil && !p.take(")") {
		err = fmt.Errorf("expected ')' to close %q", name+"(")
	}
	return s, err
}

func (p *parser) pass(name string) (pass, error) {
	found, ok := passNamed(name)
	if !ok {
		return found, fmt.Errorf("'%s' does not refer to a registered pass or pass pipeline; the passes are %s", name, strings.Join(Names(), ", "))
	}
	options, err := p.options()
	switch {
	case err != nil:
	case found.configure != nil:
		found.run, err = found.configure(options)
	case len(options) > 0:
		err = options[0].unknown()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return found, err
}

// option is one of the name=value between the braces after a pass.
type option struct{ name, value string }

func (o option) unknown() error { return fmt.Errorf("no such option %s", o.name) }

func (o option) flag() (bool, error) {
	return o.value != "false" && o.value != "0", o.oneOf("true", "false", "1", "0", "")
}

func (o option) number() (int, error) {
	n, err := strconv.Atoi(o.value)
	if err != nil {
		return 0, fmt.Errorf("%s is %q, and must be a number", o.name, o.value)
	}
	return n, nil
}

func (o option) oneOf(values ...string) error {
	if !slices.Contains(values, o.value) {
		return fmt.Errorf("%s is %q, and must be one of %q", o.name, o.value, values)
	}
	return nil
}

func (p *parser) options() (options []option, err error) {
	if !p.take("{") {
		return nil, nil
	}
	for !p.take("}") {
		end := wordEnd(p.rest)
		if end <= 0 {
			return nil, errors.New("missing closing '}' while processing pass options")
		}
		name, value, _ := strings.Cut(p.rest[:end], "=")
		if len(value) >= 2 && strings.ContainsRune(`'"{`, rune(value[0])) {
			value = value[1 : len(value)-1]
		}
		options, p.rest = append(options, option{name, value}), p.rest[end:]
	}
	return options, nil
}

// wordEnd finds the first space or closing brace outside quotes and braces, or returns -1.
func wordEnd(text string) int {
	var quote rune
	depth := 0
	for i, c := range text {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case depth == 0 && (c == ' ' || c == '}'):
			return i
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	return -1
}
