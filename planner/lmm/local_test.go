package lmm

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

// New touches no server, so none of these is reached for.
func TestLocalOnlyRefusesAtTheStart(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "gpu.example")
	t.Setenv("OPENAI_BASE_URL", "")
	for setting, allowed := range map[string]bool{
		"ollama:m http://127.0.0.1:1": true, "ollama:m http://0.0.0.0:1": true, "openai:m http://LOCALHOST:1/v1": true,
		"openai:m http://[::1]:1": true, "manual:asks": true,
		"ollama:m": false, "openai:m": false, "openai:m http://192.0.2.1": false,
		"openai:m http://localhost.example": false, "openai:m http://127.0.0.1@gpu.example": false,
		"gemini:m http://127.0.0.1:1": false, "anthropic:m http://127.0.0.1:1": false,
		"ollama:qwen3-vl:235b-cloud http://127.0.0.1:1": false, "openai:kimi:Cloud http://127.0.0.1:1": false,
	} {
		name, url, _ := strings.Cut(setting, " ")
		if _, err := New(Options{Name: name, URL: url, LocalOnly: true}); (err == nil) != allowed || errors.Is(err, errNotLocal) == allowed {
			t.Errorf("%s: %v", setting, err)
		}
	}
}

func TestLocalOnlySendsNoPictureOnByCloudModelOrRedirect(t *testing.T) {
	var pictures atomic.Int32
	listen := func(shown string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case r.URL.Path != "/api/show":
				pictures.Add(int32(strings.Count(string(testkit.Must(io.ReadAll(r.Body))), "anBlZw==")))
				_, _ = io.WriteString(w, `{"message":{"content":"hello"},"done":true,"choices":[{"message":{"content":"hello"}}]}`)
			case shown == "":
				http.NotFound(w, r)
			default:
				_, _ = io.WriteString(w, shown)
			}
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	redirect := httptest.NewServer(http.RedirectHandler(listen(`{}`), http.StatusTemporaryRedirect))
	defer redirect.Close()
	asked := Request{Pictures: [][]byte{[]byte("jpeg")}}
	for _, url := range []string{listen(`{"remote_host":"https://cloud.example","remote_model":"big"}`), redirect.URL} {
		for _, name := range []string{"ollama:renamed", "openai:renamed"} {
			model := testkit.Must(New(Options{Name: name, URL: url, LocalOnly: true}))
			_, unprobed := model.Ask(t.Context(), asked)
			for _, err := range []error{unprobed, model.Probe(t.Context())} {
				if !errors.Is(err, errNotLocal) || errors.As(err, &core.UnusableError{}) || pictures.Load() > 0 {
					t.Errorf("%s: %v, and %d pictures went", name, err, pictures.Load())
				}
			}
		}
	}
	for _, shown := range []string{`{}`, "", "<html>"} {
		model := testkit.Must(New(Options{Name: "openai:m", URL: listen(shown), LocalOnly: true}))
		if reply, err := model.Ask(t.Context(), asked); reply != "hello" {
			t.Errorf("a local server that shows %q: %v", shown, err)
		}
	}
}

func TestLocalOnlyHoldsInTheDialer(t *testing.T) {
	client := newHTTPClient(Options{LocalOnly: true})
	if both := client.Transport.(*transport); both.patient.Proxy != nil || both.hasty.Proxy != nil {
		t.Error("a proxy from the environment would be used")
	}
	// This only looks at the address.
	for address, allowed := range map[string]bool{
		"127.0.0.1:80": true, "[::ffff:127.0.0.1]:80": true, "192.0.2.1:80": false, "[2001:db8::1]:80": false,
	} {
		if err := dialOnlyLocal("tcp", address, nil); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
	// The server is this test's own, at any address that this machine has on a network.
	for _, address := range testkit.Must(net.InterfaceAddrs()) {
		own, ok := address.(*net.IPNet)
		if !ok || !own.IP.IsGlobalUnicast() || own.IP.To4() == nil {
			continue
		}
		listener := testkit.Must(net.Listen("tcp", net.JoinHostPort(own.IP.String(), "0")))
		defer func() { _ = listener.Close() }()
		go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
		for _, ctx := range []context.Context{t.Context(), Hasty(t.Context())} {
			if err := get(ctx, client, "http://"+listener.Addr().String()); !errors.Is(err, errNotLocal) {
				t.Errorf("got %v", err)
			}
		}
	}
}
