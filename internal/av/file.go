package av

/*
#include <math.h>
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>

// A playlist must not make FFmpeg open anything but local files.
static int open_local(AVFormatContext **format, const char *path) {
	AVDictionary *options = NULL;
	av_dict_set(&options, "protocol_whitelist", "file", 0);
	int code = avformat_open_input(format, path, NULL, &options);
	av_dict_free(&options);
	return code < 0 ? code : avformat_find_stream_info(*format, NULL);
}

static int clockwise_degrees(AVStream *s) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
	const AVPacketSideData *side = av_packet_side_data_get(
		s->codecpar->coded_side_data, s->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
	const uint8_t *matrix = side ? side->data : NULL;
#else
	const uint8_t *matrix = av_stream_get_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
	if (!matrix) return 0;
	double degrees = -av_display_rotation_get((const int32_t *)matrix);
	return isnan(degrees) ? 0 : (int)(degrees + 360.5);
}
*/
import "C"

import (
	"image"
	"io"
	"time"
	"unsafe"
)

// File reads the pictures of a video file in order.
type File struct {
	// QuarterTurns is how far clockwise its pictures must be turned to be upright.
	QuarterTurns int

	format  *C.AVFormatContext
	stream  *C.AVStream
	decoder *Decoder
	first   *C.int64_t
}

// OpenFile opens the main video track of a local file.
func OpenFile(path string) (*File, error) {
	silence()
	name := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(name))
	var format *C.AVFormatContext
	code := C.open_local(&format, name)
	f := &File{format: format}
	if code >= 0 {
		code = C.av_find_best_stream(format, C.AVMEDIA_TYPE_VIDEO, -1, -1, nil, 0)
	}
	if code < 0 {
		f.Close()
		return nil, failure("finding a video track", code)
	}
	f.stream = unsafe.Slice(format.streams, format.nb_streams)[code]
	f.QuarterTurns = (int(C.clockwise_degrees(f.stream)) + 45) / 90 % 4
	var err error
	if f.decoder, err = newDecoder(f.stream.codecpar.codec_id, f.stream.codecpar); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Next decodes one more picture and returns its time from the first one, or
// io.EOF.
func (f *File) Next() (time.Duration, error) {
	for ended := false; ; {
		got, err := f.decoder.receive()
		switch {
		case err != nil:
			return 0, err
		case got:
			return f.position(), nil
		case ended:
			return 0, io.EOF
		}
		packet := f.decoder.packet
		if ended = C.av_read_frame(f.format, packet) < 0; ended {
			C.avcodec_send_packet(f.decoder.codec, nil)
		} else if packet.stream_index == f.stream.index {
			// A damaged packet costs its own pictures only.
			C.avcodec_send_packet(f.decoder.codec, packet)
		}
		C.av_packet_unref(packet)
	}
}

func (f *File) position() time.Duration {
	stamp := f.decoder.newest.best_effort_timestamp
	if f.first == nil {
		f.first = &stamp
	}
	microseconds := C.av_rescale_q(stamp-*f.first, f.stream.time_base, C.AVRational{num: 1, den: 1e6})
	return time.Duration(microseconds) * time.Microsecond
}

// Image converts the picture that Next decoded.
func (f *File) Image() (*image.RGBA, error) { return f.decoder.Image() }

// Close frees the file.
func (f *File) Close() {
	if f.decoder != nil {
		f.decoder.Close()
	}
	format := f.format
	C.avformat_close_input(&format)
}
