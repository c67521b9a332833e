package av

/*
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

static int open_x264(AVCodecContext **out, int width, int height, int fps) {
	const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
	if (!codec) return AVERROR_ENCODER_NOT_FOUND;
	AVCodecContext *c = *out = avcodec_alloc_context3(codec);
	c->width = width;
	c->height = height;
	c->pix_fmt = AV_PIX_FMT_YUV420P;
	c->time_base = (AVRational){1, fps};
	c->gop_size = fps;
	c->thread_count = 1;
	av_opt_set(c->priv_data, "preset", "ultrafast", 0);
	av_opt_set(c->priv_data, "tune", "zerolatency", 0);
	av_opt_set(c->priv_data, "crf", "21", 0);
	return avcodec_open2(c, codec, NULL);
}
*/
import "C"

import (
	"fmt"
	"image"
	"unsafe"
)

// Encoder makes H.264 with no delay and a keyframe each second.
type Encoder struct {
	codec
	size   image.Point
	frames int
}

// NewH264Encoder returns an encoder for pictures of one size.
func NewH264Encoder(size image.Point, fps int) (*Encoder, error) {
	silence()
	var context *C.AVCodecContext
	code := C.open_x264(&context, C.int(size.X), C.int(size.Y), C.int(fps))
	e := &Encoder{codec: codec{context, C.av_packet_alloc()}, size: size}
	if code < 0 {
		e.Close()
		return nil, failure("opening libx264", code)
	}
	return e, nil
}

// Encode takes a picture from PictureOf, and returns an Annex B access unit.
func (e *Encoder) Encode(picture *Picture) ([]byte, error) {
	if picture.Size() != e.size {
		return nil, fmt.Errorf("encoding: the picture is %v, not %v", picture.Size(), e.size)
	}
	e.frames++
	picture.frame.pts = C.int64_t(e.frames)
	code := C.avcodec_send_frame(e.context, picture.frame)
	if code >= 0 {
		code = C.avcodec_receive_packet(e.context, e.packet)
	}
	if code < 0 {
		return nil, failure("encoding", code)
	}
	defer C.av_packet_unref(e.packet)
	return C.GoBytes(unsafe.Pointer(e.packet.data), e.packet.size), nil
}

// Close frees the encoder.
func (e *Encoder) Close() { e.close() }
