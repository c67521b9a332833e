package rtsp

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/sdp"
)

var (
	// Nothing here needs these parts of a transport, and cameras garble them.
	needlessTransport = regexp.MustCompile(`(?i);\s*(?:ssrc|mode|destination|ttl)=[^;]*`)
	// Cameras that announce interleaving send in order.
	interleaving   = regexp.MustCompile(`packetization-mode=2`)
	sessionControl = regexp.MustCompile(`(?m)^a=control:(.*)\n`)
	// optionalLines matches all of a track's lines but rtpmap and control. Those two suffice, since parameter sets come in
	// the stream too.
	optionalLines = regexp.MustCompile(`\n(?:[^a]|a=fmtp|a=[^rc]|a=r[^t]|a=c[^o]).*`)
)

// mendResponse repairs responses that FFmpeg accepts but gortsplib would refuse.
func mendResponse(response *base.Response, camera *url.URL) {
	for i, transport := range response.Header["Transport"] {
		response.Header["Transport"][i] = needlessTransport.ReplaceAllString(transport, "")
	}
	if !bytes.Contains(response.Body, []byte("\nm=")) {
		return
	}
	response.Header["Content-Type"] = base.HeaderValue{"application/sdp"}
	if given := response.Header["Content-Base"]; len(given) > 0 {
		response.Header["Content-Base"] = base.HeaderValue{absolute(given[0], camera)}
	}
	response.Body = mendDescription(response.Body, camera)
}

// absolute completes an address that lacks its scheme or host. If the result is still invalid, it returns the camera's
// own address.
func absolute(address string, camera *url.URL) string {
	switch {
	case strings.HasPrefix(address, "/"):
		address = camera.Scheme + "://" + camera.Host + address
	case !strings.Contains(address, "://") && strings.Contains(address, "/"):
		address = camera.Scheme + "://" + address
	}
	if _, err := base.ParseURL(address); err != nil {
		return (*base.URL)(camera).CloneWithoutCredentials().String()
	}
	return address
}

// mendDescription removes the lines of an SDP that cannot be parsed, and any track that still cannot be, since one bad
// track would fail the whole description. If no track can be kept, it changes nothing.
func mendDescription(body []byte, camera *url.URL) []byte {
	const mostTracks, start = 32, "\nm="
	parts := strings.SplitN(interleaving.ReplaceAllString(string(body), "packetization-mode=1"), start, mostTracks)
	head := "v=0\r\no=- 0 0 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r"
	if control := sessionControl.FindStringSubmatch(parts[0] + "\n"); control != nil && strings.Contains(control[1], "/") {
		head += "\na=control:" + absolute(strings.TrimSpace(control[1]), camera) + "\r"
	}
	kept := []string{head}
	for _, track := range parts[1:] {
		forms := []string{track, optionalLines.ReplaceAllString(track, "")}
		if i := slices.IndexFunc(forms, func(form string) bool { return parses(head + start + form + "\n") }); i >= 0 {
			kept = append(kept, forms[i])
		}
	}
	if len(kept) == 1 {
		return body
	}
	return []byte(strings.Join(kept, start) + "\n")
}

func parses(text string) bool {
	var parsed sdp.SessionDescription
	return parsed.Unmarshal([]byte(text)) == nil && new(description.Session).Unmarshal(&parsed) == nil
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
