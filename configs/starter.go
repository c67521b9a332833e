package configs

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
)

//go:embed serial-local.yaml
var sample string

const starterHeader = "# Written by tci init. `tci doctor --config FILE` tries it. A key that is commented out is optional.\n"

const mqttSection = `  mqtt:
    broker: %q # mqtts:// has TLS.
    topic: %q # One prefix a robot.
    # username: tci
    # password_env: TCI_MQTT_PASSWORD # The variable that holds it.
    # ca: lab-ca.pem # Only for an authority that the system does not trust.
`

// Starter returns the commented sample with c's camera, model, robot, panels and
// allowed hazards in it. It refuses what Load would.
func Starter(c Config) ([]byte, error) {
	text := draft(starterHeader + sample[strings.Index(sample, "version:"):])
	text.set("camera", "url", strconv.Quote(c.Camera.URL), true)
	text.set("camera", "fov", fmt.Sprint(c.Camera.FOV), c.Camera.FOV != 0)
	text.set("model", "name", strconv.Quote(c.Model.Name), c.Model.Name != "")
	text.set("model", "url", strconv.Quote(c.Model.URL), c.Model.URL != "")
	text.set("model", "timeout", "", false) // Each provider has its own default.
	if c.Model.Name+c.Model.URL == "" {
		text = draft(strings.Replace(string(text), "\nmodel:", "\n# model:", 1))
	}
	text.set("", "panels", strconv.Quote(c.Panels), c.Panels != "")
	hazards := core.Map(c.Allow, func(hazard core.Hazard) string { return strconv.Quote(string(hazard)) })
	text.set("", "allow", "["+strings.Join(hazards, ", ")+"]", len(hazards) > 0)
	if mqtt := c.Robot.MQTT; mqtt.Broker != "" {
		serialSection := regexp.MustCompile(`  serial:\n(    .*\n)+`)
		text = draft(serialSection.ReplaceAllLiteralString(string(text), fmt.Sprintf(mqttSection, mqtt.Broker, mqtt.Topic)))
	} else {
		text.set("robot", "device", strconv.Quote(c.Robot.Serial.Device), true)
		text.set("robot", "baud", fmt.Sprint(c.Robot.Serial.Baud), true)
	}
	back := Defaults()
	file, err := yamlfile.Decode("config", []byte(text), &back)
	if err == nil {
		err = back.validate(file)
	}
	if err != nil {
		_, fault, _ := strings.Cut(err.Error(), ": ") // Drop the position, since the file is not written yet.
		return nil, errors.New(fault)
	}
	return []byte(text), nil
}

type draft string

// set gives a section's key a value if it is wanted, and otherwise comments the key out. The line keeps its trailing comment.
func (d *draft) set(section, key, value string, wanted bool) {
	lines := strings.Split(string(*d), "\n")
	indent := ""
	if section != "" {
		indent = " +"
	}
	form := regexp.MustCompile(`^(` + indent + `)(?:# )?` + key + `: (.*?)( +# .*)?$`)
	start := max(0, slices.Index(lines, section+":"))
	i := start + slices.IndexFunc(lines[start:], form.MatchString) // The sample has each key that is set.
	parts := form.FindStringSubmatch(lines[i])
	if !wanted {
		key, value = "# "+key, parts[2]
	}
	lines[i] = parts[1] + key + ": " + value + parts[3]
	*d = draft(strings.Join(lines, "\n"))
}
