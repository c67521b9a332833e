// Package api serves a daemon and its console over HTTP. openapi.yaml describes each route.
package api

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tci/internal/serve/console"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
)

//go:embed openapi.yaml
var description []byte

// Options set up the handler.
type Options struct {
	// Token is what callers must show. Without one, only requests to a loopback host name are answered.
	Token string
	// Report writes a run's page.
	Report func(w io.Writer, dir string) error
	Panels paneledit.Folder
}

type server struct {
	Options
	daemon *daemon.Daemon
	// reading is held while records are read, which takes memory and processor from the loop.
	reading   sync.Mutex
	labelling sync.Mutex
}

// handler returns what to send as JSON, or nil if it has answered by itself.
type handler func(http.ResponseWriter, *http.Request) (any, error)

// routes need the token.
func (s *server) routes() map[string]handler {
	return map[string]handler{
		"GET /v1/status":                           s.status,
		"GET /v1/events":                           s.events,
		"POST /v1/requests":                        s.submit,
		"GET /v1/requests/{id}":                    s.request,
		"POST /v1/requests/{id}/cancel":            s.cancel,
		"POST /v1/stop":                            s.stop,
		"POST /v1/release":                         s.release,
		"POST /v1/arm":                             s.arming(true),
		"POST /v1/disarm":                          s.arming(false),
		"POST /v1/questions/{id}/answer":           s.answer,
		"GET /v1/questions/{id}/pictures/{number}": s.questionPicture,
		"GET /v1/frame":                            s.frame,
		"GET /v1/look":                             s.look,
		"GET /v1/goals":                            s.goals,
		"GET /v1/tasks":                            s.tasks,
		"POST /v1/panels":                          s.teach,
		"GET /v1/panels":                           s.withPanels(s.panels),
		"GET /v1/panels/{name}":                    s.withPanels(s.panel),
		"PUT /v1/panels/{name}":                    s.withPanels(s.savePanel),
		"DELETE /v1/panels/{name}":                 s.withPanels(s.forgetPanel),
		"GET /v1/panels/{name}/picture":            s.withPanels(s.panelPicture),
		"POST /v1/proposals":                       s.propose,
		"GET /v1/tally":                            s.tally,
		"GET /v1/runs/{name}":                      s.run,
		"GET /v1/runs":                             s.runs,
		"GET /v1/runs/{name}/report":               s.report,
		"PUT /v1/runs/{name}/label":                s.label,
		"POST /v1/session":                         s.session,
		"GET /metrics":                             s.metrics,
	}
}

// open returns the routes that need no token, since they reveal nothing of the room.
func (s *server) open() map[string]handler {
	return map[string]handler{"GET /healthz": s.health, "GET /openapi.json": describe}
}

// New returns the API, with the console at its root.
func New(d *daemon.Daemon, options Options) http.Handler {
	s, mux := &server{Options: options, daemon: d}, http.NewServeMux()
	for pattern, handle := range s.routes() {
		mux.Handle(pattern, s.private(handle))
	}
	for pattern, handle := range s.open() {
		mux.Handle(pattern, handle)
	}
	mux.Handle("GET /{$}", console.Handler())
	mux.Handle("GET /static/", console.Handler())
	return s.guard(mux)
}

var statuses = map[string]int{
	daemon.Invalid: http.StatusBadRequest, daemon.NotFound: http.StatusNotFound, daemon.Unavailable: http.StatusServiceUnavailable,
	daemon.Busy: http.StatusConflict, daemon.Conflict: http.StatusConflict, daemon.Latched: http.StatusConflict,
	unauthorized: http.StatusUnauthorized, forbidden: http.StatusForbidden, tooLarge: http.StatusRequestEntityTooLarge,
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := h(w, r)
	if refusal, ok := errors.AsType[daemon.Refusal](err); ok {
		send(w, statuses[refusal.Code], refusal)
	} else if err != nil {
		send(w, http.StatusInternalServerError, daemon.Refusal{Code: "internal", Message: err.Error()})
	} else if value != nil {
		send(w, http.StatusOK, value)
	}
}

func send(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // An error means that the caller has gone.
}

func body(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, daemon.Refuse(tooLarge, "the body is over the limit of %d MB", limit>>20)
	} else if err != nil {
		return nil, daemon.Refuse(daemon.Invalid, "the body could not be read: %v", err)
	}
	return data, nil
}

func decode(w http.ResponseWriter, r *http.Request, limit int64, into any) error {
	data, err := body(w, r, limit)
	if err != nil {
		return err
	}
	return daemon.Decode(data, into)
}

var describedInJSON = sync.OnceValues(func() ([]byte, error) { return yaml.YAMLToJSON(description) })

func describe(http.ResponseWriter, *http.Request) (any, error) {
	data, err := describedInJSON()
	return json.RawMessage(data), err
}

func (s *server) metrics(w http.ResponseWriter, r *http.Request) (any, error) {
	promhttp.HandlerFor(s.daemon.Metrics(), promhttp.HandlerOpts{}).ServeHTTP(w, r)
	return nil, nil
}

// health names no address, since it needs no token.
func (s *server) health(w http.ResponseWriter, _ *http.Request) (any, error) {
	status, down := s.daemon.Status(), []string{}
	for _, part := range status.Parts {
		if !part.OK {
			down = append(down, part.Kind)
		}
	}
	code := http.StatusOK
	if !status.Healthy {
		code = http.StatusServiceUnavailable
	}
	send(w, code, map[string]any{"healthy": status.Healthy, "down": down})
	return nil, nil
}

func isYAML(r *http.Request) bool {
	kind, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.HasSuffix(strings.ToLower(strings.TrimSpace(kind)), "yaml")
}
