package spvkit

// A retention decides whether a worker may keep its memory for the next call. It may keep what
// its recent inputs account for, so a run of large shaders reuses it, but the memory goes
// once the inputs have become small, or if a small input has asked for much.
type retention struct {
	recent int // the size of the largest input, which fades with each call
}

// These count what worker.footprint does. With its side tables a worker holds about twice that.
const (
	alwaysKept      = 4 << 20
	keptPerByte     = 48
	mostKept        = 256 << 20
	fadeDenominator = 32
)

// allows notes a call, and reports whether the worker may stay as large as it now is.
func (r *retention) allows(inputSize, footprint int) bool {
	r.recent = max(min(inputSize, mostKept/keptPerByte), r.recent-r.recent/fadeDenominator)
	return footprint <= alwaysKept+keptPerByte*r.recent
}
