package av

/*
#include <string.h>
#include <libavcodec/avcodec.h>
#include <libavutil/channel_layout.h>
#include <libswresample/swresample.h>

#define NEW_LAYOUTS (LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 28, 100))

static void describe_sound(AVCodecParameters *p, int rate, int channels, const uint8_t *extra, int size) {
	p->codec_type = AVMEDIA_TYPE_AUDIO;
	p->sample_rate = rate;
#if NEW_LAYOUTS
	av_channel_layout_default(&p->ch_layout, channels);
#else
	p->channels = channels;
#endif
	if (size > 0 && (p->extradata = av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE))) {
		memcpy(p->extradata, extra, size);
		p->extradata_size = size;
	}
}

// to_mono follows a change of rate, format or channels.
static int to_mono(struct SwrContext *resampler, AVFrame *in, AVFrame *out, int rate) {
	out->format = AV_SAMPLE_FMT_FLT;
	out->sample_rate = rate;
#if NEW_LAYOUTS
	av_channel_layout_default(&out->ch_layout, 1);
	if (in->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) av_channel_layout_default(&in->ch_layout, in->ch_layout.nb_channels);
#else
	out->channel_layout = AV_CH_LAYOUT_MONO;
	if (!in->channel_layout) in->channel_layout = av_get_default_channel_layout(in->channels);
#endif
	int code = swr_convert_frame(resampler, out, in);
	if (code >= 0) return code;
	swr_close(resampler);
	return swr_convert_frame(resampler, out, in);
}
*/
import "C"

import (
	"encoding/binary"
	"unsafe"
)

// SoundRate is the samples a second of all decoded sound, which is mono.
const SoundRate = 16000

// SoundDecoder turns a stream's packets into samples from -1 to 1.
type SoundDecoder struct {
	codec
	resampler *C.struct_SwrContext
}

// NewSoundDecoder takes FFmpeg's name of a codec and, for AAC, its AudioSpecificConfig.
func NewSoundDecoder(name string, rate, channels int, config []byte) (*SoundDecoder, error) {
	parameters := C.avcodec_parameters_alloc()
	defer C.avcodec_parameters_free(&parameters)
	parameters.codec_id = codecID(name)
	C.describe_sound(parameters, C.int(rate), C.int(channels), (*C.uint8_t)(unsafe.SliceData(config)), C.int(len(config)))
	return newSoundDecoder(parameters)
}

func newSoundDecoder(parameters *C.AVCodecParameters) (*SoundDecoder, error) {
	c, err := openCodec(parameters)
	if err != nil {
		return nil, err
	}
	return &SoundDecoder{c, C.swr_alloc()}, nil
}

// Decode returns the samples that a packet completes.
func (d *SoundDecoder) Decode(packet []byte) (samples []float32, err error) {
	for err = d.send(packet, 0); err == nil; {
		var frame *C.AVFrame
		if frame, err = d.receive(); frame == nil {
			break
		}
		samples, err = d.resample(samples, frame)
	}
	return samples, err
}

// resample appends a frame's samples, and frees it.
func (d *SoundDecoder) resample(samples []float32, frame *C.AVFrame) ([]float32, error) {
	defer free(frame)
	mono := C.av_frame_alloc()
	defer free(mono)
	if code := C.to_mono(d.resampler, frame, mono, SoundRate); code < 0 {
		return samples, failure("resampling", code)
	}
	return append(samples, unsafe.Slice((*float32)(unsafe.Pointer(mono.data[0])), mono.nb_samples)...), nil
}

// Close frees the decoder.
func (d *SoundDecoder) Close() {
	resampler := d.resampler
	C.swr_free(&resampler)
	d.close()
}

// WAV returns decoded samples as a 16-bit file.
func WAV(samples []float32) []byte {
	le, size := binary.LittleEndian, uint32(2*len(samples))
	wav := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	wav = append(le.AppendUint32(le.AppendUint32(wav, SoundRate), 2*SoundRate), "\x02\x00\x10\x00data"...)
	wav = le.AppendUint32(wav, size)
	for _, sample := range samples {
		wav = le.AppendUint16(wav, uint16(int16(32767*min(max(sample, -1), 1))))
	}
	return wav
}
