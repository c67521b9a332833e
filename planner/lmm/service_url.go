package lmm

import (
	"path"
	"regexp"
	"strings"

	"tci/core/secret"
)

// serviceURL returns the address of a cloud provider's service, or of a gateway to it. People
// often paste that with the API's version, which is cut off here since the clients add it themselves.
func serviceURL(address string, options Options, version *regexp.Regexp) (string, error) {
	if options.LocalOnly {
		// A loopback address is refused too, since it can only be a gateway to the service.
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
