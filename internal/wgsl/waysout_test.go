package wgsl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// waysOut has each flag that a refusal can name, and does as the message says. It is given the numbers in the flag's value.
var waysOut = map[string]func(o *unit.Options, n []uint32){
	`--lossy`:                        func(o *unit.Options, _ []uint32) { o.Lossy = true },
	`--sampler (\d+)\.(\d+)=KEY`:     func(o *unit.Options, n []uint32) { o.Samplers = at(n, sampler01("")[slot01]) },
	`--sampler (\d+)\.(\d+)=max-lod`: func(o *unit.Options, n []uint32) { o.Samplers = at(n, sampler01("max-lod:0")[slot01]) },
	`--array-size (\d+)\.(\d+)=N`:    func(o *unit.Options, n []uint32) { o.ArraySizes, o.Lossy = at(n, uint32(2)), true },
	`--storage-format (\d+)\.(\d+)=`: func(o *unit.Options, n []uint32) { o.StorageFormats = at(n, spirv.ImageFormatRgba8) },
	`--layers (\d+)\.(\d+)=N`:        func(o *unit.Options, n []uint32) { o.Layers = at(n, uint32(2)) },
	`--group (\d+)=`:                 func(o *unit.Options, n []uint32) { o.Groups = map[uint32]uint32{n[0]: 3} },
	`--bind (\d+)\.(\d+)=GROUP`: func(o *unit.Options, n []uint32) {
		o.Bindings = map[unit.Source]unit.Slot{{Slot: unit.Slot{Set: n[0], Binding: n[1]}}: {Set: 3, Binding: 77}}
	},
}

func at[V any](n []uint32, value V) map[unit.Slot]V {
	return map[unit.Slot]V{{Set: n[0], Binding: n[1]}: value}
}

// Doing as a refusal says must leave no error at its place. Where it names two flags, either must do.
func TestWaysOutWork(t *testing.T) {
	var translator Translator
	errorsOf := func(c testCase) diag.List {
		_, _ = translator.Translate(c.m.Clone(), nil, &c.options)
		return slices.DeleteFunc(translator.Unit.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
	tried := map[string]bool{}
	for name, c := range allCases(t) {
		for _, refusal := range errorsOf(c) {
			for pattern, follow := range waysOut {
				found := regexp.MustCompile(pattern).FindStringSubmatch(refusal.Message)
				if found == nil || strings.Contains(refusal.Message, "=N and --lossy") && pattern == "--lossy" {
					continue
				}
				var numbers []uint32
				for _, digits := range found[1:] {
					n, _ := strconv.Atoi(digits)
					numbers = append(numbers, uint32(n))
				}
				changed := c
				follow(&changed.options, numbers)
				for _, left := range errorsOf(changed) {
					if left.Pos == refusal.Pos {
						t.Errorf("%s: after %s, %s", name, found[0], left.Message)
					}
				}
				tried[pattern] = true
			}
		}
	}
	for pattern := range waysOut {
		if !tried[pattern] {
			t.Errorf("no refusal names %s", pattern)
		}
	}
}
