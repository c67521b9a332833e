// Package av is a thin layer over FFmpeg's libraries (4.4 to 7): it decodes
// H.264 streams and video files, and encodes H.264 for the simulator.
package av

/*
#cgo pkg-config: libavcodec libavformat libavutil libswscale
#include <errno.h>
#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>

static int drained(int code) { return code == AVERROR(EAGAIN) || code == AVERROR_EOF; }

// Size, format and colour space come from each frame: cameras change them mid-stream.
static int to_rgba(struct SwsContext **scaler, const AVFrame *f, uint8_t *pix) {
	*scaler = sws_getCachedContext(*scaler, f->width, f->height, f->format,
		f->width, f->height, AV_PIX_FMT_RGBA, SWS_BILINEAR, NULL, NULL, NULL);
	if (!*scaler) return AVERROR(EINVAL);
	const int *matrix = sws_getCoefficients(f->colorspace);
	sws_setColorspaceDetails(*scaler, matrix, f->color_range == AVCOL_RANGE_JPEG, matrix, 1, 0, 1 << 16, 1 << 16);
	uint8_t *planes[4] = {pix};
	int strides[4] = {f->width * 4};
	return sws_scale(*scaler, (const uint8_t *const *)f->data, f->linesize, 0, f->height, planes, strides);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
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

func drained(code C.int) bool { return C.drained(code) != 0 }

// Decoder keeps the newest picture of a stream, and converts its colour only
// when asked. It is not safe for concurrent use.
type Decoder struct {
	codec         *C.AVCodecContext
	packet        *C.AVPacket
	newest, spare *C.AVFrame
	scaler        *C.struct_SwsContext
}

// NewH264Decoder returns a decoder for Annex B access units.
func NewH264Decoder() (*Decoder, error) { return newDecoder(C.AV_CODEC_ID_H264, nil) }

func newDecoder(id C.enum_AVCodecID, parameters *C.AVCodecParameters) (*Decoder, error) {
	silence()
	codec := C.avcodec_find_decoder(id)
	if codec == nil {
		return nil, fmt.Errorf("this FFmpeg has no decoder for %s", C.GoString(C.avcodec_get_name(id)))
	}
	d := &Decoder{
		codec:  C.avcodec_alloc_context3(codec),
		packet: C.av_packet_alloc(),
		newest: C.av_frame_alloc(),
		spare:  C.av_frame_alloc(),
	}
	code := C.int(0)
	if parameters != nil {
		code = C.avcodec_parameters_to_context(d.codec, parameters)
	}
	d.codec.thread_count = 1 // Each frame thread would add a frame of delay.
	d.codec.max_pixels = maxPixels
	if code >= 0 {
		code = C.avcodec_open2(d.codec, codec, nil)
	}
	if code < 0 {
		d.Close()
		return nil, failure("opening the decoder", code)
	}
	return d, nil
}

// Decode takes one access unit and reports whether a newer picture came out.
// The stamp travels with its picture through B-frame reordering.
func (d *Decoder) Decode(unit []byte, stamp int64) (bool, error) {
	if len(unit) == 0 {
		return false, nil
	}
	if code := C.av_new_packet(d.packet, C.int(len(unit))); code < 0 {
		return false, failure("decoding", code)
	}
	copy(unsafe.Slice((*byte)(d.packet.data), len(unit)), unit)
	d.packet.pts = C.int64_t(stamp)
	code := C.avcodec_send_packet(d.codec, d.packet)
	C.av_packet_unref(d.packet)
	if code < 0 {
		return false, failure("decoding", code)
	}
	for newer := false; ; newer = true {
		if got, err := d.receive(); !got {
			return newer, err
		}
	}
}

func (d *Decoder) receive() (bool, error) {
	code := C.avcodec_receive_frame(d.codec, d.spare)
	if drained(code) {
		return false, nil
	}
	if code < 0 {
		return false, failure("decoding", code)
	}
	d.newest, d.spare = d.spare, d.newest
	return true, nil
}

// Stamp returns the stamp of the newest picture.
func (d *Decoder) Stamp() int64 { return int64(d.newest.pts) }

// Image converts the newest picture.
func (d *Decoder) Image() (*image.RGBA, error) {
	width, height := int(d.newest.width), int(d.newest.height)
	if width <= 0 || height <= 0 {
		return nil, errors.New("no picture has been decoded")
	}
	// The vector code in libswscale writes a little past the last row.
	const slack = 128
	pix := make([]byte, width*height*4, width*height*4+slack)
	scaler := d.scaler
	code := C.to_rgba(&scaler, d.newest, (*C.uint8_t)(&pix[0]))
	d.scaler = scaler
	if code < 0 {
		return nil, failure("converting colour", code)
	}
	return &image.RGBA{Pix: pix, Stride: width * 4, Rect: image.Rect(0, 0, width, height)}, nil
}

// Close frees the decoder.
func (d *Decoder) Close() {
	C.sws_freeContext(d.scaler)
	C.av_frame_free(&d.newest)
	C.av_frame_free(&d.spare)
	C.av_packet_free(&d.packet)
	C.avcodec_free_context(&d.codec)
}
