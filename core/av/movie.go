package av

/*
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

static int open_movie(AVFormatContext **file, AVCodecContext **out, const char *url, int width, int height, int fps) {
	const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
	if (!codec) return AVERROR_ENCODER_NOT_FOUND;
	int code = avformat_alloc_output_context2(file, NULL, "mp4", NULL);
	if (code < 0) return code;
	(*file)->flags |= AVFMT_FLAG_BITEXACT;
	AVStream *stream = avformat_new_stream(*file, NULL);
	AVCodecContext *c = *out = avcodec_alloc_context3(codec);
	if (!stream || !c) return AVERROR(ENOMEM);
	c->width = width;
	c->height = height;
	c->pix_fmt = AV_PIX_FMT_YUV420P;
	c->time_base = stream->time_base = (AVRational){1, fps};
	c->framerate = stream->avg_frame_rate = (AVRational){fps, 1};
	c->thread_count = 1;
	c->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
	av_opt_set(c->priv_data, "preset", "ultrafast", 0);
	av_opt_set(c->priv_data, "tune", "zerolatency", 0);
	av_opt_set(c->priv_data, "qp", "25", 0);
	if ((code = avcodec_open2(c, codec, NULL)) < 0) return code;
	if ((code = avcodec_parameters_from_context(stream->codecpar, c)) < 0) return code;
	if ((code = avio_open(&(*file)->pb, url, AVIO_FLAG_WRITE)) < 0) return code;
	return avformat_write_header(*file, NULL);
}

static int add_frame(AVFormatContext *file, AVCodecContext *c, AVFrame *frame, AVPacket *packet) {
	int code = avcodec_send_frame(c, frame);
	if (code < 0 || (code = avcodec_receive_packet(c, packet)) < 0) return code;
	packet->duration = 1;
	av_packet_rescale_ts(packet, c->time_base, file->streams[0]->time_base);
	return av_interleaved_write_frame(file, packet);
}
*/
import "C"

import (
	"fmt"
	"image"
	"iter"
	"unsafe"
)

// WriteMovie saves pictures of one even size as H.264 in an MP4 file. It is several times
// quicker than OpenCV's writer, and its bytes do not depend on the number of cores.
func WriteMovie(path string, size image.Point, fps int, pictures iter.Seq2[*image.RGBA, error]) (err error) {
	silence()
	url := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(url))
	var file *C.AVFormatContext
	var context *C.AVCodecContext
	code := C.open_movie(&file, &context, url, C.int(size.X), C.int(size.Y), C.int(fps))
	c := codec{context, C.av_packet_alloc()}
	defer func() {
		if c.close(); file != nil {
			if code := C.avio_closep(&file.pb); code < 0 && err == nil {
				err = failure("writing "+path, code)
			}
			C.avformat_free_context(file)
		}
	}()
	if code < 0 {
		return failure("writing "+path, code)
	}
	frames := 0
	for img, err := range pictures {
		if err != nil {
			return err
		} else if img.Rect.Size() != size {
			return fmt.Errorf("writing %s: a picture is %v, not %v", path, img.Rect.Size(), size)
		}
		picture, err := PictureOf(img)
		if err != nil {
			return err
		}
		picture.frame.pts, frames = C.int64_t(frames), frames+1
		code := C.add_frame(file, context, picture.frame, c.packet)
		if picture.Close(); code < 0 {
			return failure("writing "+path, code)
		}
	}
	if code := C.av_write_trailer(file); code < 0 {
		return failure("writing "+path, code)
	}
	return nil
}
