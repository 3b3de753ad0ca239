package option

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit"
)

func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}

// addPair adds "KEY=VALUE" to a table.
func addPair[K comparable, V any](table *map[K]V, text string, parseKey func(string) (K, error), parseValue func(string) (V, error)) error {
	left, right, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("expected = and a value after it")
	}
	key, err := parseKey(strings.TrimSpace(left))
	if err != nil {
		return err
	}
	value, err := parseValue(strings.TrimSpace(right))
	put(table, key, value)
	return err
}

func addSlot(table *map[spvkit.Slot]bool, text string) error {
	slot, err := parseSlot(text)
	put(table, slot, true)
	return err
}

func parseText(text string) (string, error) {
	if text == "" {
		return "", errors.New("expected a value after =")
	}
	return text, nil
}

func parseNumber(text string) (uint32, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("expected a number, not %q", text)
	}
	return uint32(n), nil
}

func parseLength(text string) (uint32, error) {
	n, err := parseNumber(text)
	if err == nil && n == 0 {
		err = errors.New("the length must be at least 1")
	}
	return n, err
}

func parseSlot(text string) (spvkit.Slot, error) {
	left, right, _ := strings.Cut(text, ".")
	set, setErr := parseNumber(left)
	binding, bindingErr := parseNumber(right)
	if setErr != nil || bindingErr != nil {
		return spvkit.Slot{}, fmt.Errorf("expected two numbers like 0.1, not %q", text)
	}
	return spvkit.Slot{Set: set, Binding: binding}, nil
}

// ParseSource reads "push", "draw", or SET.BINDING with an optional [ELEMENT] and :ROLE.
func ParseSource(text string) (source spvkit.Source, err error) {
	if text == "push" || text == "draw" {
		return spvkit.Source{PushConstants: text == "push", DrawParameters: text == "draw"}, nil
	}
	text, role, hasRole := strings.Cut(text, ":")
	switch {
	case role == "sampler":
		source.Role = spvkit.RoleSampler
	case role == "comparison":
		source.Role = spvkit.RoleComparison
	case role == "nearest":
		source.Role = spvkit.RoleNearest
	case hasRole:
		return source, fmt.Errorf("the role is sampler, comparison or nearest, not %q", role)
	}
	if rest, ok := strings.CutSuffix(text, "]"); ok {
		var element string
		text, element, _ = strings.Cut(rest, "[")
		if source.Element, err = parseNumber(element); err != nil {
			return source, err
		}
	}
	source.Slot, err = parseSlot(text)
	return source, err
}

// isSecond reports which of two words a value is.
func isSecond(text, first, second string) (bool, error) {
	if text != first && text != second {
		return false, fmt.Errorf("it is %s or %s", first, second)
	}
	return text == second, nil
}
