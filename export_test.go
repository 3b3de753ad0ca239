package spvkit

import "sync"

// ForgetWorkers makes the next call start with no memory of earlier ones. No call may be running.
func ForgetWorkers() { workers = sync.Pool{New: workers.New} }
