// Package secret keeps passwords and keys out of messages, logs and records.
package secret

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

const mask = "***"

// The password runs to the last @, because people type it without escaping.
var (
	login    = regexp.MustCompile(`(?s)^([a-zA-Z][a-zA-Z0-9+.-]*://)([^:/]*)(?::(.*))?@([^@]*)$`)
	queryKey = regexp.MustCompile(`(?i)([?&][a-z_-]*(?:password|passwd|pwd|pass|token|key|secret)=)([^&]+)`)
)

// Mask hides the password of a URL, and keys in its query.
func Mask(address string) string {
	if parts := login.FindStringSubmatch(address); parts != nil && parts[3] != "" {
		address = parts[1] + parts[2] + ":" + mask + "@" + parts[4]
	}
	return queryKey.ReplaceAllString(address, "${1}"+mask)
}

// InURL returns what Mask hides.
func InURL(address string) []string {
	var secrets []string
	if parts := login.FindStringSubmatch(address); parts != nil {
		secrets = append(secrets, parts[3], unescape(parts[3]))
	}
	for _, match := range queryKey.FindAllStringSubmatch(address, -1) {
		secrets = append(secrets, match[2])
	}
	return secrets
}

// ParseURL parses a URL whose password may hold any character. A username or
// password that is not empty replaces the URL's own. No error shows a password.
func ParseURL(address, username, password string) (*url.URL, error) {
	bare := address
	if parts := login.FindStringSubmatch(address); parts != nil {
		bare = parts[1] + parts[4]
		if username == "" {
			username = unescape(parts[2])
		}
		if password == "" {
			password = unescape(parts[3])
		}
	}
	parsed, err := url.Parse(bare)
	if err != nil || parsed.Scheme == "" || parsed.Hostname() == "" {
		if !strings.Contains(address, "://") {
			return nil, errors.New("the address has no scheme; write it like scheme://host:port/path")
		}
		return nil, fmt.Errorf("%s is no URL; write it like scheme://host:port/path", Mask(address))
	}
	if username != "" || password != "" {
		parsed.User = url.UserPassword(username, password)
	}
	return parsed, nil
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// Filter removes known secrets from text, such as a server's error that
// repeats the key it was given.
type Filter []string

// Apply returns the text with every secret masked. A secret of under four
// characters stays, since masking it would garble ordinary words.
func (f Filter) Apply(text string) string {
	for _, secret := range f {
		if len(secret) >= 4 {
			text = strings.ReplaceAll(text, secret, mask)
		}
	}
	return text
}
