// Package secret keeps passwords and keys out of messages, logs and records.
package secret

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const mask = "***"

// keyName is what cameras and servers call a secret, with the mark that leads to its value.
const keyName = `(?:[a-z]*(?:pass(?:word|wd|wort|phrase|code)?|loginpas|pwd|psw|pswd|token|key|secret|signature|credentials?)` +
	`|pw|pin|auth|sig)(?:=|%3D)`

var (
	// The password runs to the last @, because people type it without escaping.
	login = regexp.MustCompile(`(?s)^([a-zA-Z][a-zA-Z0-9+.-]*://)([^:/]*)(?::(.*))?@([^@]*)$`)
	// An @ in a secret that follows the host does not end a login.
	keyAfterHost = regexp.MustCompile(`(?i)^[a-z][a-z0-9+.-]*://(?:.*?@)?[\w.\[\]-]+(?::\d+)?[/?](?:[^@]*[^a-z@])?` + keyName)
	// Each of these has a secret as its one group. A value runs to the next key, since it may hold any mark itself.
	secretForms = []*regexp.Regexp{
		regexp.MustCompile(`(?is)[^a-z]` + keyName + `([^&].*)`),
		regexp.MustCompile(`(?i)/(?:[^/]*[_&;,])?(?:password|passwd|pwd|pass|token|admin)[/:]([^/?]+)`),
		// A relay may be given a camera's own address.
		regexp.MustCompile(`(?is)(?:://|%3A%2F%2F)[^:/@%]*(?::|%3A)(.*)(?:@|%40)`),
	}
	nextKey = regexp.MustCompile(`[&_;,/?][a-zA-Z_]+=`)
	// Some recorders know their viewer only by a random path.
	segment = regexp.MustCompile(`/[a-zA-Z0-9]{16,}`)
)

// splitLogin returns the scheme, the username, the password and the rest, or nil if there is no login.
func splitLogin(address string) []string {
	end := len(address)
	if at := keyAfterHost.FindStringIndex(address); at != nil {
		end = at[1]
	}
	parts := login.FindStringSubmatch(address[:end])
	if parts == nil {
		return nil
	}
	return []string{parts[1], parts[2], parts[3], parts[4] + address[end:]}
}

// hide masks a URL, and returns what it has masked.
func hide(address string) (masked string, secrets []string) {
	head, rest := "", address
	if parts := splitLogin(address); parts != nil && parts[2] != "" {
		head, rest, secrets = parts[0]+parts[1]+":"+mask+"@", parts[3], []string{parts[2]}
	} else if scheme, after, found := strings.Cut(address, "://"); found {
		head, rest = scheme+"://", after
	}
	for _, form := range secretForms {
		done := ""
		for at := form.FindStringSubmatchIndex(rest); at != nil; at = form.FindStringSubmatchIndex(rest) {
			value := rest[at[2]:at[3]]
			if next := nextKey.FindStringIndex(value); next != nil {
				value = value[:next[0]]
			}
			if value != "" {
				done, secrets = done+rest[:at[2]]+mask, append(secrets, value)
			} else {
				done += rest[:at[2]]
			}
			rest = rest[at[2]+len(value):]
		}
		rest = done + rest
	}
	rest = segment.ReplaceAllStringFunc(rest, func(part string) string {
		if !looksRandom(part[1:]) {
			return part
		}
		secrets = append(secrets, part[1:])
		return "/" + mask
	})
	return head + rest, secrets
}

// looksRandom tells a token from a name such as "h264PreviewChannel01", which has few capitals.
func looksRandom(word string) bool {
	var capitals, small int
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		} else if unicode.IsLower(r) {
			small++
		}
	}
	return min(capitals, small) >= 4
}

// Mask hides the password of a URL, and passwords and keys in its path and query.
func Mask(address string) string {
	masked, _ := hide(address)
	return masked
}

// InURL returns what Mask hides, in each form that a library or a server may repeat it in.
func InURL(address string) (forms []string) {
	_, secrets := hide(address)
	for _, secret := range secrets {
		plain := unescape(secret)
		forms = append(forms, secret, plain, (&url.URL{Path: plain}).EscapedPath(), url.QueryEscape(plain))
	}
	return slices.Compact(forms)
}

// ParseURL parses a URL whose password may hold any character. A username or
// password that is not empty replaces the URL's own. No error shows a password.
func ParseURL(address, username, password string) (*url.URL, error) {
	bare := address
	if parts := splitLogin(address); parts != nil {
		bare = parts[0] + parts[3]
		if username == "" {
			username = unescape(parts[1])
		}
		if password == "" {
			password = unescape(parts[2])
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
