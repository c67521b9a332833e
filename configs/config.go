// Package configs holds the commented sample configs and their strict loader.
// docs/config.md lists the keys.
package configs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"tci/actuation"
	"tci/core"
	"tci/core/secret"
	"tci/core/yamlfile"
	"tci/planner/lmm"
)

const version = 1

// Config is everything about one robot's set-up.
type Config struct {
	Version int    `yaml:"version"`
	Camera  Camera `yaml:"camera"`
	// Model reads, points and plans as far as its profile allows. Each of the next three, if set, takes over one of those jobs.
	Model      Model `yaml:"model"`
	ReadModel  Model `yaml:"read_model"`
	PointModel Model `yaml:"point_model"`
	PlanModel  Model `yaml:"plan_model"`
	// FallbackModels are asked in turn when a model cannot be used.
	FallbackModels []Model `yaml:"fallback_models"`
	// SecondModel is asked when a model is unsure, as when it gives its answer a probability under UnsureBelow.
	SecondModel Model   `yaml:"second_model"`
	UnsureBelow float64 `yaml:"unsure_below"`
	// LocalOnly refuses any model that is not on this machine.
	LocalOnly bool `yaml:"local_only"`
	// Prompts has the files that replace built-in prompts, by kind of question.
	Prompts map[string]string `yaml:"prompts"`
	// Labels is the label reader's folder, or "off".
	Labels string `yaml:"labels"`
	// Networks is a folder of a lab's own networks, which replace the built-in ones.
	Networks string `yaml:"networks"`
	// Panels is the folder of the panel memory, or "off". Place says where the
	// robot is, to tell panels apart that look the same.
	Panels string `yaml:"panels"`
	Place  string `yaml:"place"`
	Robot  Robot  `yaml:"robot"`
	Limits Limits `yaml:"limits"`
	Serve  Serve  `yaml:"serve"`
	// Allow lets hazards or single controls through the gate, and Forbid names more controls to refuse.
	Allow  []core.Hazard `yaml:"allow"`
	Forbid []string      `yaml:"forbid"`
	Record Record        `yaml:"record"`
}

// Robot has one of the two transports.
type Robot struct {
	Serial struct {
		Device string `yaml:"device"`
		Baud   int    `yaml:"baud"`
	} `yaml:"serial"`
	MQTT           MQTT          `yaml:"mqtt"`
	ConnectTimeout time.Duration `yaml:"connect_timeout"`
	MotionTimeout  time.Duration `yaml:"motion_timeout"`
}

// Limits are what the gate enforces.
type Limits struct {
	MaxFrameAge  time.Duration `yaml:"max_frame_age"`
	Force        float64       `yaml:"force"`
	MaxTravel    float64       `yaml:"max_travel"`
	MaxPresses   int           `yaml:"max_presses"`
	MaxHold      time.Duration `yaml:"max_hold"`
	MaxPerMinute int           `yaml:"max_per_minute"`
	Speed        float64       `yaml:"speed"`
	Spin         float64       `yaml:"spin"`
	MaxApproach  float64       `yaml:"max_approach"`
	MaxSteps     int           `yaml:"max_steps"`
	MaxTime      time.Duration `yaml:"max_time"`
}

// Defaults returns what an empty file means.
func Defaults() Config {
	c := Config{
		Version: version, UnsureBelow: 0.7,
		Camera: Camera{Name: "head", Transport: TCP, Timeout: 10 * time.Second},
		Robot:  Robot{ConnectTimeout: 5 * time.Second, MotionTimeout: time.Minute},
		Limits: Limits{
			MaxFrameAge: time.Second, Force: 8, MaxTravel: 1.5, MaxPresses: 10,
			MaxHold: 10 * time.Second, MaxPerMinute: 30, MaxSteps: 30, MaxTime: 2 * time.Hour,
			MaxApproach: 3, Speed: 0.3, Spin: 60,
		},
	}
	c.Robot.Serial.Baud, c.Robot.MQTT.Topic = 115200, "tci/robot"
	c.Record = Record{Dir: "runs", MinFree: "100MB", Pictures: AllPictures}
	return c
}

// Load reads and checks a file. Its relative paths are from the file's folder.
func Load(path string) (Config, error) { return load(path, (*Config).validate) }

