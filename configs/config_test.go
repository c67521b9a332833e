package configs

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestTheSamplesLoad(t *testing.T) {
	for _, name := range []string{"TCI_CAMERA_PASSWORD", "TCI_MODEL_KEY", "TCI_MQTT_PASSWORD"} {
		t.Setenv(name, "secret of "+name)
	}
	remote := testkit.Must(Load("mqtt-remote.yaml"))
	masked := remote.Secrets().Apply("secret of TCI_CAMERA_PASSWORD, secret of TCI_MODEL_KEY, secret of TCI_MQTT_PASSWORD")
	if masked != "***, ***, ***" {
		t.Error(masked)
	}

	local, want := testkit.Must(Load("serial-local.yaml")), Defaults()
	want.Camera.URL, want.Camera.FOV, want.Model, want.Robot.Serial.Device = local.Camera.URL, 69, local.Model, "/dev/ttyACM0"
	if !reflect.DeepEqual(local, want) {
		t.Errorf("the sample differs from the defaults:\n%+v\n%+v", local, want)
	}
}

func TestBadValuesNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"camera:\n  ulr: x":                                      "c.yaml:2: unknown key camera.ulr; did you mean url?",
		"camera:\n  url: http://admin:hunter2@cam/":              "c.yaml:2: camera.url must look like rtsp://",
		"camera:\n  url: admin:hunter2@cam/live":                 "c.yaml:2: camera.url must look like rtsp://",
		"camera:\n  password: hunter2":                           "password_env",
		"camera:\n  password_env: hunter2":                       "not the secret itself",
		"camera:\n  password_env: TCI_UNSET":                     "not set",
		"camera:\n  fov: 1.2":                                    "in degrees",
		"camera:\n  rotate: 45":                                  "90, 180 or 270",
		"camera:\n  transport: tpc":                              "did you mean tcp?",
		"camera:\n  size: 720p":                                  "like 1280x720",
		"camera:\n  fingerprint: abc":                            "64 hex digits",
		"camera: {fov: 70, calibration: c.yaml}":                 "keep one",
		"camera:\n  latency: 2s":                                 "limits.max_frame_age",
		"model:\n  name: qwen":                                   "PROVIDER:NAME",
		"model:\n  name: ollama:x\n  profile: qwen3vl":           "c.yaml:3: model.profile is \"qwen3vl\"; did you mean qwen3-vl?",
		"read_model:\n  url: http://box":                         "c.yaml:1: read_model.name",
		"robot:\n  motion_timeout: 0s":                           "c.yaml:2: robot.motion_timeout is 0s; use a positive duration such as 1m",
		"robot:\n  serial: {baud: 11520}":                        "115200",
		"robot: {serial: {device: a}, mqtt: {broker: b}}":        "keep one",
		"robot:\n  mqtt: {topic: a/#}":                           "no # or +",
		"limits:\n  max_frame_age: 1m":                           "at most 5s",
		"limits:\n  force: -1":                                   "newtons",
		"limits:\n  speed: 30":                                   "metres a second",
		"limits:\n  spin: 0.5":                                   "degrees a second",
		"allow: [haet]":                                          "did you mean heat?",
		"forbid: Reset, Delete":                                  "square brackets",
		"forbid: ['*']":                                          "no letters",
		"robot:\n  mqtt: {broker: 'mqtt://b', ca: ca.pem}":       "use mqtts://",
		"robot:\n  mqtt: {broker: 'mqtts://b', key: k.pem}":      "both certificate and key",
		"fallback_models: [ollama:a, qwen]":                      "c.yaml:1: fallback_models.2.name",
		"fallback_models: [{}]":                                  "fallback_models.1 is empty",
		"second_model: {name: 'gemini:a', api_key_env: hunter2}": "not the secret itself",
		"unsure_below: 70":                                       "a probability",
		"prompts:\n  piont: p.txt":                               "c.yaml:2: prompts.piont is \"piont\"; did you mean point?",
		"version: 2":                                             "update tci",
	} {
		_, err := Load(testkit.File(t, "c.yaml", text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPathsAreFromTheFile(t *testing.T) {
	path := testkit.File(t, "c.yaml", "camera: {url: clip.mp4}\nlabels: off\nmodel: {name: manual:asks}\n"+
		"record: {dir: out}\nfallback_models: manual:spare\nprompts: {point: p.txt}")
	c, dir := testkit.Must(Load(path)), filepath.Dir(path)
	if c.Camera.URL != dir+"/clip.mp4" || c.Model.Name != "manual:"+dir+"/asks" || c.Record.Dir != dir+"/out" || c.LabelsDir() != "" ||
		c.FallbackModels[0].Name != "manual:"+dir+"/spare" || c.Prompts["point"] != dir+"/p.txt" {
		t.Fatalf("%+v", c)
	}
}

func TestThePanelsFolderIsTheConfigsThenTheEnvironments(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"", "/env", "/env"},
		{"", "off", ""},
		{"panels: off", "/env", ""},
		{"panels: known", "/env", "DIR/known"},
	} {
		t.Setenv("TCI_PANELS", c[1])
		path := testkit.File(t, "c.yaml", c[0])
		if got := testkit.Must(Load(path)).PanelsDir(); got != strings.Replace(c[2], "DIR", filepath.Dir(path), 1) {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestRecordedSettingsHoldNoPassword(t *testing.T) {
	c := Defaults()
	c.Camera.URL, c.Robot.MQTT.Broker, c.ReadModel.URL = "rtsp://a:p1@cam/", "mqtt://a:p1@hub", "http://a:p1@box"
	c.FallbackModels = []Model{{URL: "http://a:p1@spare"}}
	text := string(testkit.Must(json.Marshal(c)))
	if strings.Contains(text, "p1") || !strings.Contains(text, `"max_frame_age":"1s"`) || c.FallbackModels[0].URL != "http://a:p1@spare" {
		t.Fatal(text)
	}
}
