package main

import "tci/perception"

// film records the camera until stop is called, if record.video asks for that. A video that fails does not end the run.
func (e *episode) film(camera perception.Source) (stop func()) {
	if !e.config.Record.Video || !e.config.Camera.Live() {
		return func() {}
	}
	end := e.journal().Film(camera)
	return func() {
		if err := end(); err != nil {
			e.printer.Say("WARNING", "the run's video was cut short: "+err.Error())
		}
	}
}
