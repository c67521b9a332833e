package mcpserver

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"tci/internal/serve/daemon"
)

const (
	callTimeout = 30 * time.Second
	maxAnswer   = 32 << 20
)

// Client calls one daemon over HTTP.
type Client struct {
	url, token string
	http       *http.Client
}

// downError is a call that got no answer. The daemon may have received the call all the same.
type downError struct {
	url   string
	cause error
}

func (e downError) Error() string {
	return fmt.Sprintf("down: the daemon at %s does not answer (%v); a person must start it with `tci serve`", e.url, e.cause)
}

func (e downError) Unwrap() error { return e.cause }

// NewClient connects to nothing yet. authorities is a PEM file, or "" for the system's.
func NewClient(address, token, authorities string) (*Client, error) {
	parsed, err := url.Parse(address)
	isHTTP := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if !isHTTP || parsed.Host == "" || parsed.User != nil || parsed.RawQuery != "" {
		return nil, errors.New("--url must be the daemon's address, such as http://127.0.0.1:8420, with no login or query")
	}
	security := &tls.Config{MinVersion: tls.VersionTLS12}
	if authorities != "" {
		pem, err := os.ReadFile(authorities)
		if err != nil {
			return nil, fmt.Errorf("--ca: %w", err)
		}
		if security.RootCAs = x509.NewCertPool(); !security.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--ca: %s has no certificate in PEM form", authorities)
		}
	}
	// With no proxy and no redirects, the token goes to that address alone.
	return &Client{url: strings.TrimRight(address, "/"), token: token, http: &http.Client{
		Transport:     &http.Transport{TLSClientConfig: security, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       callTimeout,
	}}, nil
}

// call returns a refusal as an error that starts with its code.
func call[Answer any](ctx context.Context, c *Client, method, path string, body any) (answer Answer, err error) {
	var sent []byte
	if body != nil {
		if sent, err = json.Marshal(body); err != nil {
			return answer, err
		}
	}
	status, data, err := c.exchange(ctx, method, path, sent)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	var refusal daemon.Refusal
	switch {
	case err != nil:
		return answer, downError{c.url, err}
	case status/100 == 2 && json.Unmarshal(data, &answer) == nil:
		return answer, nil
	case json.Unmarshal(data, &refusal) != nil || refusal.Code == "":
		return answer, fmt.Errorf("%s answered with status %d, and not as this version's tci serve does; check --url", c.url, status)
	case status == http.StatusUnauthorized:
		return answer, errors.New("unauthorized: the token is missing or wrong; a person must set TCI_TOKEN where tci mcp is started")
	}
	return answer, fmt.Errorf("%s: %w", refusal.Code, refusal)
}

func (c *Client) exchange(ctx context.Context, method, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return response.StatusCode, answer, err
}

func requestPath(id string) string { return "/v1/requests/" + url.PathEscape(id) }
