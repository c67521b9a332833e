package configs

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/testkit"
)

func TestAStarterIsReadBackAsItWasGiven(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		odd := rapid.StringOfN(rapid.RuneFrom([]rune("a1 #:\"'\\$é{[,")), 1, 12, -1).Draw(r, "odd")
		maybe := func(text string) string { return rapid.SampledFrom([]string{"", text}).Draw(r, text) }
		c := Defaults()
		c.Camera.URL, c.Camera.FOV = "rtsp://me:"+odd+"@camera/head", rapid.SampledFrom([]float64{0, 71.5}).Draw(r, "fov")
		c.Model.Name, c.Model.URL, c.Panels = maybe("ollama:a"+odd+"z"), maybe("http://server:1"), maybe(filepath.Join("/p", odd+"z"))
		if c.Robot.MQTT.Broker = maybe("mqtt://broker"); c.Robot.MQTT.Broker == "" {
			c.Robot.Serial.Device, c.Robot.Serial.Baud = "/dev/"+odd+"z", 9600
		} else {
			c.Robot.MQTT.Topic, c.Allow = "lab/one", []core.Hazard{"heat", "alarm"}
		}
		text, err := Starter("tci.yaml", c)
		if err != nil {
			r.Fatalf("%v in\n%s", err, text)
		}
		if back, err := Load(testkit.File(t, "tci.yaml", string(text))); err != nil || !reflect.DeepEqual(back, c) {
			r.Fatalf("%v: got %#v from\n%s", err, back, text)
		}
	})
}

func TestAStarterRefusesWhatLoadWould(t *testing.T) {
	c := Defaults()
	c.Camera.URL, c.Robot.Serial.Device = "http://camera", "/dev/ttyACM0"
	if _, err := Starter("tci.yaml", c); err == nil || !strings.Contains(err.Error(), "camera.url") {
		t.Errorf("got %v", err)
	}
}
