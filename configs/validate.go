package configs

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/core/secret"
	"tci/core/yamlfile"
)

var (
	variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	// One of these rates with its last zero missing is taken for a typo.
	usualBauds = []int{57600, 115200, 230400, 460800, 921600}
)

func (c *Config) validate(file *yamlfile.File) error {
	check := &checker{Checker: yamlfile.Checker{File: file}}
	check.camera(&c.Camera)
	check.answerers(c)
	check.robot(c.Robot)
	check.limits(c.Limits)
	check.controls(c.Allow, c.Forbid)
	check.serve(c.Serve, c.Robot)
	check.Need(c.Camera.Latency < c.Limits.MaxFrameAge, "camera.latency",
		"is %s, so no frame could be younger than limits.max_frame_age (%s); raise that", c.Camera.Latency, c.Limits.MaxFrameAge)
	check.record(c.Record)
	return check.Err
}

func (c *Config) validateRobot(file *yamlfile.File) error {
	check := &checker{Checker: yamlfile.Checker{File: file}}
	check.robot(c.Robot)
	check.limits(c.Limits)
	return check.Err
}

type checker struct{ yamlfile.Checker }

func (c *checker) duration(d time.Duration, key, example string) {
	c.Need(d > 0, key, "is %s; use a positive duration such as %s", d, example)
}

func (c *checker) url(address, key string, schemes ...string) {
	if address == "" {
		return
	}
	parsed, err := secret.ParseURL(address, "", "")
	c.Need(err == nil && slices.Contains(schemes, parsed.Scheme), key, "must look like %s://host:port", schemes[0])
}

// variable checks the name of an environment variable. Its errors never quote the name, which may be the secret itself by mistake.
func (c *checker) variable(name, key string) {
	if _, set := os.LookupEnv(name); name != "" && !set {
		c.Need(variableName.MatchString(name), key,
			"must be the name of an environment variable, such as TCI_PASSWORD, and not the secret itself")
		c.Need(false, key, "names a variable that is not set; export it before the run")
	}
}

func (c *checker) robot(robot Robot) {
	c.Need(robot.Serial.Device == "" || robot.MQTT.Broker == "", "robot.mqtt", "and robot.serial are both set; keep one")
	baud := robot.Serial.Baud
	c.Need(baud >= 4800 && baud <= 20_000_000, "robot.serial.baud",
		"is %d; use the board's own rate, from 4800 to 20000000, such as 115200", baud)
	c.Need(!slices.Contains(usualBauds, 10*baud), "robot.serial.baud", "is %d; did you mean %d?", baud, 10*baud)
	c.mqtt(robot.MQTT, "robot.mqtt")
	c.duration(robot.ConnectTimeout, "robot.connect_timeout", "5s")
	c.duration(robot.MotionTimeout, "robot.motion_timeout", "1m")
}

func (c *checker) mqtt(mqtt MQTT, key string) {
	c.url(mqtt.Broker, key+".broker", "mqtt", "mqtts", "tcp", "ssl", "ws", "wss")
	c.Need(mqtt.Topic != "" && !strings.ContainsAny(mqtt.Topic, "#+"), key+".topic", "must be a topic with no # or +, such as tci/robot")
	c.variable(mqtt.PasswordEnv, key+".password_env")
	scheme, _, _ := strings.Cut(mqtt.Broker, "://")
	c.Need(mqtt.CA+mqtt.Certificate == "" || slices.Contains([]string{"mqtts", "ssl", "wss"}, strings.ToLower(scheme)),
		key+".broker", "has no TLS, so its certificates would go unused; use mqtts://")
	c.Need((mqtt.Certificate == "") == (mqtt.Key == ""), key, "needs both certificate and key, or neither")
	c.Need(!strings.Contains(mqtt.Key, "PRIVATE KEY"), key+".key", "must be the path of a file, and not the key itself")
}

func (c *checker) limits(limits Limits) {
	const maxAge, maxForce = 5 * time.Second, 50
	const maxApproach, leastSpeed, maxSpeed, maxSpin = 100, 0.01, 2, 360
	c.Need(limits.MaxFrameAge > 0 && limits.MaxFrameAge <= maxAge, "limits.max_frame_age",
		"is %s; use a positive duration of at most %s", limits.MaxFrameAge, maxAge)
	c.Need(limits.Force > 0 && limits.Force <= maxForce, "limits.force",
		"is %g; use newtons above 0 and at most %d, such as 8", limits.Force, maxForce)
	c.Need(limits.MaxTravel > 0, "limits.max_travel", "is %g; use metres above 0, such as 1.5", limits.MaxTravel)
	c.duration(limits.MaxHold, "limits.max_hold", "10s")
	c.Need(limits.MaxPresses > 0, "limits.max_presses", "is %d; use 1 or more", limits.MaxPresses)
	c.Need(limits.MaxPerMinute > 0, "limits.max_per_minute", "is %d; use 1 or more", limits.MaxPerMinute)
	c.Need(limits.MaxSteps > 0, "limits.max_steps", "is %d; use 1 or more", limits.MaxSteps)
	c.duration(limits.MaxTime, "limits.max_time", "2h")
	c.Need(limits.MaxApproach > 0 && limits.MaxApproach <= maxApproach, "limits.max_approach",
		"is %g; use metres above 0 and at most %d, such as 3", limits.MaxApproach, maxApproach)
	c.Need(limits.Speed >= leastSpeed && limits.Speed <= maxSpeed, "limits.speed",
		"is %g; use %g to %d metres a second, such as 0.3", limits.Speed, leastSpeed, maxSpeed)
	c.Need(limits.Spin >= 1 && limits.Spin <= maxSpin, "limits.spin",
		"is %g; use 1 to %d degrees a second, such as 60", limits.Spin, maxSpin)
}

func (c *checker) controls(allow []core.Hazard, forbid []string) {
	for i, entry := range allow {
		// An entry is a hazard or a control's name. A lower-case entry that nearly spells a hazard is taken for a typo.
		name, key := string(entry), yamlfile.Item("allow", i)
		if name == strings.ToLower(name) && strings.HasPrefix(yamlfile.Suggest(name, core.Hazards()), "did you mean") {
			c.OneOf(name, key, core.Hazards())
		}
		c.Need(strings.TrimSpace(name) != "", key, "is empty; give a hazard, or a control's name")
		c.Need(!strings.Contains(name, ", "), key, "has a comma; put several names in square brackets")
	}
	for i, name := range forbid {
		// A name that can never match would silently forbid nothing.
		c.Need(len(core.Words(name)) > 0, yamlfile.Item("forbid", i), "has no letters or digits; give a control's name in words")
		c.Need(!strings.Contains(name, ","), yamlfile.Item("forbid", i), "has a comma; put several names in square brackets")
	}
}
