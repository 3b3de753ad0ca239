package unit

import (
	"strings"
	"testing"
)

func TestParseSampler(t *testing.T) {
	for text, want := range map[string]Sampler{
		"": {MaxLod: NoMaxLod},
		"filter:linear, address:edge, address-v:border, border:white": {Filter: Linear, Address: [3]Address{Edge, ClampToBorder, Edge}, Border: 2, MaxLod: NoMaxLod},
		"mipmap:linear,min-lod:1,max-lod:1000,lod-bias:-0.5":          {Mipmap: Linear, MinLod: 1, MaxLod: NoMaxLod, LodBias: -0.5},
	} {
		if got, err := ParseSampler(text); got != want || err != nil {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	for text, named := range map[string]string{
		"wrap:edge": `"wrap"`, "filter:cubic": `"cubic"`, "filter": "filter", "min-lod:nan": `"nan"`, "min-lod:2,max-lod:1": "max-lod",
		"unnormalized:true": "address-u", "unnormalized:true,address:edge,mipmap:linear": "mipmap", "unnormalized:true,address:edge,max-lod:1": "max-lod",
	} {
		if _, err := ParseSampler(text); err == nil || !strings.Contains(err.Error(), named) {
			t.Errorf("%q gives %v, which does not name %s", text, err, named)
		}
	}
}

func FuzzParseSampler(f *testing.F) {
	f.Add("filter:linear,address-w:mirror-edge,min-lod:0.5,max-lod:4,reduction:max")
	f.Add("unnormalized:true,lod-bias:1e9")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseSampler(text)
		if err == nil && (!(s.MinLod <= s.MaxLod) || s.MaxLod > NoMaxLod || s.Address[2] > MirrorEdge) {
			t.Errorf("%q gives %+v", text, s)
		}
	})
}
