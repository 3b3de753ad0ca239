package spvkit_test

import (
	"bytes"
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/spvkit/spvkit"
)

var formats = []spvkit.Format{spvkit.WGSL, spvkit.Binary, spvkit.Assembly, spvkit.MLIR}

// Workers are reused, so a result must depend neither on what came before it nor on what comes after.
func TestConcurrentUse(t *testing.T) {
	modules := samples(t)
	all := func() map[string]spvkit.Result {
		results := map[string]spvkit.Result{}
		for path, module := range modules {
			for _, format := range formats {
				result, err := spvkit.Convert(module, spvkit.Options{To: format, WGSL: spvkit.WGSLOptions{Layout: true}})
				if err != nil {
					t.Errorf("%s to %s: %v", path, format, err)
				}
				results[path+"."+format.String()] = result
			}
			if spvkit.Verify(module[:len(module)*3/4], spvkit.Options{}) == nil {
				t.Errorf("%s: three quarters of it verify", path)
			}
		}
		return results
	}
	want := all()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for name, got := range all() {
				if !reflect.DeepEqual(got, want[name]) {
					t.Errorf("%s differs between runs", name)
				}
			}
		})
	}
	group.Wait()
}

func TestTextIsStable(t *testing.T) {
	for path, module := range samples(t) {
		again := func(text []byte) []byte {
			return convert(t, convert(t, text, spvkit.Options{To: spvkit.Binary}), spvkit.Options{To: spvkit.MLIR})
		}
		if first := again(again(module)); !bytes.Equal(first, again(first)) {
			t.Errorf("%s: its MLIR keeps changing", path)
		}
	}
}

func TestCauses(t *testing.T) {
	for want, c := range map[error]struct {
		input   string
		options spvkit.Options
	}{
		spvkit.ErrInvalid:     {"OpCapability Shader", spvkit.Options{}},
		spvkit.ErrUnsupported: {kernel, spvkit.Options{To: spvkit.Binary, TargetEnv: "webgpu"}},
		spvkit.ErrLimit:       {kernel, spvkit.Options{MaxInputSize: 100}},
	} {
		if _, err := spvkit.Convert([]byte(c.input), c.options); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	_, err := spvkit.Convert([]byte(kernel), spvkit.Options{Passes: "nothing"})
	if _, aboutInput := errors.AsType[*spvkit.Error](err); err == nil || aboutInput {
		t.Errorf("wrong options gave %#v", err)
	}
}

func BenchmarkConvert(b *testing.B) {
	for _, format := range formats {
		b.Run(format.String(), func(b *testing.B) {
			modules, size := benchmarkModules(b)
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				for _, module := range modules {
					if _, err := spvkit.Convert(module, spvkit.Options{To: format}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

// benchmarkModules returns the samples as binaries, and their total size.
func benchmarkModules(b *testing.B) (modules [][]byte, size int64) {
	for _, sample := range samples(b) {
		module := convert(b, sample, spvkit.Options{To: spvkit.Binary})
		modules, size = append(modules, module), size+int64(len(module))
	}
	return modules, size
}

func TestAttributeBeyondI32IsUnsigned(t *testing.T) {
	shader := greedy{
		notes:   blockNotes + "OpDecorate %list ArrayStride 3000000000\n",
		globals: "%list = OpTypeRuntimeArray %t0\n%block = OpTypeStruct %list\n%ptr = OpTypePointer StorageBuffer %block\n%one = OpTypePointer StorageBuffer %t0\n%var = OpVariable %ptr StorageBuffer\n",
		body:    "%at = OpAccessChain %one %var %zero %zero\nOpStore %at %c0\n",
	}
	if text := convert(t, shader.text(), spvkit.Options{}); !bytes.Contains(text, []byte("@size(2999999996u)")) {
		t.Errorf("the size lacks its suffix:\n%s", text)
	}
}

// A binary that is aligned is read in place, and any other from a copy.
func TestInputMayBeAnywhereInMemory(t *testing.T) {
	for path, sample := range samples(t) {
		module := convert(t, sample, spvkit.Options{To: spvkit.Binary})
		original, shifted := bytes.Clone(module), append([]byte{0}, module...)[1:]
		for _, format := range formats {
			if options := (spvkit.Options{To: format}); !bytes.Equal(convert(t, module, options), convert(t, shifted, options)) {
				t.Errorf("%s to %s depends on the alignment", path, format)
			}
		}
		if !bytes.Equal(module, original) {
			t.Errorf("%s was changed", path)
		}
	}
}

// limitedWriter counts the writes to it, and fails once it has no room.
type limitedWriter struct {
	bytes.Buffer
	room, writes int
}

var errFull = errors.New("full")

func (w *limitedWriter) Write(data []byte) (int, error) {
	if w.writes++; w.Len()+len(data) > w.room {
		return 0, errFull
	}
	return w.Buffer.Write(data)
}

func TestConvertTo(t *testing.T) {
	long := greedy{body: repeat(3000, "%a# = OpLoad %t0 %out\n%b# = OpIAdd %t0 %a# %c0\nOpStore %out %b#\n")}.text()
	for _, format := range formats {
		options := spvkit.Options{To: format}
		want := convert(t, long, options)
		w := limitedWriter{room: len(want)}
		if result, err := spvkit.ConvertTo(&w, long, options); err != nil || result.Output != nil || !bytes.Equal(w.Bytes(), want) {
			t.Errorf("%s: got %d bytes and the error %v, want %d bytes", format, w.Len(), err, len(want))
		}
		if format == spvkit.MLIR && w.writes < 3 {
			t.Errorf("%d bytes of MLIR came in %d parts", len(want), w.writes)
		}
		if _, err := spvkit.ConvertTo(&limitedWriter{room: len(want) / 2}, long, options); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v from a full writer", format, err)
		}
	}
}
