package av

/*
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <libavdevice/version.h>
#include <libavformat/avformat.h>
#include <libavutil/time.h>

// libavdevice brings some sixty libraries with it, so only a USB camera loads it.
static int load_devices(void) {
	void *library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
	void (*register_all)(void) = library ? dlsym(library, "avdevice_register_all") : NULL;
	if (register_all) register_all();
	return av_find_input_format("v4l2") != NULL;
}

static int open_device(AVFormatContext **format, const char *path, const char *settings) {
	AVDictionary *options = NULL;
	av_dict_parse_string(&options, settings, "=", ",", 0);
	*format = avformat_alloc_context();
	(*format)->flags |= AVFMT_FLAG_NONBLOCK;
	int code = avformat_open_input(format, path, av_find_input_format("v4l2"), &options);
	av_dict_free(&options);
	return code;
}

static int not_yet(int code) { return code == AVERROR(EAGAIN); }
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"sync"
	"time"
	"unsafe"
)

var loadDevices = sync.OnceValue(func() bool { return C.load_devices() != 0 })

// Device is a V4L2 camera.
type Device struct {
	codec
	format *C.AVFormatContext
}

// OpenDevice starts a camera at the nearest size that it has. It prefers MJPEG,
// since USB 2 is too slow for large raw frames.
func OpenDevice(path string, size image.Point) (*Device, error) {
	silence()
	if !loadDevices() {
		return nil, errors.New("FFmpeg's libavdevice is missing; install libavdevice-dev")
	}
	// mono2abs puts the driver's capture times on the clock of av_gettime.
	settings := fmt.Sprintf("video_size=%dx%d,timestamps=mono2abs", size.X, size.Y)
	format, code := openDevice(path, settings+",input_format=mjpeg")
	if code < 0 {
		format, code = openDevice(path, settings)
	}
	if code < 0 {
		return nil, failure("opening it", code)
	}
	c, err := openCodec((*format.streams).codecpar)
	if err != nil {
		C.avformat_close_input(&format)
		return nil, err
	}
	return &Device{c, format}, nil
}

func openDevice(path, settings string) (format *C.AVFormatContext, code C.int) {
	name, options := C.CString(path), C.CString(settings)
	defer C.free(unsafe.Pointer(name))
	defer C.free(unsafe.Pointer(options))
	code = C.open_device(&format, name, options)
	return format, code
}

// Codec is FFmpeg's name of what the camera sends.
func (d *Device) Codec() string { return C.GoString(C.avcodec_get_name(d.context.codec_id)) }

// Poll returns a picture with the time since its capture, or nil if none is ready.
func (d *Device) Poll() (*Picture, time.Duration, error) {
	code := C.av_read_frame(d.format, d.packet)
	if C.not_yet(code) != 0 {
		return nil, 0, nil
	} else if code < 0 {
		return nil, 0, failure("reading it", code)
	}
	defer C.av_packet_unref(d.packet)
	// The driver has few buffers, and a raw picture would hold on to one.
	if d.packet.flags&C.AV_PKT_FLAG_CORRUPT == 0 && d.send(unsafe.Slice((*byte)(d.packet.data), d.packet.size), 0) == nil {
		if frame, _ := d.receive(); frame != nil {
			return &Picture{frame}, time.Duration(max(C.av_gettime()-d.packet.pts, 0)) * time.Microsecond, nil
		}
	}
	return nil, 0, nil
}

// Close stops the camera.
func (d *Device) Close() {
	d.close()
	format := d.format
	C.avformat_close_input(&format)
}
