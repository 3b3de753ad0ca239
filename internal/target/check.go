package target

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Check returns the first reason why a verified module in the direct form cannot
// run in env, or nothing. It names an op that needs more, if one does; otherwise
// the module only declares more than it uses, and the message says so.
func Check(m *ir.Module, env Env) diag.List {
	header := m.Header(m.Root)
	k := envCheck{env: env, header: header, declared: withImplied(header.Capabilities, implied), c: newCollector(m, m.Root, false)}
	k.c.declared = k.declared
	for _, c := range k.declared {
		if env.hasCapability(c) {
			k.usable = append(k.usable, c)
		}
	}
	for op := range m.Walk(m.Root) {
		if fault := k.op(op); fault != nil {
			return fault
		}
	}
	if fault := k.op(m.Root); fault != nil {
		return fault
	}
	for _, c := range header.Capabilities {
		if !env.hasCapability(c) {
			return diag.Errorf(diag.Unsupported, m.Pos(m.Root), "the module declares the capability %s, which %s does not have; compile it for that target", c, env.Name)
		}
	}
	if header.Version > env.Version {
		return diag.Errorf(diag.Unsupported, m.Pos(m.Root), "the module declares SPIR-V %s, but %s takes up to %s; compile it for that target", header.Version, env.Name, env.Version)
	}
	return nil
}

type envCheck struct {
	env              Env
	header           *ir.Header
	declared, usable []spirv.Capability
	c                *collector
}

func (k *envCheck) op(op ir.Op) diag.List {
	m := k.c.m
	for _, n := range k.c.all(op) {
		lack := k.lack(&n)
		if lack == "" {
			continue
		}
		subject := "it"
		if n.kind != spirv.KindNone {
			subject = fmt.Sprintf("the %s %s", n.kind, n.kind.Format(n.value))
		} else if n.typ != 0 {
			subject = "the type " + m.TypeString(n.typ)
		}
		return diag.List{m.Diagnose(diag.Error, diag.Unsupported, op, "%s %s", subject, lack)}
	}
	return nil
}

// lack says what the environment lacks to meet a need, or returns "".
func (k *envCheck) lack(n *need) string {
	env := k.env
	hasExtension := func(name string) bool { return slices.Contains(k.header.Extensions, name) }
	isUsable := func(c spirv.Capability) bool { return slices.Contains(k.usable, c) }
	switch {
	case env.forbids(n.enumerant):
		return "is not allowed in " + env.Name
	case n.Version > env.Version && n.Version != spirv.VersionNone && !slices.ContainsFunc(extensionsFor(n), hasExtension):
		return fmt.Sprintf("needs SPIR-V %s, but %s takes up to %s", n.Version, env.Name, env.Version)
	case slices.ContainsFunc(n.Capabilities, isUsable):
		return ""
	}
	for _, c := range n.Capabilities {
		if slices.Contains(k.declared, c) {
			return fmt.Sprintf("needs the capability %s, which %s does not have", c, env.Name)
		}
	}
	return ""
}

// extensionsFor returns the extensions that give a thing to earlier versions: its own, or those of its capabilities.
func extensionsFor(n *need) []string {
	extensions := slices.Clone(n.Extensions)
	for _, c := range n.Capabilities {
		extensions = append(extensions, capabilityInfo(c).Extensions...)
	}
	return extensions
}
