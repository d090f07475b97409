package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeFirstCollection lets the heap reach 16 MB before the collector starts, and not 4 MB.
// Its first few cycles free little, and are a tenth of the time of a short run.
func postponeFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
