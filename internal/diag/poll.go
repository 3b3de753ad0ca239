package diag

import "context"

// A Poller stops work when a context ends, by a panic with [Stopped], which Catch lets pass.
// Any loop that is as long as the input is large ticks one, unless it calls something that
// does. The zero Poller never stops anything.
type Poller struct {
	left int // ticks until the next poll
	ctx  context.Context
}

// Stopped is the panic of a Poller. Whatever it unwinds may be left in any state.
type Stopped struct{ Err error }

// pollInterval is the number of ticks between two polls.
const pollInterval = 1024

// NewPoller returns a Poller for ctx.
func NewPoller(ctx context.Context) Poller { return Poller{pollInterval, ctx} }

// Tick counts a small piece of work, such as visiting an op, and polls now and then.
func (p *Poller) Tick() {
	if p.left--; p.left < 0 {
		p.Poll()
	}
}

// Ticks counts several pieces of work at once.
func (p *Poller) Ticks(n int) {
	if p.left -= n; p.left < 0 {
		p.Poll()
	}
}

// TickAt is a cheaper Tick for a loop that visits each handle once. It counts nothing, but polls at
// one handle in pollInterval, picked by Fibonacci hashing so that no stride passes them all by.
func (p *Poller) TickAt(handle uint32) {
	if handle*0x9e3779b1 < 1<<32/pollInterval {
		p.Poll()
	}
}

// Poll stops the work if the context has ended.
//
//go:noinline
func (p *Poller) Poll() {
	if p.left = pollInterval; p.ctx == nil {
		return
	}
	if err := p.ctx.Err(); err != nil {
		panic(Stopped{err})
	}
}
