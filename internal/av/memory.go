package av

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void unmap_large_blocks(void) { mallopt(M_MMAP_THRESHOLD, 256 << 10); }
#else
static void unmap_large_blocks(void) {}
#endif
*/
import "C"

import "runtime/debug"

// ReleaseFramesEarly is for a process that decodes file after file. Otherwise glibc keeps
// freed frames in each thread's arena, and Go lets them pile up to the size of its live heap.
func ReleaseFramesEarly() {
	C.unmap_large_blocks()
	debug.SetGCPercent(20)
}
