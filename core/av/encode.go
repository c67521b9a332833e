package av

/*
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

// new_x264 prepares an encoder that gives a packet for each picture at once. Its stamps count ticks a second.
static int new_x264(AVCodecContext **out, int width, int height, int ticks) {
	const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
	if (!codec) return AVERROR_ENCODER_NOT_FOUND;
	AVCodecContext *c = *out = avcodec_alloc_context3(codec);
	if (!c) return AVERROR(ENOMEM);
	c->width = width;
	c->height = height;
	c->pix_fmt = AV_PIX_FMT_YUV420P;
	c->time_base = (AVRational){1, ticks};
	c->thread_count = 1;
	av_opt_set(c->priv_data, "preset", "ultrafast", 0);
	av_opt_set(c->priv_data, "tune", "zerolatency", 0);
	return 0;
}

static int open_stream(AVCodecContext *c) {
	c->gop_size = c->time_base.den;
	av_opt_set(c->priv_data, "crf", "21", 0);
	return avcodec_open2(c, NULL, NULL);
}

// A live file is Matroska, flushed each second, and its frames come at any times. Any other is MP4, with a frame each tick.
static int open_output(AVFormatContext **out, AVCodecContext *c, const char *url, _Bool live) {
	int code = avformat_alloc_output_context2(out, NULL, live ? "matroska" : "mp4", NULL);
	if (code < 0) return code;
	AVFormatContext *file = *out;
	AVStream *stream = avformat_new_stream(file, NULL);
	if (!stream) return AVERROR(ENOMEM);
	stream->time_base = c->time_base;
	if (live) {
		c->framerate = (AVRational){15, 1};
		c->gop_size = 30;
		av_opt_set_int(file->priv_data, "cluster_time_limit", 1000, 0);
		file->flush_packets = 1;
	} else {
		c->framerate = stream->avg_frame_rate = av_inv_q(c->time_base);
		file->flags |= AVFMT_FLAG_BITEXACT;
	}
	c->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
	av_opt_set(c->priv_data, "qp", "25", 0);
	if ((code = avcodec_open2(c, NULL, NULL)) < 0) return code;
	if ((code = avcodec_parameters_from_context(stream->codecpar, c)) < 0) return code;
	if ((code = avio_open(&file->pb, url, AVIO_FLAG_WRITE)) < 0) return code;
	return avformat_write_header(file, NULL);
}
*/
import "C"

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"time"
	"unsafe"

	"tci/core/pix"
)

// newX264 returns an encoder that is not open yet. It must be closed, even after a failure.
func newX264(size image.Point, ticks int) (codec, C.int) {
	silence()
	var context *C.AVCodecContext
	code := C.new_x264(&context, C.int(size.X), C.int(size.Y), C.int(ticks))
	return codec{context, C.av_packet_alloc()}, code
}

// encode leaves the picture's access unit in c.packet.
func (c codec) encode(picture *Picture, stamp int64) C.int {
	picture.frame.pts = C.int64_t(stamp)
	if code := C.avcodec_send_frame(c.context, picture.frame); code < 0 {
		return code
	}
	return C.avcodec_receive_packet(c.context, c.packet)
}

// Encoder makes an H.264 stream with no delay and a keyframe each second.
type Encoder struct {
	codec
	size   image.Point
	frames int64
}

// NewH264Encoder returns an encoder for pictures of one size.
func NewH264Encoder(size image.Point, fps int) (*Encoder, error) {
	c, code := newX264(size, fps)
	if code >= 0 {
		code = C.open_stream(c.context)
	}
	if code < 0 {
		c.close()
		return nil, failure("opening libx264", code)
	}
	return &Encoder{codec: c, size: size}, nil
}

// Encode takes a picture from PictureOf, and returns an Annex B access unit.
func (e *Encoder) Encode(picture *Picture) ([]byte, error) {
	if picture.Size() != e.size {
		return nil, fmt.Errorf("encoding: the picture is %v, not %v", picture.Size(), e.size)
	}
	e.frames++
	if code := e.encode(picture, e.frames); code < 0 {
		return nil, failure("encoding", code)
	}
	defer C.av_packet_unref(e.packet)
	return C.GoBytes(unsafe.Pointer(e.packet.data), e.packet.size), nil
}

// Close frees the encoder.
func (e *Encoder) Close() { e.close() }

// Recording is an H.264 file that is being written.
type Recording struct {
	codec
	file *C.AVFormatContext
	path string
	size image.Point
	live bool
}

// NewRecording starts a Matroska file whose pictures have their own times. A crash costs only its last second.
// The size is rounded down to even sides.
func NewRecording(path string, size image.Point) (*Recording, error) {
	return newRecording(path, image.Pt(max(size.X&^1, 2), max(size.Y&^1, 2)), 1000, true)
}

func newRecording(path string, size image.Point, ticks int, live bool) (*Recording, error) {
	url := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(url))
	var file *C.AVFormatContext
	c, code := newX264(size, ticks)
	if code >= 0 {
		code = C.open_output(&file, c.context, url, C._Bool(live))
	}
	r := &Recording{c, file, path, size, live}
	if code < 0 {
		r.free()
		return nil, r.check(code)
	}
	return r, nil
}

func (r *Recording) check(code C.int) error {
	if code < 0 {
		return failure("writing "+r.path, code)
	}
	return nil
}

// Add appends a picture, which must be at least a millisecond later than the last.
func (r *Recording) Add(img *image.RGBA, at time.Duration) error {
	return r.add(pix.Resize(img, r.size), at.Milliseconds())
}

func (r *Recording) add(img *image.RGBA, stamp int64) error {
	picture, err := PictureOf(img)
	if err != nil {
		return err
	}
	defer picture.Close()
	if err := r.check(r.encode(picture, stamp)); err != nil {
		return err
	}
	if !r.live {
		r.packet.duration = 1
	}
	C.av_packet_rescale_ts(r.packet, r.context.time_base, (*r.file.streams).time_base)
	return r.check(C.av_interleaved_write_frame(r.file, r.packet))
}

// Close finishes the file.
func (r *Recording) Close() error {
	return cmp.Or(r.check(C.av_write_trailer(r.file)), r.check(r.free()))
}

// free returns the result of closing the file.
func (r *Recording) free() C.int {
	r.close()
	if r.file == nil {
		return 0
	}
	defer C.avformat_free_context(r.file)
	return C.avio_closep(&r.file.pb)
}

// WriteMovie saves pictures of one even size as H.264 in an MP4 file. It is several times
// quicker than OpenCV's writer, and its bytes do not depend on the number of cores.
func WriteMovie(path string, size image.Point, fps int, pictures iter.Seq2[*image.RGBA, error]) error {
	r, err := newRecording(path, size, fps, false)
	if err != nil {
		return err
	}
	var frames int64
	for img, err := range pictures {
		if err == nil && img.Rect.Size() != size {
			err = fmt.Errorf("writing %s: a picture is %v, not %v", path, img.Rect.Size(), size)
		}
		if err == nil {
			err = r.add(img, frames)
		}
		if err != nil {
			r.free()
			return err
		}
		frames++
	}
	return r.Close()
}
