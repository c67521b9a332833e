package lmm

import (
	"context"
	"encoding/json"
	"iter"
)

// Request is one question to a model.
type Request struct {
	// Kind names the question in records and folder names.
	Kind string
	// Prompt describes the reply too, since most servers never show the
	// schema to the model. It follows the media, so that a server's cache
	// serves a further question about the same picture.
	Prompt string
	Schema json.RawMessage
	// Pictures are JPEG files.
	Pictures [][]byte
	// Clips are for a model whose profile has Video.
	Clips []Clip
	// Sound is a WAV file, for a model that hears.
	Sound     []byte
	MaxTokens int
	// Weigh asks for the probabilities that Receipt.Chances needs.
	Weigh bool
	// Receipt, if set, is filled in by the call.
	Receipt *Receipt `json:"-"`
}

// Clip is a video file, with its sound.
type Clip struct {
	MIME string
	Data []byte
	// FPS is the frames a second to look at. Zero leaves that to the server.
	FPS float64
	// After is the number of pictures that come before it.
	After int
}

// AskFunc returns a model's reply as it came.
type AskFunc func(context.Context, Request) (string, error)

// media yields the pictures, clips and sound in their order.
func (r Request) media() iter.Seq[Clip] {
	return func(yield func(Clip) bool) {
		for i := range len(r.Pictures) + 1 {
			for _, clip := range r.Clips {
				if min(clip.After, len(r.Pictures)) == i && !yield(clip) {
					return
				}
			}
			if i < len(r.Pictures) && !yield(Clip{MIME: "image/jpeg", Data: r.Pictures[i]}) {
				return
			}
		}
		if r.Sound != nil {
			yield(Clip{MIME: "audio/wav", Data: r.Sound})
		}
	}
}

// limits are a cloud service's. Checking them first spares a long upload over Wi-Fi that is bound to be refused.
type limits struct{ pictures, fileMB, requestMB int }

func (l limits) check(r Request) error {
	if len(r.Pictures) > l.pictures {
		return declined("it takes at most %d pictures in a request, and this has %d", l.pictures, len(r.Pictures))
	}
	total := len(r.Prompt) + len(r.Schema)
	for medium := range r.media() {
		size := (len(medium.Data) + 2) / 3 * 4 // As base64.
		total += size
		if size > l.fileMB*1e6 {
			return declined("it takes files of at most %d MB once encoded, and one has %.1f MB", l.fileMB, float64(size)/1e6)
		}
	}
	if total > l.requestMB*1e6 {
		return declined("it takes requests of at most %d MB once encoded, and this has %.1f MB; send fewer pictures",
			l.requestMB, float64(total)/1e6)
	}
	return nil
}
