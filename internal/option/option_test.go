package option

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit"
)

func TestApply(t *testing.T) {
	var got spvkit.Options
	for _, setting := range []string{"flip-y", "minify", "werror", "to=mlir", "max-input=2", "spec=3=0.5", "entry=a=b", "bind=0.1[2]:sampler=3.4", "read-write=all"} {
		if err := Apply(&got, setting); err != nil {
			t.Fatal(err)
		}
	}
	want := spvkit.Options{WarningsAsErrors: true, To: spvkit.MLIR, MaxInputSize: 2 << 20, WGSL: spvkit.WGSLOptions{
		FlipY: true, Minify: true, Spec: map[uint32]string{3: "0.5"}, Entry: "a=b", AllReadWrite: true,
		Bindings: map[spvkit.Source]spvkit.Slot{{Slot: spvkit.Slot{Binding: 1}, Element: 2, Role: spvkit.RoleSampler}: {Set: 3, Binding: 4}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"flip-x": `no option "flip-x"`, "lossy=false": "takes no value", "entry": "needs a value", "layers=1=2": "like 0.1", "push-constants=fast": "uniform or immediate",
	} {
		if err := Apply(new(spvkit.Options), setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", setting, err, want)
		}
	}
}

func FuzzApply(f *testing.F) {
	for _, o := range WGSL {
		f.Add(o.Name + "=0.1[2]:sampler=1.2")
	}
	f.Add("sampler=0.0=filter:linear,max-lod:1e3")
	f.Fuzz(func(t *testing.T, setting string) {
		var first, second spvkit.Options
		if Apply(&first, setting) != nil {
			return
		}
		_ = first.Validate() // which must not panic
		if errors.Join(Apply(&second, setting), Apply(&second, setting)) != nil || !cmp.Equal(first, second) {
			t.Errorf("giving %q twice is not as giving it once", setting)
		}
	})
}
