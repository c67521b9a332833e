package rtsp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/sdp"
)

// withoutBrokenTracks drops the tracks of an SDP that cannot be parsed, since
// one would fail the whole description. If none can, it changes nothing.
func withoutBrokenTracks(body []byte) []byte {
	const mostTracks = 32
	start := []byte("\nm=")
	parts := bytes.SplitN(body, start, mostTracks)
	kept := [][]byte{parts[0]}
	for _, track := range parts[1:] {
		var parsed sdp.SessionDescription
		if parsed.Unmarshal(slices.Concat(parts[0], start, track, []byte("\n"))) == nil && new(description.Session).Unmarshal(&parsed) == nil {
			kept = append(kept, track)
		}
	}
	if len(kept) == 1 || len(kept) == len(parts) {
		return body
	}
	return append(bytes.Join(kept, start), '\n')
}

// offered names the codecs of one type of track.
func offered(session *description.Session, kind description.MediaType) string {
	var names []string
	for _, media := range session.Medias {
		for _, f := range media.Formats {
			if media.Type == kind {
				names = append(names, f.Codec())
			}
		}
	}
	return strings.Join(names, ", ")
}
