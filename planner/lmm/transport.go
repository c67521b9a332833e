package lmm

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"tci/core"
)

const (
	// A reply with probabilities is some 2 kB a token.
	maxResponseBytes = 16 << 20
	// A transient fault is retried after 0.5 s and 1 s, or up to six times if the server names the wait.
	firstWait, blindRetries, namedRetries = 500 * time.Millisecond, 2, 6
	// A hasty call waits at most hastyWait for a rate limit, and hastySilence for a silent network.
	hastyWait, hastySilence = 2 * time.Second, 8 * time.Second
)

// transport gives every provider the same retries and errors. The providers' own
// clients are told not to retry: each has different rules, and none checks
// whether the wait fits the deadline.
type transport struct {
	// The limit on silence is set on a connection, so hasty calls need connections of their own.
	patient, hasty *http.Transport
	sleep          func(context.Context, time.Duration) error
}

type hastyKey struct{}

// Hasty makes a call give up early on a silent network or a rate limit. It suits a call that another model could take over.
func Hasty(ctx context.Context) context.Context { return context.WithValue(ctx, hastyKey{}, true) }

func isHasty(ctx context.Context) bool { return ctx.Value(hastyKey{}) != nil }

func newHTTPClient(options Options) *http.Client {
	through := func(dialer net.Dialer) *http.Transport {
		next := &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
		}
		if options.LocalOnly {
			next.Proxy, dialer.Control = nil, dialOnlyLocal
		}
		next.DialContext = dialer.DialContext
		return next
	}
	// When Wi-Fi drops, nothing closes a connection. TCP keep-alive probes tell that from a slow model, whose machine still answers them.
	probes := net.KeepAliveConfig{Enable: true, Idle: 2 * time.Second, Interval: 2 * time.Second}
	client := &http.Client{CheckRedirect: stripKeys, Transport: &transport{
		patient: through(net.Dialer{Timeout: 30 * time.Second}),
		hasty:   through(net.Dialer{Timeout: hastySilence, Control: limitSilence, KeepAliveConfig: probes}),
		sleep:   core.WallClock{}.Sleep,
	}}
	if options.LocalOnly {
		client.CheckRedirect = refuseRedirect
	}
	return client
}

func limitSilence(_, _ string, conn syscall.RawConn) error {
	return conn.Control(func(fd uintptr) {
		// Where a kernel lacks the option, the call's deadline still holds.
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(hastySilence.Milliseconds()))
	})
}

// stripKeys keeps API keys from following a redirect. net/http lets Authorization follow to another port, and other headers anywhere.
func stripKeys(request *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("the server redirects without end")
	}
	if request.URL.Host != via[0].URL.Host {
		request.Header.Del("Authorization")
		request.Header.Del("X-Goog-Api-Key")
	}
	return nil
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	for retries := 0; ; retries++ {
		response, err := t.once(request)
		wait, again := waitFor(err, retries, isHasty(ctx))
		deadline, bounded := ctx.Deadline()
		if !again || (bounded && time.Until(deadline) < wait) || (request.Body != nil && request.GetBody == nil) {
			return response, err
		}
		if err := t.sleep(ctx, wait); err != nil {
			return nil, err
		}
		if request = request.Clone(ctx); request.Body != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func (t *transport) once(request *http.Request) (*http.Response, error) {
	next := t.patient
	if isHasty(request.Context()) {
		next = t.hasty
	}
	response, err := next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func(body io.Closer) { _ = body.Close() }(response.Body)
	if response.StatusCode >= 400 {
		return nil, readRefusal(response)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	if err != nil {
		return nil, err
	}
	if refusal := errorInBody(response.Header, body); refusal != nil {
		return nil, refusal
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func waitFor(err error, retries int, hasty bool) (wait time.Duration, again bool) {
	refusal, refused := errors.AsType[*statusError](err)
	switch {
	case !refused:
		// A server may close an idle connection just as it is used.
		return 0, retries == 0 && dropped(err)
	case !refusal.transient:
		return 0, false
	case hasty:
		return max(refusal.wait, firstWait), retries == 0 && refusal.wait <= hastyWait
	case refusal.wait > 0:
		return refusal.wait, retries < namedRetries
	}
	return firstWait << retries, retries < blindRetries
}

func dropped(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
