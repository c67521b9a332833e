package serve

import (
	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
)

// overlayStore passes events on to the record, and draws each target that they locate on the console's video.
type overlayStore struct {
	record.Store
	job *daemon.Job
	// frame is the frame that was saved last, which a "ground" event is about.
	frame core.Frame
}

func (s *overlayStore) Frame(frame core.Frame, panel core.Box) (string, error) {
	s.frame = frame
	return s.Store.Frame(frame, panel)
}

func (s *overlayStore) Write(event string, data any) error {
	switch data := data.(type) {
	case record.Step:
		s.job.Stepped()
	case record.Ground:
		if data.Grounding.Found {
			s.job.Aim(data.Target, s.frame, data.Grounding.Box)
		}
	}
	return s.Store.Write(event, data)
}
