// Package av is a thin layer over FFmpeg's libraries (4.4 to 7). It decodes pictures and sound from streams, files and
// USB cameras, and encodes H.264. Nothing in it is safe for concurrent use, but clones of a picture are independent.
package av

/*
#cgo pkg-config: libavcodec libavformat libavutil libswscale libswresample
#cgo LDFLAGS: -lm -ldl
#include <errno.h>
#include <stdlib.h>
#include <libavcodec/avcodec.h>

static int drained(int code) { return code == AVERROR(EAGAIN) || code == AVERROR_EOF; }
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"
)

// maxPixels is the largest picture that is decoded: an 8K frame.
const maxPixels = 7680 * 4320

// Failures reach the user as errors; FFmpeg's own messages would only repeat them.
var silence = sync.OnceFunc(func() { C.av_log_set_level(C.AV_LOG_QUIET) })

func failure(what string, code C.int) error {
	var text [128]C.char
	C.av_strerror(code, &text[0], C.size_t(len(text)))
	return fmt.Errorf("%s: %s", what, C.GoString(&text[0]))
}

// codec is an open decoder or encoder.
type codec struct {
	context *C.AVCodecContext
	packet  *C.AVPacket
}

func codecID(name string) C.enum_AVCodecID {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	if descriptor := C.avcodec_descriptor_get_by_name(text); descriptor != nil {
		return descriptor.id
	}
	return C.AV_CODEC_ID_NONE
}

func openCodec(parameters *C.AVCodecParameters) (codec, error) {
	silence()
	decoder := C.avcodec_find_decoder(parameters.codec_id)
	if decoder == nil {
		return codec{}, fmt.Errorf("this FFmpeg has no decoder for %s", C.GoString(C.avcodec_get_name(parameters.codec_id)))
	}
	c := codec{context: C.avcodec_alloc_context3(decoder), packet: C.av_packet_alloc()}
	code := C.avcodec_parameters_to_context(c.context, parameters)
	c.context.thread_count = 1 // Each frame thread would add a frame of delay.
	c.context.max_pixels = maxPixels
	if code >= 0 {
		code = C.avcodec_open2(c.context, decoder, nil)
	}
	if code < 0 {
		c.close()
		return codec{}, failure("opening the decoder", code)
	}
	return c, nil
}

func (c codec) send(data []byte, stamp int64) error {
	if len(data) == 0 {
		return nil // An empty packet would end the stream.
	}
	code := C.av_new_packet(c.packet, C.int(len(data)))
	if code >= 0 {
		copy(unsafe.Slice((*byte)(c.packet.data), len(data)), data)
		c.packet.pts = C.int64_t(stamp)
		code = C.avcodec_send_packet(c.context, c.packet)
		C.av_packet_unref(c.packet)
	}
	if code < 0 {
		return failure("decoding", code)
	}
	return nil
}

// receive returns a frame for the caller to free, or nil when there is none yet.
func (c codec) receive() (*C.AVFrame, error) {
	frame := C.av_frame_alloc()
	code := C.avcodec_receive_frame(c.context, frame)
	if code >= 0 {
		return frame, nil
	}
	free(frame)
	if C.drained(code) != 0 {
		return nil, nil
	}
	return nil, failure("decoding", code)
}

func free(frame *C.AVFrame) { C.av_frame_free(&frame) }

func (c codec) close() {
	C.av_packet_free(&c.packet)
	C.avcodec_free_context(&c.context)
}

// Decoder turns a stream's access units into pictures.
type Decoder struct{ codec }

// NewDecoder takes "h264" or "hevc", for Annex B, or "mjpeg".
func NewDecoder(name string) (*Decoder, error) {
	parameters := C.avcodec_parameters_alloc()
	defer C.avcodec_parameters_free(&parameters)
	parameters.codec_type, parameters.codec_id = C.AVMEDIA_TYPE_VIDEO, codecID(name)
	c, err := openCodec(parameters)
	if err != nil {
		return nil, err
	}
	return &Decoder{c}, nil
}

// Decode gives each picture that comes out to take, which must close it. The
// stamp travels with its picture through B-frame reordering.
func (d *Decoder) Decode(unit []byte, stamp int64, take func(picture *Picture, stamp int64)) error {
	err := d.send(unit, stamp)
	for err == nil {
		var frame *C.AVFrame
		if frame, err = d.receive(); frame == nil {
			break
		}
		take(&Picture{frame}, int64(frame.pts))
	}
	return err
}

// Close frees the decoder. Its pictures outlive it.
func (d *Decoder) Close() { d.close() }

// Version is that of the FFmpeg that is loaded.
func Version() string { return C.GoString(C.av_version_info()) }
