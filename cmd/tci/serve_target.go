package main

import (
	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
)

// sightings shows each target that the loop records.
type sightings struct {
	record.Store
	job *daemon.Job
	// frame is the one that was saved last, which a "ground" event is about.
	frame core.Frame
}

func (s *sightings) Frame(frame core.Frame, panel core.Box) (string, error) {
	s.frame = frame
	return s.Store.Frame(frame, panel)
}

func (s *sightings) Write(event string, data any) error {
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
