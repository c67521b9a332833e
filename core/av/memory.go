package av

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void unmap_large_blocks(void) { mallopt(M_MMAP_THRESHOLD, 256 << 10); }
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
static void unmap_large_blocks(void) {}
#endif
*/
import "C"

import (
	"os"
	"runtime/debug"
)

// CollectOften runs the garbage collector early, so that dropped images do not pile up to the size of the live heap.
// Images hold no pointers, so collecting costs little. It affects the whole process, and GOGC overrules it.
func CollectOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}

// UnmapFreedFrames stops glibc from keeping freed frames in each thread's arena. It is for a process that decodes file
// after file; at camera rate, the page faults cost 5% of a core.
func UnmapFreedFrames() { C.unmap_large_blocks() }

// GiveBack returns free memory to the system. glibc would keep it in each thread's arena, so a
// process that lives through many runs would grow as they land on other threads.
func GiveBack() {
	debug.FreeOSMemory()
	C.trim()
}
