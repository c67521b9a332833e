package av

// #include <libavutil/avutil.h>
import "C"

// Version is that of the FFmpeg that is loaded.
func Version() string { return C.GoString(C.av_version_info()) }
