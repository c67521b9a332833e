package eval

import (
	"context"

	"tci/core/pix"
	history "tci/perception/video"
	"tci/perception/video/sampling"
)

// keyframes returns the n most telling frames of a video, the best first, so that a request with less room can take the first few.
func keyframes(ctx context.Context, path string, n int) (snapshots []sampling.Snapshot, err error) {
	clip, err := history.Open(ctx, path, history.Longest)
	if err != nil {
		return nil, err
	}
	defer clip.Close()
	told, err := clip.History(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, at := range told.Keyframes(n) {
		frame, err := clip.Frame(at)
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, sampling.Snapshot{At: at, Image: pix.Within(frame, frameSide)})
	}
	return snapshots, nil
}
