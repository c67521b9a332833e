package lmm

import (
	"path"
	"regexp"
	"strings"

	"tci/core/secret"
)

// serviceURL is the address of a maker's service, or of a gateway to it. People
// paste it with the API's version, which the clients add by themselves.
func serviceURL(address string, options Options, version *regexp.Regexp) (string, error) {
	if options.LocalOnly {
		// Even at a loopback address, which can only be a way to the service.
		return "", notLocal("this provider's models run on its own servers; use ollama or openai with a server on this machine")
	}
	base, err := secret.ParseURL(address, "", "")
	if err != nil {
		return "", err
	}
	base.Path = strings.TrimSuffix(base.Path, "/")
	if folder, last := path.Split(base.Path); version.MatchString(last) {
		base.Path = strings.TrimSuffix(folder, "/")
	}
	return base.String(), nil
}
