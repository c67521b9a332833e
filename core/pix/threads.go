package pix

// #cgo pkg-config: opencv4
// void pix_use_one_thread(void);
import "C"

// Our pictures are small, and OpenCV's workers would burn more CPU waiting
// than they save. A robot's board has other uses for its cores.
func init() { C.pix_use_one_thread() }
