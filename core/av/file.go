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

// microseconds is from the start of the file, or the fallback for a frame with no stamp.
static int64_t microseconds(AVFormatContext *format, AVStream *s, AVFrame *f, int64_t fallback) {
	if (f->best_effort_timestamp == AV_NOPTS_VALUE) return fallback;
	int64_t start = format->start_time == AV_NOPTS_VALUE ? 0 : format->start_time;
	return av_rescale_q(f->best_effort_timestamp, s->time_base, AV_TIME_BASE_Q) - start;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"time"
	"unsafe"
)

// File reads the pictures and the sound of a local file, in the file's order.
type File struct {
	// QuarterTurns is how far clockwise its pictures must be turned to be upright.
	QuarterTurns int

	format       *C.AVFormatContext
	packet       *C.AVPacket
	video, audio *track
	sound        *SoundDecoder
	ended        bool
}

type track struct {
	codec
	stream *C.AVStream
	// next is where a frame with no stamp belongs.
	next time.Duration
}

// Piece is a picture, which the receiver must close, or some sound.
type Piece struct {
	// At is the time from the start of the file.
	At      time.Duration
	Picture *Picture
	Samples []float32
}

// OpenFile opens a file's main video track and, if asked, its main sound track.
// It refuses several pictures that have no times, for which FFmpeg would invent a rate.
func OpenFile(path string, withSound bool) (*File, error) {
	if IsBag(path) {
		return nil, errors.New("it is a ROS bag, and FFmpeg finds no times in one; save its image topic with `tci-bag video`")
	}
	f, err := openFile(path, withSound)
	if err != nil || f.video == nil || !untimed.MatchString(C.GoString(f.format.iformat.name)) {
		return f, err
	}
	packets := 0
	for ; packets < 2 && C.av_read_frame(f.format, f.packet) >= 0; packets++ {
		C.av_packet_unref(f.packet)
	}
	f.Close()
	if packets > 1 {
		return nil, errors.New("its pictures have no times; give them their true rate with `ffmpeg -r RATE -i FILE out.mp4`")
	}
	return openFile(path, withSound)
}

// untimed matches FFmpeg's demuxers for raw streams, which have no timestamps. FFmpeg also picks these for any unknown
// file that has pictures inside.
var untimed = regexp.MustCompile(`^(h26[134]|hevc|vvc|av1|obu|m4v|mpegvideo|vc1|mjpeg\w*|mpjpeg|rawvideo|image2\w*|\w+_pipe)$`)

// IsBag reports whether a file starts as a ROS bag does.
func IsBag(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var head [5]byte
	_, _ = file.ReadAt(head[:], 0) // A shorter file is no bag.
	return slices.Contains([]string{"\x89MCAP", "#ROSB", "SQLit"}, string(head[:]))
}

func openFile(path string, withSound bool) (_ *File, err error) {
	silence()
	name := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(name))
	var format *C.AVFormatContext
	code := C.open_local(&format, name)
	f := &File{format: format, packet: C.av_packet_alloc()}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if code < 0 {
		return nil, failure("finding its tracks", code)
	}
	// A sound file's cover art is no video.
	if stream := f.best(C.AVMEDIA_TYPE_VIDEO); stream != nil && stream.disposition&C.AV_DISPOSITION_ATTACHED_PIC == 0 {
		c, err := openCodec(stream.codecpar)
		if err != nil {
			return nil, err
		}
		f.video, f.QuarterTurns = &track{codec: c, stream: stream}, (int(C.clockwise_degrees(stream))+45)/90%4
	}
	if stream := f.best(C.AVMEDIA_TYPE_AUDIO); stream != nil && withSound {
		if f.sound, err = newSoundDecoder(stream.codecpar); err == nil {
			f.audio = &track{codec: f.sound.codec, stream: stream}
		}
	}
	if f.video == nil && f.audio == nil {
		return nil, errors.Join(errors.New("it has no track that can be used"), err)
	}
	return f, nil
}

func (f *File) best(kind C.enum_AVMediaType) *C.AVStream {
	if index := C.av_find_best_stream(f.format, kind, -1, -1, nil, 0); index >= 0 {
		return unsafe.Slice(f.format.streams, f.format.nb_streams)[index]
	}
	return nil
}

// HasVideo is false for a sound file.
func (f *File) HasVideo() bool { return f.video != nil }

// IsGIF reports whether the file is one. Each of its pictures lasts until the next.
func (f *File) IsGIF() bool { return C.GoString(f.format.iformat.name) == "gif" }

// CheckWhole refuses a file that gave no pieces, or whose last piece (at reached) is well short of its length.
func CheckWhole(path string, pieces int, reached, length time.Duration) error {
	if pieces == 0 {
		return fmt.Errorf("%s is damaged: nothing in it can be decoded", path)
	}
	if missing := length - reached; missing > max(2*time.Second, length/5) {
		return fmt.Errorf("%s is damaged: it breaks off at %.1f s of %.1f s", path, reached.Seconds(), length.Seconds())
	}
	return nil
}

// Length is the duration in the file's header, or zero.
func (f *File) Length() time.Duration {
	return time.Duration(max(f.format.duration, 0)) * time.Microsecond
}

// Next decodes one more piece, or returns io.EOF. A damaged packet costs its
// own pieces only.
func (f *File) Next() (Piece, error) {
	for {
		for _, t := range []*track{f.video, f.audio} {
			if t == nil {
				continue
			}
			if frame, _ := t.receive(); frame != nil {
				return f.piece(t, frame)
			}
		}
		if f.ended {
			return Piece{}, io.EOF
		}
		f.ended = C.av_read_frame(f.format, f.packet) < 0
		for _, t := range []*track{f.video, f.audio} {
			if t != nil && f.ended {
				C.avcodec_send_packet(t.context, nil)
			} else if t != nil && f.packet.stream_index == t.stream.index {
				C.avcodec_send_packet(t.context, f.packet)
			}
		}
		C.av_packet_unref(f.packet)
	}
}

// piece dates a frame by its own stamp, since phones vary their frame rate.
func (f *File) piece(t *track, frame *C.AVFrame) (piece Piece, err error) {
	piece.At = time.Duration(C.microseconds(f.format, t.stream, frame, C.int64_t(t.next.Microseconds()))) * time.Microsecond
	if t == f.audio {
		piece.Samples, err = f.sound.resample(nil, frame)
		t.next = piece.At + time.Duration(len(piece.Samples))*time.Second/SoundRate
		return piece, err
	}
	rate := C.av_guess_frame_rate(f.format, t.stream, frame)
	piece.Picture, t.next = &Picture{frame}, piece.At+time.Duration(rate.den)*time.Second/time.Duration(max(rate.num, 1))
	return piece, nil
}

// Close frees the file.
func (f *File) Close() {
	if f.video != nil {
		f.video.close()
	}
	if f.sound != nil {
		f.sound.Close()
	}
	format, packet := f.format, f.packet
	C.av_packet_free(&packet)
	C.avformat_close_input(&format)
}
