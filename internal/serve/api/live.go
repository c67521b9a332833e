package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"tci/internal/inspect"
	"tci/internal/serve/daemon"
)

// An idle stream gets a comment this often, which keeps proxies from ending it.
const keepAlive = 15 * time.Second

func eventID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 0 {
		return 0, daemon.Refuse(daemon.Invalid, "after must be an event's id, or 0")
	}
	return id, nil
}

type statusWithEvents struct {
	daemon.Status
	Events []daemon.Event `json:"events,omitempty"`
}

// status may bring the events too. The console polls it and holds no stream,
// since a browser opens only six connections to a host, and a stop must find one free.
func (s *server) status(_ http.ResponseWriter, r *http.Request) (any, error) {
	answer := statusWithEvents{Status: s.daemon.Status()}
	if query := r.URL.Query(); query.Has("after") {
		after, err := eventID(query.Get("after"))
		if err != nil {
			return nil, err
		}
		answer.Events = s.daemon.Events(after)
	}
	return answer, nil
}

func (s *server) events(w http.ResponseWriter, r *http.Request) (any, error) {
	after, err := eventID(cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("after"), fmt.Sprint(s.daemon.Latest())))
	if err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	write := func(format string, args ...any) bool {
		allow(w, keepAlive)
		_, err := fmt.Fprintf(w, format, args...)
		return cmp.Or(err, http.NewResponseController(w).Flush()) == nil
	}
	for open := true; open && write(":\n\n"); {
		ctx, cancel := context.WithTimeout(r.Context(), keepAlive)
		for event := range s.daemon.Follow(ctx, after) {
			data, _ := json.Marshal(event) // Every event's data can be marshalled.
			after = event.ID
			if !write("id: %d\ndata: %s\n\n", event.ID, data) {
				break
			}
		}
		open = ctx.Err() != nil && r.Context().Err() == nil
		cancel()
	}
	return nil, nil
}

func (s *server) frame(w http.ResponseWriter, r *http.Request) (any, error) {
	picture, err := s.daemon.Picture(r.Context(), r.URL.Query().Get("size") == "full")
	if err != nil {
		return nil, err
	}
	header := w.Header()
	header.Set("Frame-Age", fmt.Sprintf("%.3f", time.Since(picture.Captured).Seconds()))
	header.Set("Frame-Size", fmt.Sprintf("%d,%d", picture.Size[0], picture.Size[1]))
	if picture.Target != "" {
		header.Set("Target-Name", url.PathEscape(picture.Target))
		header.Set("Target-Box", inspect.BoxText(picture.Box))
	}
	return sendJPEG(w, picture.JPEG)
}

func (s *server) questionPicture(w http.ResponseWriter, r *http.Request) (any, error) {
	number, _ := strconv.Atoi(r.PathValue("number")) // There is no picture 0.
	jpeg, err := s.daemon.QuestionPicture(r.PathValue("id"), number)
	if err != nil {
		return nil, err
	}
	return sendJPEG(w, jpeg)
}

func sendJPEG(w http.ResponseWriter, jpeg []byte) (any, error) {
	w.Header().Set("Content-Type", "image/jpeg")
	w.Header().Set("Content-Length", strconv.Itoa(len(jpeg)))
	_, _ = w.Write(jpeg) // An error means that the caller has gone.
	return nil, nil
}

func (s *server) look(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.daemon.Look(r.Context())
}

func (s *server) goals(http.ResponseWriter, *http.Request) (any, error) {
	return s.daemon.Known()
}
