package sim

import (
	"bytes"
	"fmt"
	"os"

	"tci/core"
)

// Endpoints say where a running simulator is found.
type Endpoints struct {
	Goal   string `json:"goal"`
	Camera string `json:"camera"`
	Serial string `json:"serial,omitempty"`
	Broker string `json:"broker,omitempty"`
	Topic  string `json:"topic,omitempty"`
	// Allow lists the hazards that the scenario allows.
	Allow []core.Hazard `json:"allow,omitempty"`
}

const configHeader = "# Written by tci sim, which writes it again each time that it starts.\n"

// WriteConfig writes a config for tci run. It replaces no file but its own.
func (p Endpoints) WriteConfig(path string) error {
	if old, _ := os.ReadFile(path); len(old) > 0 && !bytes.HasPrefix(old, []byte(configHeader)) {
		return fmt.Errorf("%s exists, and tci sim did not write it; choose another name", path)
	}
	robot := fmt.Sprintf("serial:\n    device: %q", p.Serial)
	if p.Serial == "" {
		robot = fmt.Sprintf("mqtt:\n    broker: %q\n    topic: %q", p.Broker, p.Topic)
	}
	text := fmt.Appendf(nil, "%sversion: 1\ncamera:\n  url: %q\n  fov: %d\nrobot:\n  %s\n", configHeader, p.Camera, FOV, robot)
	if len(p.Allow) > 0 {
		text = append(text, "allow:\n"...)
	}
	for _, hazard := range p.Allow {
		text = fmt.Appendf(text, "  - %s\n", hazard)
	}
	return os.WriteFile(path, text, 0o644)
}
