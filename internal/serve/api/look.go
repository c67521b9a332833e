package api

import "net/http"

func (s *server) look(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.daemon.Look(r.Context())
}

func (s *server) goals(http.ResponseWriter, *http.Request) (any, error) {
	return s.daemon.Known()
}
