package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tci/core/textfile"
	"tci/internal/serve/daemon"
)

const (
	maxWait = time.Hour
	// A cancelled run ends as soon as the robot has confirmed its stop, or failed to.
	cancelWait = 5 * time.Second
)

// waitOf reads ?wait=, and extends the call's deadlines by it.
func waitOf(w http.ResponseWriter, r *http.Request) (time.Duration, error) {
	text := cmp.Or(r.URL.Query().Get("wait"), "0")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > maxWait {
		return 0, daemon.Refuse(daemon.Invalid, "wait must be from 0s to 1h, such as 90s")
	}
	allow(w, wait)
	return wait, nil
}

// orderOf takes JSON, or a task file as it is.
func orderOf(w http.ResponseWriter, r *http.Request) (order daemon.Order, err error) {
	data, err := body(w, r, daemon.MaxBytes)
	switch {
	case err != nil:
	case isYAML(r):
		order.Task, err = json.Marshal(string(textfile.Decode(data)))
	default:
		err = daemon.Decode(data, &order)
	}
	key := strings.Trim(r.Header.Get("Idempotency-Key"), `"`)
	order.ID = cmp.Or(order.ID, key)
	if err == nil && key != "" && key != order.ID {
		err = daemon.Refuse(daemon.Invalid, "the id and the Idempotency-Key differ; give one")
	}
	// If ?id= or ?confirm= were ignored, the request would run in a way that the caller did not mean.
	for name := range r.URL.Query() {
		if name != "wait" && err == nil {
			err = daemon.Refuse(daemon.Invalid, "there is no parameter %.40q; only wait stands in the address", name)
		}
	}
	return order, err
}

func (s *server) submit(w http.ResponseWriter, r *http.Request) (any, error) {
	order, err := orderOf(w, r)
	wait, badWait := waitOf(w, r)
	if err = cmp.Or(err, badWait); err != nil {
		return nil, err
	}
	request, fresh, err := s.daemon.Submit(order)
	if err == nil && wait > 0 {
		request, err = s.daemon.Await(r.Context(), request.ID, wait)
	}
	if err != nil {
		return nil, err
	}
	w.Header().Set("Location", "/v1/requests/"+request.ID)
	status := http.StatusOK
	if fresh {
		status = http.StatusCreated
	}
	send(w, status, request)
	return nil, nil
}

func (s *server) request(w http.ResponseWriter, r *http.Request) (any, error) {
	wait, err := waitOf(w, r)
	if err != nil {
		return nil, err
	}
	return s.daemon.Await(r.Context(), r.PathValue("id"), wait)
}

func (s *server) cancel(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.daemon.Cancel(r.Context(), r.PathValue("id"), cancelWait)
}

func (s *server) stop(http.ResponseWriter, *http.Request) (any, error) {
	err := s.daemon.Stop()
	return s.daemon.Status(), err
}

func (s *server) release(_ http.ResponseWriter, r *http.Request) (any, error) {
	err := s.daemon.Release(r.Context())
	return s.daemon.Status(), err
}

func (s *server) arming(armed bool) handler {
	return func(_ http.ResponseWriter, r *http.Request) (any, error) {
		if armed && r.ContentLength != 0 { // A body might say {"armed": false}.
			return nil, daemon.Refuse(daemon.Invalid, "arming takes no body; to disarm, post to /v1/disarm")
		}
		err := s.daemon.Arm(armed)
		return s.daemon.Status(), err
	}
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) (any, error) {
	var answer daemon.Answer
	if err := decode(w, r, daemon.MaxBytes, &answer); err != nil {
		return nil, err
	}
	err := s.daemon.Answer(r.PathValue("id"), answer)
	return s.daemon.Status(), err
}

func (s *server) tasks(http.ResponseWriter, *http.Request) (any, error) {
	return map[string]any{"tasks": s.daemon.Tasks()}, nil
}
