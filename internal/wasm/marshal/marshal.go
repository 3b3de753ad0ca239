// Package marshal writes JSON as encoding/json does, which would add 60 KB to the download of spvkit/wgsl.
// It assumes plain data with tags: no interfaces, no methods that matter, and only finite numbers.
package marshal

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/sorting"
)

// JSON returns the text of a value.
func JSON(value any) []byte { return appendValue(nil, reflect.ValueOf(value)) }

func appendValue(text []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return append(text, "null"...)
	case kind == reflect.Pointer:
		return appendValue(text, v.Elem())
	case kind == reflect.String:
		return appendString(text, v.String())
	case kind == reflect.Struct:
		return closed(appendFields(append(text, '{'), v), '}')
	case kind == reflect.Slice || kind == reflect.Array:
		text = append(text, '[')
		for i := range v.Len() {
			text = append(appendValue(text, v.Index(i)), ',')
		}
		return closed(text, ']')
	case kind == reflect.Map:
		var keys []string
		for _, key := range v.MapKeys() {
			keys = append(keys, key.String())
		}
		sorting.Ascending(keys)
		text = append(text, '{')
		for _, key := range keys {
			text = appendMember(text, key, v.MapIndex(reflect.ValueOf(key)))
		}
		return closed(text, '}')
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	}
	return fmt.Append(text, v)
}

func appendFields(text []byte, v reflect.Value) []byte {
	for i := range v.NumField() {
		declared, field := v.Type().Field(i), v.Field(i)
		name, omit, _ := strings.Cut(declared.Tag.Get("json"), ",")
		switch {
		case (declared.Anonymous || omit != "") && field.IsZero(), omit == "omitempty" && field.Kind() == reflect.Slice && field.Len() == 0:
		case declared.Anonymous:
			text = appendFields(text, reflect.Indirect(field))
		default:
			text = appendMember(text, name, field)
		}
	}
	return text
}

func appendMember(text []byte, name string, v reflect.Value) []byte {
	return append(appendValue(append(appendString(text, name), ':'), v), ',')
}

// closed ends a list, in the place of its last comma.
func closed(text []byte, bracket byte) []byte {
	if text[len(text)-1] == ',' {
		text = text[:len(text)-1]
	}
	return append(text, bracket)
}

func appendString(text []byte, s string) []byte {
	text = append(text, '"')
	for _, c := range s {
		if c < ' ' || c == '"' || c == '\\' {
			text = fmt.Appendf(text, `\u%04x`, c)
		} else {
			text = append(text, string(c)...)
		}
	}
	return append(text, '"')
}
