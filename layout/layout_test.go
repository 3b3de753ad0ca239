package layout_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/layout"
)

// The file was written by the first release. Never regenerate it.
func TestVersion1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	var file layout.File
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		t.Fatal(err)
	}
	snapshot.KeepsJSON(t, stored, file)
}

// fieldsOf adds the JSON name of every field in t.
func fieldsOf(t reflect.Type, names map[string]bool) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		fieldsOf(t.Elem(), names)
	case reflect.Struct:
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				names[name] = true
			}
			fieldsOf(field.Type, names)
		}
	}
}

// propertiesOf adds every property that a schema describes.
func propertiesOf(schema any, names map[string]bool) {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	for name := range properties {
		names[name] = true
	}
	for _, part := range object {
		propertiesOf(part, names)
	}
}

func TestSchemaHasEveryField(t *testing.T) {
	text, err := os.ReadFile("schema.json")
	var schema any
	if err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatal("schema.json is unreadable")
	}
	fields, properties := map[string]bool{}, map[string]bool{}
	fieldsOf(reflect.TypeFor[layout.File](), fields)
	propertiesOf(schema, properties)
	if diff := cmp.Diff(fields, properties); diff != "" {
		t.Errorf("-fields +properties:\n%s", diff)
	}
}
