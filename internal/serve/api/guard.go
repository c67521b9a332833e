package api

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"tci/internal/serve/daemon"
)

// More codes of refusals.
const (
	unauthorized = "unauthorized"
	forbidden    = "forbidden"
	tooLarge     = "too_large"
)

// A caller that takes longer than this to send a body, or to read an answer, is dropped.
const ioTimeout = 30 * time.Second

// No other page may frame the console, where a click could be stolen, or show the camera.
var headers = map[string]string{
	"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
}

// Loopback reports whether a host, with or without its port, can only be this machine.
func Loopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

// guard keeps out other web pages. It refuses a cross-origin command by the browser's own headers. Against DNS rebinding,
// in which another site's name is made to resolve to this machine, it needs a token or a loopback name in Host.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return handler(func(w http.ResponseWriter, r *http.Request) (any, error) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		allow(w, 0)
		if s.Token == "" && !Loopback(r.Host) {
			return nil, daemon.Refuse(forbidden, "without a token, only localhost and 127.0.0.1 are served; set serve.token_env to use another name")
		}
		if origins.Check(r) != nil {
			return nil, daemon.Refuse(forbidden, "commands from other web pages are refused")
		}
		next.ServeHTTP(w, r)
		return nil, nil
	})
}

// allow sets a call's deadlines, leaving room for the handler itself to wait.
func allow(w http.ResponseWriter, wait time.Duration) {
	control, deadline := http.NewResponseController(w), time.Now().Add(wait+ioTimeout)
	_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline) // A test's recorder has none.
}

// private requires the token. For a GET, the session's cookie will do, since links and pictures send no Authorization header.
func (s *server) private(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) (any, error) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		known := s.Token == "" || (strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(token), s.Token))
		if ours := s.cookie(r); !known && r.Method == http.MethodGet && scheme == "" {
			shown, err := r.Cookie(ours.Name)
			known = err == nil && same(shown.Value, ours.Value)
		}
		if !known {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return nil, daemon.Refuse(unauthorized, "the token is missing or wrong; send it as Authorization: Bearer TOKEN")
		}
		return next(w, r)
	}
}

func same(a, b string) bool {
	first, second := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return hmac.Equal(first[:], second[:])
}

// cookie holds a hash and not the token itself, since a browser sends a cookie to every port of this host.
func (s *server) cookie(r *http.Request) *http.Cookie {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte("tci console"))
	sum := hex.EncodeToString(mac.Sum(nil))
	return &http.Cookie{
		Name: "tci-" + sum[:8], Value: sum[8:], Path: "/v1/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
	}
}

func (s *server) session(w http.ResponseWriter, r *http.Request) (any, error) {
	if s.Token != "" {
		http.SetCookie(w, s.cookie(r))
	}
	return s.daemon.Status(), nil
}
