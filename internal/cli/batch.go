package cli

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spvkit/spvkit/internal/diag"
)

// outcome is what a job comes to.
type outcome struct {
	warnings []byte // for standard error
	outputs  []output
	err      error
}

// doJob does one job. It may append outputs to room, which keeps them until they are written.
type doJob func(j *job, content []byte, room *bytes.Buffer) outcome

// batch is jobs that are being done on all cores.
type batch struct {
	jobs         []job
	limit        int
	do           doJob
	workers      int
	next, failed atomic.Int64
	progress     *progress
}

// runJobs reads, does and writes each job, and prints what they report in their order.
func runJobs(jobs []job, limit int, do doJob) error {
	b := batch{jobs: jobs, limit: limit, do: do, workers: min(runtime.GOMAXPROCS(0), len(jobs)), progress: newProgress(len(jobs))}
	if len(jobs) > 1 {
		postponeCollection()
	}
	var group sync.WaitGroup
	for range b.workers - 1 {
		group.Go(b.work)
	}
	b.work()
	group.Wait()
	b.progress.clear()

	if b.failed.Load() == 0 {
		return nil
	}
	if len(jobs) > 1 {
		fmt.Fprintf(os.Stderr, "spvkit: %d of %d inputs were refused\n", b.failed.Load(), len(jobs))
	}
	return errRefused
}

// A worker reads many small inputs, then does them, then writes them. Going to the file
// system between every two would empty the processor's caches, and take half as long again.
const (
	roundJobs  = 512
	roundBytes = 1 << 20
	// A large input ends its round, so that few large outputs wait in memory.
	largeInput = 256 << 10
)

// step is one job of a round.
type step struct {
	index   int
	content []byte
	outcome
}

func (b *batch) work() {
	// Room that is never written takes no physical memory.
	size := min(min(len(b.jobs), roundJobs)*usualSize, roundBytes+largeInput)
	memory, room := make([]byte, 0, size), bytes.NewBuffer(make([]byte, 0, size))
	round := make([]step, 0, min(roundJobs, len(b.jobs)))
	for {
		// Rounds get shorter towards the end, so that the workers finish together.
		most := min(roundJobs, 1+(len(b.jobs)-int(b.next.Load()))/(2*b.workers))
		var last []byte
		for round, memory = round[:0], memory[:0]; len(round) < most && len(memory) < roundBytes && len(last) < largeInput; {
			s := step{index: int(b.next.Add(1) - 1)}
			if s.index >= len(b.jobs) {
				break
			}
			if s.err = b.jobs[s.index].err; s.err == nil {
				start := len(memory)
				memory, s.err = appendInput(memory, &b.jobs[s.index], b.limit)
				s.content = memory[start:]
			}
			round, last = append(round, s), s.content
		}
		if len(round) == 0 {
			return
		}
		for i := range round {
			if s := &round[i]; s.err == nil {
				s.outcome = b.do(&b.jobs[s.index], s.content, room)
			}
		}
		for i := range round {
			b.finish(&round[i])
		}
		clear(round)
		room.Reset()
		if int(b.next.Load()) < len(b.jobs) {
			collectAfterLarge(last)
		}
	}
}

func (b *batch) finish(s *step) {
	if s.err == nil {
		s.err = writeOutputs(s.outputs...)
	}
	if s.err != nil {
		b.failed.Add(1)
		s.warnings = appendError(s.warnings, diag.Source{Name: displayName(b.jobs[s.index].path)}, s.err)
	}
	b.progress.finish(s.index, s.warnings)
}
