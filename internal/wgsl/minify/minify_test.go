package minify

import (
	"fmt"
	"strings"
	"testing"
)

func shorten(text string) string {
	return string(Append(nil, text, func(word string) bool { return word == "as" || word == "fn" }, func() {}))
}

func TestAppend(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"numbers", "const k = array(0.5, 1.0, 1.0f, 0.0, 2.50h, 1e+09, 1.5e-06f, 1e+00, 10, 10u, 0x1e-1, 0x1p-3);",
			"const a=array(.5,1.,1f,0.,2.5h,1e9,1.5e-6f,1e0,10,10u,0x1e-1,0x1p-3);"},
		{"spaces that part tokens", "fn f(p: ptr<function, f32>) { // a comment\n  var v: vec2<f32> = vec2(1 - -*p, 1 / *p);\n  return;\n}",
			"fn a(a:ptr<function,f32>){var b:vec2<f32> =vec2(1- -*a,1/ *a);return;}"},
		{"names that the host uses", "override a: f32;\nvar<storage, read> data: f32;\n@fragment\nfn b(x: f32) { _ = a + data + x; }",
			"override a:f32;var<storage>c:f32;@fragment fn b(b:f32){_=a+c+b;}"},
		{"words with a meaning in their place", "diagnostic(off, x);\nvar<private> off: f32;\nfn f(@builtin(position) @interpolate(flat) position: f32, flat: f32,) {}",
			"diagnostic(off,x);var<private>a:f32;fn b(@builtin(position)@interpolate(flat)a:f32,b:f32){}"},
		{"members", "struct S { a: f32, xy: f32, fract: f32, length: f32, }\nfn f(s: S) -> f32 { return length(s.length) + s.xy + modf(s.a).fract; }",
			"struct a{a:f32,xy:f32,fract:f32,b:f32}fn b(b:a)->f32{return length(b.b)+b.xy+modf(b.a).fract;}"},
		{"a local hides a global", "var<private> x: f32;\nfn f(x: f32) -> f32 { return x; }\nfn g(y: f32) -> f32 { return f(x + y); }",
			"var<private>a:f32;fn b(a:f32)->f32{return a;}fn c(c:f32)->f32{return b(a+c);}"},
	} {
		if got := shorten(c.text); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestManyNames(t *testing.T) {
	const count = 5000
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "const constant%d = 1;\n", i)
	}
	got := shorten(text.String() + "const last = constant4999 + constant4999;")
	seen := map[string]bool{"as": true, "fn": true}
	for _, declaration := range strings.Split(got, "const ")[1:] {
		name, _, _ := strings.Cut(declaration, "=")
		if seen[name] || len(name) > 3 {
			t.Fatalf("the name %s is taken or too long", name)
		}
		seen[name] = true
	}
	if !strings.HasSuffix(got, "=a+a;") {
		t.Errorf("the commonest name is not the first: %s", got[len(got)-20:])
	}
}
