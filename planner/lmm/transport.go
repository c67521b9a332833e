package lmm

import (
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
	// A passing fault is tried again after 0.5 s and 1 s, or this often where the server names the wait.
	firstWait, blindRetries, namedRetries = 500 * time.Millisecond, 2, 6
	// A hasty client sits out no longer a rate limit than this, and no longer a silence of the network.
	hastyWait, hastySilence = 2 * time.Second, 8 * time.Second
)

// transport gives every provider the same retries and errors. The makers'
// clients are told not to retry: each has rules of its own, and none looks
// whether the wait fits the deadline.
type transport struct {
	next  http.RoundTripper
	hasty bool
	sleep func(context.Context, time.Duration) error
}

func newHTTPClient(options Options) *http.Client {
	dialer := &net.Dialer{Timeout: 30 * time.Second}
	next := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second}
	if options.Hasty {
		// When Wi-Fi drops, nothing ends a connection. A slow model's machine still answers these probes.
		dialer.Timeout, dialer.Control = hastySilence, limitSilence
		dialer.KeepAliveConfig = net.KeepAliveConfig{Enable: true, Idle: 2 * time.Second, Interval: 2 * time.Second}
	}
	client := &http.Client{Transport: &transport{next, options.Hasty, core.WallClock{}.Sleep}, CheckRedirect: keepKeysHome}
	if options.LocalOnly {
		next.Proxy, dialer.Control, client.CheckRedirect = nil, dialOnlyLocal, refuseRedirect
	}
	next.DialContext = dialer.DialContext
	return client
}

func limitSilence(_, _ string, conn syscall.RawConn) error {
	return conn.Control(func(fd uintptr) {
		// Where a kernel lacks the option, the call's deadline still holds.
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(hastySilence.Milliseconds()))
	})
}

// keepKeysHome is needed since net/http takes only Authorization off a redirect to another server.
func keepKeysHome(request *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("the server redirects without end")
	}
	if request.URL.Host != via[0].URL.Host {
		request.Header.Del("X-Api-Key")
		request.Header.Del("X-Goog-Api-Key")
	}
	return nil
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	for retries := 0; ; retries++ {
		response, err := t.once(request)
		wait, again := t.waitFor(err, retries)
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
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= 400 {
		defer func() { _ = response.Body.Close() }()
		return nil, readRefusal(response)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	return response, nil
}

func (t *transport) waitFor(err error, retries int) (wait time.Duration, again bool) {
	refusal, refused := errors.AsType[*statusError](err)
	switch {
	case !refused:
		// A server may close an idle connection just as it is used.
		return 0, retries == 0 && (errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE))
	case !refusal.passing:
		return 0, false
	case t.hasty:
		return max(refusal.wait, firstWait), retries == 0 && refusal.wait <= hastyWait
	case refusal.wait > 0:
		return refusal.wait, retries < namedRetries
	}
	return firstWait << retries, retries < blindRetries
}