// LoadRobot checks only the robot and its limits, so that a stop does not wait
// for a camera's password to be exported.
func LoadRobot(path string) (Config, error) { return load(path, (*Config).validateRobot) }

func load(path string, validate func(*Config, *yamlfile.File) error) (Config, error) {
	c := Defaults()
	data, err := yamlfile.Read(path)
	if err != nil {
		return c, err
	}
	file, err := yamlfile.Decode(path, data, &c)
	if err == nil {
		err = file.CheckVersion(c.Version, version)
	}
	if err == nil {
		err = validate(&c, file)
	}
	if err != nil {
		return Defaults(), err
	}
	c.resolve(file, filepath.Dir(path))
	return c, nil
}

func (c *Config) resolve(file *yamlfile.File, dir string) {
	resolved := func(path string) string {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir()
			return filepath.Join(home, rest)
		}
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	mqtt, serve := &c.Robot.MQTT, &c.Serve
	for _, path := range []*string{
		&c.Robot.Serial.Device, &mqtt.CA, &mqtt.Certificate, &mqtt.Key, &c.Camera.Calibration, &c.Networks,
		&serve.Certificate, &serve.Key, &serve.Tasks, &serve.MQTT.CA, &serve.MQTT.Certificate, &serve.MQTT.Key,
	} {
		*path = resolved(*path)
	}

	if !strings.Contains(c.Camera.URL, "://") {
		c.Camera.URL = resolved(c.Camera.URL)
	}
	if c.Labels != LabelsOff {
		c.Labels = resolved(c.Labels)
	}
	if c.Panels != PanelsOff {
		c.Panels = resolved(c.Panels)
	}
	if file.Has("record.dir") {
		c.Record.Dir = resolved(c.Record.Dir)
	}
	for kind, file := range c.Prompts {
		c.Prompts[kind] = resolved(file)
	}
	models, _ := c.models()
	for _, model := range models {
		model.Name = lmm.WithFolder(model.Name, resolved)
	}
}

// GateLimits joins the limits with what is allowed and forbidden.
func (c Config) GateLimits() actuation.Limits {
	l := c.Limits
	return actuation.Limits{
		MaxFrameAge: l.MaxFrameAge, Force: l.Force, MaxTravel: l.MaxTravel, MaxApproach: l.MaxApproach, Speed: l.Speed, Spin: l.Spin,
		MaxPresses: l.MaxPresses, MaxHold: l.MaxHold, MaxPerMinute: l.MaxPerMinute, MaxSteps: l.MaxSteps, MaxTime: l.MaxTime,
		Allow: c.Allow, Forbid: c.Forbid,
	}
}

// Secrets returns every password and key that the config leads to.
func (c Config) Secrets() secret.Filter {
	secrets := secret.Filter{os.Getenv(c.Camera.PasswordEnv), os.Getenv(c.Robot.MQTT.PasswordEnv)}
	secrets = append(append(secrets, secret.InURL(c.Camera.URL)...), secret.InURL(c.Robot.MQTT.Broker)...)
	secrets = append(append(secrets, c.Serve.Token(), os.Getenv(c.Serve.MQTT.PasswordEnv)), secret.InURL(c.Serve.MQTT.Broker)...)
	models, _ := c.models()
	for _, model := range models {
		secrets = append(append(secrets, model.APIKey()), secret.InURL(model.URL)...)
	}
	return secrets
}

// MarshalJSON gives the settings under the file's keys, with no password.
func (c Config) MarshalJSON() ([]byte, error) {
	c.Camera.URL, c.Robot.MQTT.Broker = secret.Mask(c.Camera.URL), secret.Mask(c.Robot.MQTT.Broker)
	c.Serve.MQTT.Broker = secret.Mask(c.Serve.MQTT.Broker)
	// The lists are cloned so that masking leaves the caller's config as it is.
	c.FallbackModels, c.Serve.Models = slices.Clone(c.FallbackModels), slices.Clone(c.Serve.Models)
	models, _ := c.models()
	for _, model := range models {
		model.URL = secret.Mask(model.URL)
	}
	type plain Config // It has no MarshalJSON, which would recurse.
	return yaml.MarshalWithOptions(plain(c), yaml.JSON(), yaml.OmitZero())
}
