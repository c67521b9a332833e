package av

/*
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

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

static int from_rgba(struct SwsContext *scaler, const uint8_t *pix, int stride, AVFrame *f) {
	int code = av_frame_make_writable(f);
	const uint8_t *planes[4] = {pix};
	int strides[4] = {stride};
	return code < 0 ? code : sws_scale(scaler, planes, strides, 0, f->height, f->data, f->linesize);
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
	size   image.Point
	codec  *C.AVCodecContext
	frame  *C.AVFrame
	packet *C.AVPacket
	scaler *C.struct_SwsContext
	loaded *image.RGBA
}

// NewH264Encoder returns an encoder for pictures of one size.
func NewH264Encoder(size image.Point, fps int) (*Encoder, error) {
	silence()
	width, height := C.int(size.X), C.int(size.Y)
	var codec *C.AVCodecContext
	code := C.open_x264(&codec, width, height, C.int(fps))
	e := &Encoder{size: size, codec: codec, frame: C.av_frame_alloc(), packet: C.av_packet_alloc()}
	e.frame.width, e.frame.height, e.frame.format, e.frame.pts = width, height, C.AV_PIX_FMT_YUV420P, 0
	if code >= 0 {
		code = C.av_frame_get_buffer(e.frame, 0)
	}
	if code < 0 {
		e.Close()
		return nil, failure("opening libx264", code)
	}
	e.scaler = C.sws_getContext(width, height, C.AV_PIX_FMT_RGBA, width, height, C.AV_PIX_FMT_YUV420P, C.SWS_BILINEAR, nil, nil, nil)
	return e, nil
}

// Encode returns the picture as an Annex B access unit. The same picture
// twice in a row is converted once.
func (e *Encoder) Encode(picture *image.RGBA) ([]byte, error) {
	if picture.Rect.Size() != e.size {
		return nil, fmt.Errorf("encoding: the picture is %v, not %v", picture.Rect.Size(), e.size)
	}
	code := C.int(0)
	if picture != e.loaded {
		code = C.from_rgba(e.scaler, (*C.uint8_t)(&picture.Pix[0]), C.int(picture.Stride), e.frame)
		e.loaded = picture
	}
	e.frame.pts++
	if code >= 0 {
		code = C.avcodec_send_frame(e.codec, e.frame)
	}
	if code >= 0 {
		code = C.avcodec_receive_packet(e.codec, e.packet)
	}
	if code < 0 {
		return nil, failure("encoding", code)
	}
	defer C.av_packet_unref(e.packet)
	return C.GoBytes(unsafe.Pointer(e.packet.data), e.packet.size), nil
}

// Close frees the encoder.
func (e *Encoder) Close() {
	C.sws_freeContext(e.scaler)
	C.av_frame_free(&e.frame)
	C.av_packet_free(&e.packet)
	C.avcodec_free_context(&e.codec)
}
