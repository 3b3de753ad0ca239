package cli

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spvkit/spvkit/internal/diag"
)

// doJob does one job, given the content of its input. It returns text for standard error, and why the job failed.
type doJob func(j *job, content []byte) (report []byte, err error)

// eachJob reads and does each job, on all cores, and gives its outcome to done.
func eachJob(jobs []job, limit int, do doJob, done func(i int, report []byte, err error)) {
	var next atomic.Int64
	work := func() {
		var content []byte
		for i := int(next.Add(1) - 1); i < len(jobs); i = int(next.Add(1) - 1) {
			var report []byte
			j, err := &jobs[i], jobs[i].err
			if err == nil {
				content, err = readInput(content, j.path, limit)
			}
			if err == nil {
				report, err = do(j, content)
			}
			done(i, report, err)
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

// runJobs is eachJob that prints what the jobs report, in their order.
func runJobs(jobs []job, limit int, do doJob) error {
	var failed atomic.Int64
	progress := newProgress(len(jobs))
	eachJob(jobs, limit, do, func(i int, report []byte, err error) {
		if err != nil {
			failed.Add(1)
			report = appendError(report, diag.Source{Name: displayName(jobs[i].path)}, err)
		}
		progress.finish(i, report)
	})
	progress.clear()

	if failed.Load() == 0 {
		return nil
	}
	if len(jobs) > 1 {
		fmt.Fprintf(os.Stderr, "spvkit: %d of %d inputs were refused\n", failed.Load(), len(jobs))
	}
	return errRefused
}
