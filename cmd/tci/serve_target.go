package main

import (
	"tci/core"
	"tci/internal/agent"
	"tci/internal/daemon"
	"tci/planner"
)

// sightings shows each target that the loop records.
type sightings struct {
	agent.Record
	job *daemon.Job
	// frame is the one that was saved last, which a "ground" event is about.
	frame core.Frame
}

func (s *sightings) Frame(frame core.Frame, panel core.Box) (string, error) {
	s.frame = frame
	return s.Record.Frame(frame, panel)
}

func (s *sightings) Write(event string, data any) error {
	switch fields, _ := data.(map[string]any); event {
	case "step":
		s.job.Stepped()
	case "ground":
		name, _ := fields["target"].(string)
		if found, _ := fields["grounding"].(planner.Grounding); found.Found {
			s.job.Aim(name, s.frame, found.Box)
		}
	}
	return s.Record.Write(event, data)
}
