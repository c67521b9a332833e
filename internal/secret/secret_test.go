package secret

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyPasswordParsesAndIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := "Zq" + rapid.StringMatching(`[a-z#?/@: &=]{0,12}`).Draw(t, "password") + "Zq"
		address := "rtsp://admin:" + password + "@cam.example:554/live?channel=1"
		parsed, err := ParseURL(address, "", "")
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := parsed.User.Password(); got != password || parsed.Host != "cam.example:554" {
			t.Fatalf("got %q at %s", got, parsed.Host)
		}
		if masked := Mask(address); masked != "rtsp://admin:***@cam.example:554/live?channel=1" {
			t.Fatal(masked)
		}
	})
}

func TestErrorsShowNoPassword(t *testing.T) {
	for _, address := range []string{"rtsp://admin:hunter2@bad host/", "admin:hunter2@cam/live", "rtsp://admin:hunter2@"} {
		if _, err := ParseURL(address, "", ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestKeysInAQueryAreSecrets(t *testing.T) {
	const address = "https://models.example/v1?api_key=abcd1234&x=1"
	if masked := Mask(address); masked != "https://models.example/v1?api_key=***&x=1" {
		t.Error(masked)
	}
	if text := Filter(InURL(address)).Apply("bad key abcd1234"); text != "bad key ***" {
		t.Error(text)
	}
}
