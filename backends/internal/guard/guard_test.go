package guard_test

import (
	"context"
	"strings"
	"testing"

	"github.com/quboc/quboc/backends/internal/guard"
)

func TestAPanicOnAnyThreadStopsTheOthers(t *testing.T) {
	const threads = 3
	for faulty := range threads {
		ctx, stop := context.WithCancel(t.Context())
		err := func() (err error) {
			defer guard.Recover(&err)
			guard.Parallel(threads, stop, func(thread int) {
				if thread == faulty {
					panic("the fault")
				}
				<-ctx.Done()
			})
			return nil
		}()
		if err == nil || !strings.Contains(err.Error(), "the fault") {
			t.Errorf("a panic on thread %d gives %v", faulty, err)
		}
	}
}
