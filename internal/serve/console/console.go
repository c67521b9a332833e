// Package console is the page beside the robot. It is plain files with no build
// step and no outside assets, and speaks only the daemon's HTTP API.
package console

import (
	"embed"
	"net/http"
)

//go:embed static
var files embed.FS

// Handler serves the page at /, and its files under /static/.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path[1:]
		if name == "" {
			name = "static/index.html"
		}
		http.ServeFileFS(w, r, files, name)
	})
}
