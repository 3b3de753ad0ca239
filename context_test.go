package spvkit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spvkit/spvkit"
)

// polled is a context that ends once a function, which it calls at each poll, says so.
type polled struct {
	context.Context
	cancel func()
	ends   func() bool
}

func endsWhen(ends func() bool) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	return &polled{ctx, cancel, ends}
}

func (p *polled) Err() error {
	if p.ends() {
		p.cancel()
	}
	return p.Context.Err()
}

// A route is a call of the library on one input. It returns nil for no result.
type route func(context.Context) (any, error)

func converting(input []byte, options spvkit.Options) route {
	return func(ctx context.Context) (any, error) {
		result, err := spvkit.ConvertContext(ctx, input, options)
		if reflect.ValueOf(result).IsZero() {
			return nil, err
		}
		return result, err
	}
}

// routes returns calls that between them take a module through every stage.
func routes(t testing.TB, assembly []byte) map[string]route {
	binary, mlir := convert(t, assembly, spvkit.Options{To: spvkit.Binary}), convert(t, assembly, spvkit.Options{To: spvkit.MLIR})
	return map[string]route{
		"spv to wgsl":   converting(binary, spvkit.Options{WGSL: spvkit.WGSLOptions{Layout: true}}),
		"spv to spvasm": converting(binary, spvkit.Options{To: spvkit.Assembly}),
		"spvasm to spv": converting(assembly, spvkit.Options{To: spvkit.Binary}),
		"mlir to spv":   converting(mlir, spvkit.Options{To: spvkit.Binary}),
		"passes":        converting(binary, spvkit.Options{To: spvkit.Binary, Passes: "canonicalize,cse,symbol-dce"}),
		"spv to mlir": func(ctx context.Context) (any, error) {
			var text bytes.Buffer
			if _, err := spvkit.ConvertToContext(ctx, &text, binary, spvkit.Options{To: spvkit.MLIR}); err != nil {
				return nil, err
			}
			return text.String(), nil
		},
		"verify": func(ctx context.Context) (any, error) {
			return nil, spvkit.VerifyContext(ctx, binary, spvkit.Options{TargetEnv: "webgpu"})
		},
		"validate": func(ctx context.Context) (any, error) {
			return nil, spvkit.ValidateContext(ctx, binary, spvkit.ValidateOptions{})
		},
		"reflect": func(ctx context.Context) (any, error) {
			module, err := spvkit.ReflectContext(ctx, binary, spvkit.Options{})
			if module == nil {
				return nil, err
			}
			return module, err
		},
	}
}

func isCanceled(err error) bool {
	_, aboutInput := errors.AsType[*spvkit.Error](err)
	return errors.Is(err, context.Canceled) && !aboutInput
}

func manySelections(n int) greedy {
	return greedy{globals: repeat(n, "%k# = OpConstant %t0 1#\n"), body: test + repeat(n,
		"OpSelectionMerge %m# None\nOpBranchConditional %test %b# %m#\n%b# = OpLabel\n%a# = OpIAdd %t0 %x0 %k#\nOpStore %out %a#\nOpBranch %m#\n%m# = OpLabel\n")}
}

func TestContextEndsAtAnyPoll(t *testing.T) {
	for name, call := range routes(t, manySelections(500).text()) {
		total := 0
		spvkit.ForgetWorkers() // the number of polls depends on the memory that a call inherits
		want, err := call(endsWhen(func() bool { total++; return false }))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for last := 1; last <= total; last += 1 + total/30 {
			polls := 0
			spvkit.ForgetWorkers()
			got, err := call(endsWhen(func() bool { polls++; return polls >= last }))
			if got != nil || !isCanceled(err) || polls > last+1 {
				t.Fatalf("%s, ended at poll %d of %d: polled %d times, and gave a %T and the error %v", name, last, total, polls, got, err)
			}
			if got, err := call(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s gives another result after it was ended at poll %d: %v", name, last, err)
			}
		}
	}
}

// callers names the functions on the stack.
func callers() string {
	var names strings.Builder
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		names.WriteString(frame.Function + "\n")
	}
	return names.String()
}

func TestEveryStagePolls(t *testing.T) {
	const n = 4000
	stacks := map[string]int{}
	ctx := endsWhen(func() bool { stacks[callers()]++; return false })
	long := manySelections(n).text()
	calls := routes(t, long)
	calls["hexadecimal"] = converting([]byte(strings.ReplaceAll(fmt.Sprintf("% #x", convert(t, long, spvkit.Options{To: spvkit.Binary})), " ", ",")), spvkit.Options{})
	for name, call := range calls {
		if _, err := call(ctx); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	for _, stage := range []string{
		"input.Detect", "asm.Assemble", "decode.", "verify.", "syntax.Parse", "verify/dialect.", "convert.ToDirect", "convert.ToText", "pass.canonicalize",
		"pass.eliminateCommon", "reflector.", "wgsl/lower/", "wgsl/writer.", "encode.", "asm.Disassemble", "syntax.Print",
		"validate/listing.", "validate/module.", "validate/instruction.",
	} {
		polls := 0
		for stack, count := range stacks {
			if strings.Contains(stack, "/"+stage) {
				polls += count
			}
		}
		if polls < n/1024 {
			t.Errorf("%s polled %d times", stage, polls)
		}
	}
}

func TestContextEndsAfterPass(t *testing.T) {
	input := manySelections(2000).text()
	for _, passes := range []string{"", "canonicalize,cse"} {
		ctx, cancel := context.WithCancel(t.Context())
		var errs []error
		_, err := spvkit.ConvertContext(ctx, input, spvkit.Options{Passes: passes, VerifyEach: true, AfterPass: func(_ string, text func() ([]byte, error)) {
			cancel()
			_, err := text()
			errs = append(errs, err)
		}})
		if cancel(); !isCanceled(err) || len(errs) != 1 || !isCanceled(errs[0]) {
			t.Errorf("passes %q: got the error %v, and %v from the text after each pass", passes, err, errs)
		}
	}
}

func TestContextPastItsDeadline(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, err := spvkit.ConvertToContext(ctx, io.Discard, []byte("no module"), spvkit.Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkStop reports the longest time between two polls, which is how long a call may go on after its context has ended.
// The binaries have 3 to 5 MB.
func BenchmarkStop(b *testing.B) {
	for shape, text := range map[string][]byte{
		"selections": manySelections(40_000).text(),
		"one block":  greedy{body: test + repeat(150_000, "%x@ = OpIMul %t0 %x# %x#\nOpStore %out %x@\n")}.text(),
		"entries":    sharedChain(25_000, computeChain),
	} {
		for name, call := range routes(b, text) {
			b.Run(shape+"/"+name, func(b *testing.B) {
				var longest time.Duration
				for b.Loop() {
					last := time.Now()
					if _, err := call(endsWhen(func() bool { longest, last = max(longest, time.Since(last)), time.Now(); return false })); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(longest.Seconds()*1000, "longest-ms")
			})
		}
	}
}
