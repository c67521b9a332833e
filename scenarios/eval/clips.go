package eval

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/planner/lmm"
)

// Gemini takes 20 MB in a request. As base64, this much video is 16 MB, which leaves room for a question's photos.
const maxClipBytes = 12_000_000

// The containers that Gemini takes.
var clipTypes = map[string]string{
	".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/quicktime", ".webm": "video/webm", ".avi": "video/avi",
	".mpg": "video/mpeg", ".mpeg": "video/mpeg", ".3gp": "video/3gpp", ".wmv": "video/wmv", ".flv": "video/x-flv",
}

// wholeClips returns a question's videos by their index among its attachments. If any
// video cannot be sent whole, none is, so that no option is shown better than another.
func (w *worker) wholeClips(from folder, attachments []attachment) map[int]*lmm.Clip {
	clips, room := map[int]*lmm.Clip{}, int64(maxClipBytes)
	for i, e := range attachments {
		if e.kind != video || !w.Settings.WholeVideo {
			continue
		}
		// A file's faults are reported when its frames are read.
		path, err := from.resolve(e.name)
		info, failure := os.Stat(path)
		clip := &lmm.Clip{MIME: clipTypes[strings.ToLower(filepath.Ext(path))]}
		if cmp.Or(err, failure) != nil || clip.MIME == "" || info.Size() > room {
			return nil
		}
		if clip.Data, err = os.ReadFile(path); err != nil {
			return nil
		}
		clips[i], room = clip, room-info.Size()
	}
	return clips
}

// placeholderFor returns a clip's last frame, which stands for the clip in the report and the blind reading. It also
// raises the clip's frame rate where the server's default, one frame a second, would show fewer frames than other models get.
func placeholderFor(clip *lmm.Clip, p prepared, label string, settings Settings) shown {
	last := slices.MaxFunc(p.Pictures, byTime)
	if frames := float64(settings.Frames); last.At < frames && !settings.plain() {
		clip.FPS = math.Ceil(frames / max(last.At, 0.1))
	}
	return shown{label + ", the whole clip", last.File}
}

// withClips returns a model that sends each clip in place of its placeholder picture.
func withClips(model *lmm.Model, clips map[int]*lmm.Clip) *lmm.Model {
	return model.With(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		pictures := request.Pictures
		request.Pictures = nil
		for i, picture := range pictures {
			if clip, whole := clips[i]; whole {
				clip.After = len(request.Pictures)
				request.Clips = append(request.Clips, *clip)
			} else {
				request.Pictures = append(request.Pictures, picture)
			}
		}
		return ask(ctx, request)
	})
}
