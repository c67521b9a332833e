package lmm

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"tci/internal/testkit"
)

func TestHowLongEachRefusalIsWaitedOn(t *testing.T) {
	for _, c := range []struct {
		status              int
		header, value, body string
		hasty               bool
		want                string
	}{
		{status: 529, want: "[500ms 1s]"},
		{status: 503, hasty: true, want: "[500ms]"},
		{status: 400, header: "Retry-After", value: "1", want: "[]"},
		{status: 429, header: "Retry-After", value: "3", want: "[3s 3s 3s 3s 3s 3s]"},
		{status: 429, header: "Retry-After", value: "2", hasty: true, want: "[2s]"},
		{status: 429, header: "Retry-After", value: "3", hasty: true, want: "[]"},
		{status: 429, header: "Retry-After", value: "NaN", want: "[500ms 1s]"},
		{status: 429, header: "Retry-After", value: "1e300", want: "[]"},
		{status: 429, header: "Retry-After", value: "Fri, 01 Jan 2100 00:00:00 GMT", want: "[]"},
		{status: 500, header: "X-Should-Retry", value: "false", want: "[]"},
		{status: 429, body: `{"error":{"type":"insufficient_quota"}}`, want: "[]"},
		{status: 429, body: `[{"error":{"details":[{"retryDelay":"1.25s"}]}}]`, hasty: true, want: "[1.25s]"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if c.header != "" {
				w.Header().Set(c.header, c.value)
			}
			http.Error(w, c.body, c.status)
		}))
		var waits []time.Duration
		client := newHTTPClient(Options{})
		client.Transport.(*transport).sleep = func(_ context.Context, d time.Duration) error { waits = append(waits, d); return nil }
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		if c.hasty {
			ctx = Hasty(ctx)
		}
		if err := get(ctx, client, server.URL); statusOf(err) != c.status || fmt.Sprint(waits) != c.want {
			t.Errorf("%+v: waited %v, and got %v", c, waits, err)
		}
		cancel()
		server.Close()
	}
}

func get(ctx context.Context, client *http.Client, url string) error {
	response, err := client.Do(testkit.Must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil)))
	if err != nil {
		return err
	}
	return response.Body.Close()
}
