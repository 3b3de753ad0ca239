package wgsl

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/wgsl/check"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

func indexOfPass(passes []pass, name string) int {
	return slices.IndexFunc(passes, func(p pass) bool { return p.name == name })
}

func TestPassesAreInOrder(t *testing.T) {
	passes := new(Translator).newPasses()
	for _, rule := range order {
		if first, then := indexOfPass(passes, rule.first), indexOfPass(passes, rule.then); first < 0 || then <= first {
			t.Errorf("%s must run before %s, because %s", rule.first, rule.then, rule.because)
		}
	}
	var ensured check.Rules
	for _, p := range passes {
		ensured |= p.ensures
	}
	if all := 2*check.Bindings - 1; ensured != all {
		t.Errorf("no pass ensures the rules %b", all&^ensured)
	}
}

// Two neighbours that no rule keeps in order must give the same WGSL either way round.
func TestOrderHasEveryRule(t *testing.T) {
	cases := allCases(t)
	outcome := func(translator *Translator, c testCase) (text string) {
		defer func() {
			if fault := recover(); fault != nil {
				text = fmt.Sprint(fault)
			}
		}()
		sections, _ := translator.Translate(c.m.Clone(), nil, &c.options)
		return string(bytes.Join(sections, nil))
	}
	var usual Translator
	for i := range len(usual.newPasses()) - 1 {
		var swapped Translator
		swapped.passes = swapped.newPasses()
		first, then := swapped.passes[i], swapped.passes[i+1]
		if mustFollow(then.name, []string{first.name}) {
			continue
		}
		swapped.passes[i], swapped.passes[i+1] = then, first
		for name, c := range cases {
			if outcome(&swapped, c) != outcome(&usual, c) {
				t.Errorf("swapping %s and %s changes %s; add a rule to order", first.name, then.name, name)
				break
			}
		}
	}
}

// A pass that leaves its work undone is caught by the rule that it ensures, and is named.
func TestSkippedPassIsCaught(t *testing.T) {
	cases := allCases(t)
	for i, p := range new(Translator).newPasses() {
		if p.ensures&^check.WellFormed == 0 {
			continue
		}
		broken := Translator{VerifyEach: true}
		broken.passes = broken.newPasses()[:i+1]
		broken.passes[i].run = preserving(func(*unit.Unit) {})
		caught := false
		for _, c := range cases {
			broken.Unit.Reset(c.m.Clone(), nil, &c.options)
			pipeline{&broken}.lower()
			err := broken.Unit.Diagnostics.Err()
			caught = caught || err != nil && diag.ListOf(err)[0].Cause == diag.Internal && strings.Contains(err.Error(), "after the pass "+p.name)
		}
		if !caught {
			t.Errorf("no case shows that %s did nothing", p.name)
		}
	}
}

// The passes keep their memory between modules, also after a refusal.
func TestCasesLeaveNoTrace(t *testing.T) {
	cases := allCases(t)
	names := slices.Sorted(maps.Keys(cases))
	alone := map[string]string{}
	for _, name := range names {
		alone[name] = cases[name].report(new(Translator))
	}
	var reused Translator
	random := rand.New(rand.NewPCG(1, 2))
	for range *shuffles {
		random.Shuffle(len(names), reflect.Swapper(names))
		for i, name := range names {
			if got := cases[name].report(&reused); got != alone[name] {
				t.Fatalf("after %q, %s gives\n%s\nand alone\n%s", names[max(i-3, 0):i], name, got, alone[name])
			}
		}
	}
}

var shuffles = flag.Int("shuffles", 8, "in how many orders TestCasesLeaveNoTrace takes the cases")
