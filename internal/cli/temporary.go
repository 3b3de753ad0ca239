package cli

import (
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"sync"
	"syscall"
)

// temporaries is the temporary files that there are, so that a signal leaves none behind.
var temporaries struct {
	files sync.Map // with *os.File as keys
	// renaming is held for reading while files are made or take their names. A signal waits for that.
	renaming sync.RWMutex
}

// createTemporary makes a hidden file in a folder, which is empty or ends in a separator.
// Unlike that of os.CreateTemp, it has the permissions of any new file.
func createTemporary(folder string) (*os.File, error) {
	watchSignals()
	temporaries.renaming.RLock()
	defer temporaries.renaming.RUnlock()
	file, err := os.OpenFile(folder+".spvkit-"+strconv.FormatUint(rand.Uint64(), 32), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		temporaries.files.Store(file, nil)
	}
	return file, err
}

func removeTemporary(file *os.File) {
	file.Close()
	os.Remove(file.Name())
	temporaries.files.Delete(file)
}

// hangUp is SIGHUP, which package syscall does not name on every system.
const hangUp = syscall.Signal(1)

// watchSignals has the signals that end the command remove its temporary files first.
var watchSignals = sync.OnceFunc(func() {
	if runtime.GOARCH == "wasm" { // which has no signals
		return
	}
	signals := make(chan os.Signal, 1)
	for _, s := range [...]os.Signal{os.Interrupt, syscall.SIGTERM, hangUp} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		temporaries.renaming.Lock()
		for file := range temporaries.files.Range {
			removeTemporary(file.(*os.File))
		}
		os.Exit(128 + int(number))
	}()
})
