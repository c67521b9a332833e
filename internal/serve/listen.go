package serve

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"regexp"
	"time"

	"golang.org/x/net/netutil"

	"tci/configs"
	"tci/internal/report"
	"tci/internal/serve/api"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
)

const (
	// DefaultListen is the address of the console and the API.
	DefaultListen = "127.0.0.1:8420"
	// More connections would take the file descriptors that the record and the robot need.
	maxConnections = 256
)

var tokenForm = regexp.MustCompile(`^[!-~]{16,}$`)

// httpServer serves the API. Its port is taken first, so that a second daemon ends before it touches a device.
type httpServer struct {
	url, token string
	listener   net.Listener
	server     *http.Server
	failed     chan error
}

func listen(s configs.Serve) (*httpServer, error) {
	h, variable := &httpServer{token: s.Token(), failed: make(chan error, 1)}, cmp.Or(s.TokenEnv, configs.TokenVariable)
	host, _, err := net.SplitHostPort(s.Listen)
	switch how := "`export " + variable + "=$(openssl rand -hex 16)` makes one"; {
	case err != nil:
		return nil, fmt.Errorf("--listen is %q; give a host and a port, such as %s", s.Listen, DefaultListen)
	case h.token == "" && s.TokenEnv != "":
		return nil, errors.New("serve.token_env names a variable that is not set; export it first")
	case h.token == "" && !api.Loopback(host):
		return nil, fmt.Errorf("other machines could reach %s and move the robot, so it needs a token; %s", s.Listen, how)
	case h.token != "" && !tokenForm.MatchString(h.token):
		return nil, fmt.Errorf("the token must be at least 16 ASCII characters with no space; %s", how)
	}
	scheme, security := "http", &tls.Config{MinVersion: tls.VersionTLS12}
	if s.Certificate != "" {
		pair, err := tls.LoadX509KeyPair(s.Certificate, s.Key)
		if err != nil {
			return nil, fmt.Errorf("serve.certificate and serve.key must be a pair in PEM form, with no passphrase: %w", err)
		}
		scheme, security.Certificates = "https", []tls.Certificate{pair}
	}
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the console (%w); choose another address with --listen", err)
	}
	h.listener = netutil.LimitListener(listener, maxConnections)
	if scheme == "https" {
		h.listener = tls.NewListener(h.listener, security)
	}
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		host, _ = os.Hostname()
	}
	h.url = scheme + "://" + net.JoinHostPort(cmp.Or(host, "localhost"), fmt.Sprint(address.Port))
	return h, nil
}

func (h *httpServer) serve(d *daemon.Daemon, panels paneledit.Folder) {
	h.server = &http.Server{
		Handler:           api.New(d, api.Options{Token: h.token, Report: report.Write, Panels: panels}),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // A caller's broken TLS handshake is not worth a line.
	}
	go func() { h.failed <- h.server.Serve(h.listener) }()
}

// close gives callers that wait for a request a moment to get its result.
func (h *httpServer) close() {
	if h.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = h.server.Shutdown(ctx), h.server.Close()
	}
	_ = h.listener.Close()
}
