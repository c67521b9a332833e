package rtsp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/bluenviron/gortsplib/v4/pkg/format/rtph264"
	"github.com/bluenviron/gortsplib/v4/pkg/format/rtph265"
	"github.com/bluenviron/gortsplib/v4/pkg/format/rtpmjpeg"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h265"
	"github.com/pion/rtp"
)

// unpackerFor returns FFmpeg's name of a format's codec, and its unpacker, which is nil if the codec is not supported.
func unpackerFor(f format.Format) (string, unpacker, error) {
	switch f := f.(type) {
	case *format.H264:
		decoder, err := f.CreateDecoder()
		sps, pps := f.SafeParams()
		return "h264", &nalUnpacker{decoder.Decode, rtph264.ErrMorePacketsNeeded, classifyH264, [3][]byte{nil, sps, pps}}, err
	case *format.H265:
		decoder, err := f.CreateDecoder()
		vps, sps, pps := f.SafeParams()
		return "hevc", &nalUnpacker{decoder.Decode, rtph265.ErrMorePacketsNeeded, classifyH265, [3][]byte{vps, sps, pps}}, err
	case *format.MJPEG:
		return "mjpeg", &jpegUnpacker{}, nil
	}
	return "", nil, nil
}

// otherFormat detects a camera that sends H.264 while announcing H.265, or the reverse, and returns the true format. It
// looks for the start of a keyframe, by NAL types that the announced codec does not use.
func otherFormat(codec string, payload []byte) format.Format {
	const h264Aggregate, h264SequenceSet, h265VideoSet, h265Aggregate = 24, 7, 32, 48
	if len(payload) < 5 {
		return nil
	}
	first := payload[0]
	if first&0x1f == h264Aggregate {
		first = payload[3]
	}
	switch {
	case codec == "hevc" && first&0x9f == h264SequenceSet && first&0x60 != 0:
		return &format.H264{PacketizationMode: 1}
	case codec == "h264" && payload[1] == 1 && (payload[0] == h265VideoSet<<1 || payload[0] == h265Aggregate<<1):
		return &format.H265{}
	}
	return nil
}

// nalRole is what a NAL unit is for. The first three roles index nalUnpacker.sets.
type nalRole int

const (
	videoSet nalRole = iota
	sequenceSet
	pictureSet
	entryPoint
	plain
)

func classifyH264(nalu []byte) nalRole {
	const recoveryPoint = 6        // Cameras with intra refresh send this in place of keyframes.
	const wholeIntraPicture = 0x88 // Others send plain pictures that need no earlier one, which start like this.
	switch kind := h264.NALUType(nalu[0] & 0x1f); {
	case kind == h264.NALUTypeSPS:
		return sequenceSet
	case kind == h264.NALUTypePPS:
		return pictureSet
	case kind == h264.NALUTypeIDR, kind == h264.NALUTypeSEI && len(nalu) > 1 && nalu[1] == recoveryPoint,
		kind == h264.NALUTypeNonIDR && len(nalu) > 1 && nalu[1] == wholeIntraPicture:
		return entryPoint
	}
	return plain
}

func classifyH265(nalu []byte) nalRole {
	switch kind := h265.NALUType(nalu[0] >> 1 & 0x3f); {
	case kind >= h265.NALUType_VPS_NUT && kind <= h265.NALUType_PPS_NUT:
		return nalRole(kind - h265.NALUType_VPS_NUT)
	case kind >= h265.NALUType_BLA_W_LP && kind <= h265.NALUType_CRA_NUT:
		return entryPoint
	}
	return plain
}

// nalUnpacker puts the latest parameter sets in front of each keyframe. They
// may come only in the description, only in the stream, or apart from their keyframe.
type nalUnpacker struct {
	join     func(*rtp.Packet) ([][]byte, error)
	more     error
	classify func(nalu []byte) nalRole
	sets     [3][]byte
}

func (u *nalUnpacker) unpack(packet *rtp.Packet) (unit []byte, entry bool, err error) {
	nalus, err := u.join(packet)
	if errors.Is(err, u.more) {
		return nil, false, errMore
	}
	for _, nalu := range nalus {
		if isEmpty(nalu) {
			continue
		}
		if role := u.classify(nalu); role < entryPoint {
			u.sets[role] = slices.Clone(nalu)
		} else if role == entryPoint {
			entry = true
		}
	}
	if entry {
		nalus = slices.Concat(u.sets[:], nalus)
	}
	return bytes.Join(slices.Insert(slices.DeleteFunc(nalus, isEmpty), 0, nil), []byte{0, 0, 0, 1}), entry, err
}

func isEmpty(nalu []byte) bool { return len(nalu) == 0 }

// jpegUnpacker adds restart markers (RFC 2435, 3.1.7), which the library refuses.
type jpegUnpacker struct{ decoder rtpmjpeg.Decoder }

func (u *jpegUnpacker) unpack(packet *rtp.Packet) ([]byte, bool, error) {
	const header, typeAt, restartHeader, withRestarts = 8, 4, 4, 64
	var interval uint16
	if payload := packet.Payload; len(payload) >= header+restartHeader && payload[typeAt]&0xc0 == withRestarts {
		interval = binary.BigEndian.Uint16(payload[header:])
		packet = &rtp.Packet{Header: packet.Header, Payload: slices.Concat(payload[:header], payload[header+restartHeader:])}
		packet.Payload[typeAt] -= withRestarts
	}
	jpeg, err := u.decoder.Decode(packet)
	switch {
	case errors.Is(err, rtpmjpeg.ErrMorePacketsNeeded):
		return nil, false, errMore
	case err != nil:
		return nil, false, fmt.Errorf("joining a JPEG: %w", err)
	case interval > 0:
		jpeg = slices.Insert(jpeg, 2, 0xff, 0xdd, 0, 4, byte(interval>>8), byte(interval))
	}
	return jpeg, true, nil
}
