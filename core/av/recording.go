package av

/*
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

static int open_recording(AVFormatContext **file, AVCodecContext **out, const char *url, int width, int height) {
	const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
	if (!codec) return AVERROR_ENCODER_NOT_FOUND;
	int code = avformat_alloc_output_context2(file, NULL, "matroska", NULL);
	if (code < 0) return code;
	AVStream *stream = avformat_new_stream(*file, NULL);
	AVCodecContext *c = *out = avcodec_alloc_context3(codec);
	if (!stream || !c) return AVERROR(ENOMEM);
	c->width = width;
	c->height = height;
	c->pix_fmt = AV_PIX_FMT_YUV420P;
	c->time_base = stream->time_base = (AVRational){1, 1000};
	c->framerate = (AVRational){15, 1};
	c->gop_size = 30;
	c->thread_count = 1;
	c->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
	av_opt_set(c->priv_data, "preset", "ultrafast", 0);
	av_opt_set(c->priv_data, "tune", "zerolatency", 0);
	av_opt_set(c->priv_data, "qp", "25", 0);
	av_opt_set_int((*file)->priv_data, "cluster_time_limit", 1000, 0);
	(*file)->flush_packets = 1;
	if ((code = avcodec_open2(c, codec, NULL)) < 0) return code;
	if ((code = avcodec_parameters_from_context(stream->codecpar, c)) < 0) return code;
	if ((code = avio_open(&(*file)->pb, url, AVIO_FLAG_WRITE)) < 0) return code;
	return avformat_write_header(*file, NULL);
}

static int record_frame(AVFormatContext *file, AVCodecContext *c, AVFrame *frame, AVPacket *packet) {
	int code = avcodec_send_frame(c, frame);
	if (code < 0 || (code = avcodec_receive_packet(c, packet)) < 0) return code;
	av_packet_rescale_ts(packet, c->time_base, file->streams[0]->time_base);
	return av_interleaved_write_frame(file, packet);
}
*/
import "C"

import (
	"image"
	"time"
	"unsafe"

	"tci/core/pix"
)

// Recording writes pictures with their own times, as H.264 in a Matroska file. A crash costs only its last second.
type Recording struct {
	codec
	file *C.AVFormatContext
	path string
	size image.Point
}

// NewRecording starts a file of about this size, which is rounded down to even sides.
func NewRecording(path string, size image.Point) (*Recording, error) {
	silence()
	url := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(url))
	size = image.Pt(max(size.X&^1, 2), max(size.Y&^1, 2))
	var file *C.AVFormatContext
	var context *C.AVCodecContext
	code := C.open_recording(&file, &context, url, C.int(size.X), C.int(size.Y))
	r := &Recording{codec: codec{context, C.av_packet_alloc()}, file: file, path: path, size: size}
	if code < 0 {
		r.free()
		return nil, failure("writing "+path, code)
	}
	return r, nil
}

// Add appends a picture, which must be at least a millisecond later than the last.
func (r *Recording) Add(img *image.RGBA, at time.Duration) error {
	if img.Rect.Size() != r.size {
		img = pix.Resize(img, r.size)
	}
	picture, err := PictureOf(img)
	if err != nil {
		return err
	}
	defer picture.Close()
	picture.frame.pts = C.int64_t(at.Milliseconds())
	if code := C.record_frame(r.file, r.context, picture.frame, r.packet); code < 0 {
		return failure("writing "+r.path, code)
	}
	return nil
}

// Close finishes the file.
func (r *Recording) Close() error {
	defer r.free()
	if code := C.av_write_trailer(r.file); code < 0 {
		return failure("writing "+r.path, code)
	}
	return nil
}

func (r *Recording) free() {
	if r.close(); r.file != nil {
		C.avio_closep(&r.file.pb)
		C.avformat_free_context(r.file)
	}
}
