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

func TestASecretAfterTheHostIsMasked(t *testing.T) {
	for _, form := range []string{
		"/user=admin_password=X_channel=1_stream=0.sdp", "/user=admin&password=X&channel=1", "/live;user=a;pwd=X;ch=1", "/live/pass=X",
		"/live?loginuse=a&loginpas=X", "?usr=a&PW=X", "/live?auth=X", "/live?a=1&access_token=X&b=2", "/live?password%3DX",
	} {
		for _, password := range []string{"hunter2", "hun_ter2", "hun@ter2", "hün ter2", "hun&ter2", "h/un:ter2"} {
			for _, host := range []string{"cam", "cam:554", "admin:***@cam:554"} {
				address := "rtsp://" + host + strings.Replace(form, "X", password, 1)
				if got := Mask(address); got != "rtsp://"+host+strings.Replace(form, "X", "***", 1) {
					t.Errorf("%s gives %s", address, got)
				}
				parsed, err := ParseURL(address, "", "")
				if err != nil || parsed.Hostname() != "cam" {
					t.Fatalf("%s gives %v, %v", address, parsed, err)
				}
				if echo := Filter(InURL(address)).Apply(parsed.String()); strings.Contains(echo, "ter2") {
					t.Errorf("%s is repeated as %s", address, echo)
				}
			}
		}
	}
	for address, want := range map[string]string{
		"rtsp://cam/admin/hunter2/ch1":              "rtsp://cam/admin/***/ch1",
		"rtsp://cam/user/a/password/hunter2/ch1":    "rtsp://cam/user/a/password/***/ch1",
		"rtsp://relay/x?src=rtsp://a:hunter2@cam/1": "rtsp://relay/x?src=rtsp://a:***@cam/1",
		"rtsps://nvr:7441/Zk3bQx9TfLp2WmRa?srtp":    "rtsps://nvr:7441/***?srtp",
		"rtsp://cam/user=a_password=_channel=1":     "rtsp://cam/user=a_password=_channel=1",
		"rtsp://cam:554/h264PreviewChannel01?ch=1":  "rtsp://cam:554/h264PreviewChannel01?ch=1",
	} {
		if got := Mask(address); got != want {
			t.Errorf("%s gives %s", address, got)
		}
	}
}
