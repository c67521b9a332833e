package lmm

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
)

var errNotLocal = errors.New("local_only forbids it")

func notLocal(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errNotLocal, fmt.Sprintf(format, args...))
}

// isLocal accepts 0.0.0.0 too. OLLAMA_HOST often holds that address, and dialling it reaches this machine.
func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && (address.Unmap().IsLoopback() || address.IsUnspecified())
}

// checkLocal resolves no host name, since the address behind a name could change.
func checkLocal(server *url.URL, model string) error {
	if host := server.Hostname(); !isLocal(host) && !strings.EqualFold(host, "localhost") {
		return notLocal("%s is not this machine's loopback address; use a server at 127.0.0.1", host)
	}
	if name := strings.ToLower(strings.TrimSpace(model)); strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud") {
		return errCloud
	}
	return nil
}

var errCloud = notLocal("Ollama passes this model's requests on to its cloud; pull one that runs here")

// dialOnlyLocal checks the very address that is about to be connected to.
func dialOnlyLocal(_, address string, _ syscall.RawConn) error {
	if parsed, err := netip.ParseAddrPort(address); err != nil || !isLocal(parsed.Addr().String()) {
		return notLocal("%s is not on this machine", address)
	}
	return nil
}

// refuseRedirect refuses even a redirect within this machine, since the new server has not been checked for cloud models.
func refuseRedirect(request *http.Request, _ []*http.Request) error {
	return notLocal("the server redirects to %s", request.URL.Host)
}
