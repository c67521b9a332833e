package api

import (
	"errors"
	"net/http"
	"time"

	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
)

// maxPanel has room for some new photos.
const maxPanel = 16 << 20

// withPanels serves a route of the stored panels, and words its errors as refusals.
func (s *server) withPanels(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) (any, error) {
		if s.Panels.Dir == "" {
			return nil, daemon.ErrNoPanels
		}
		allow(w, time.Minute)
		value, err := next(w, r)
		switch _, refused := errors.AsType[daemon.Refusal](err); {
		case err == nil, refused:
			return value, err
		case errors.Is(err, paneledit.ErrMissing):
			return nil, daemon.Refuse(daemon.NotFound, "%v", err)
		case errors.Is(err, paneledit.ErrConflict):
			return nil, daemon.Refuse(daemon.Conflict, "%v", err)
		}
		return nil, daemon.Refuse(daemon.Invalid, "%v", err)
	}
}

func (s *server) teach(w http.ResponseWriter, r *http.Request) (any, error) {
	var annotation daemon.Annotation
	if err := decode(w, r, maxPanel, &annotation); err != nil {
		return nil, err
	}
	allow(w, time.Minute)
	return s.daemon.Teach(annotation)
}

func (s *server) panels(http.ResponseWriter, *http.Request) (any, error) {
	list, err := s.Panels.List()
	return map[string]any{"panels": list}, err
}

func (s *server) panel(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.Panels.Open(r.PathValue("name"))
}

func (s *server) panelPicture(w http.ResponseWriter, r *http.Request) (any, error) {
	jpeg, err := s.Panels.Picture(r.PathValue("name"), r.URL.Query().Get("file"))
	if err != nil {
		return nil, err
	}
	return sendJPEG(w, jpeg)
}

func (s *server) savePanel(w http.ResponseWriter, r *http.Request) (any, error) {
	var document paneledit.Document
	if err := decode(w, r, maxPanel, &document); err != nil {
		return nil, err
	}
	return s.daemon.BetweenRuns(func() (any, error) { return s.Panels.Save(r.PathValue("name"), document) })
}

func (s *server) forgetPanel(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.daemon.BetweenRuns(func() (any, error) {
		name, err := s.Panels.Forget(r.PathValue("name"))
		return map[string]string{"forgotten": name}, err
	})
}

func (s *server) propose(w http.ResponseWriter, r *http.Request) (any, error) {
	var photo paneledit.Photo
	if err := decode(w, r, maxPanel, &photo); err != nil {
		return nil, err
	}
	allow(w, time.Minute)
	s.reading.Lock()
	defer s.reading.Unlock()
	proposal, err := s.Panels.Propose(r.Context(), photo)
	if err != nil {
		return nil, daemon.Refuse(daemon.Invalid, "%v", err)
	}
	return proposal, nil
}
