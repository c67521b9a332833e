package main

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
	defaultListen = "127.0.0.1:8420"
	// More would take the file descriptors that the record and the robot need.
	maxConnections = 256
)

var tokenForm = regexp.MustCompile(`^[!-~]{16,}$`)

// door is the HTTP server. Its port is taken first, so that a second daemon ends before it touches a device.
type door struct {
	url, token string
	listener   net.Listener
	server     *http.Server
	failed     chan error
}

func listen(s configs.Serve) (*door, error) {
	d, variable := &door{token: s.Token(), failed: make(chan error, 1)}, cmp.Or(s.TokenEnv, configs.TokenVariable)
	host, _, err := net.SplitHostPort(s.Listen)
	switch how := "`export " + variable + "=$(openssl rand -hex 16)` makes one"; {
	case err != nil:
		return nil, fmt.Errorf("--listen is %q; give a host and a port, such as %s", s.Listen, defaultListen)
	case d.token == "" && s.TokenEnv != "":
		return nil, errors.New("serve.token_env names a variable that is not set; export it first")
	case d.token == "" && !api.Loopback(host):
		return nil, fmt.Errorf("other machines could reach %s and move the robot, so it needs a token; %s", s.Listen, how)
	case d.token != "" && !tokenForm.MatchString(d.token):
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
	if d.listener = netutil.LimitListener(listener, maxConnections); scheme == "https" {
		d.listener = tls.NewListener(d.listener, security)
	}
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		host, _ = os.Hostname()
	}
	d.url = scheme + "://" + net.JoinHostPort(cmp.Or(host, "localhost"), fmt.Sprint(address.Port))
	return d, nil
}

func (d *door) open(to *daemon.Daemon, panels paneledit.Folder) {
	d.server = &http.Server{
		Handler:           api.New(to, api.Options{Token: d.token, Report: report.Write, Panels: panels}),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // A caller's broken handshake is no news.
	}
	go func() { d.failed <- d.server.Serve(d.listener) }()
}

// close lets those who wait for a request hear its end.
func (d *door) close() {
	if d.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = d.server.Shutdown(ctx), d.server.Close()
	}
	_ = d.listener.Close()
}
