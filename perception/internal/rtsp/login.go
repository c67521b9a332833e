package rtsp

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"

	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/icholy/digest"
)

// login answers digest challenges in the client's place. The client ignores
// qop, and prefers SHA-256, which Dahua cameras offer and then refuse.
type login struct {
	user      *url.Userinfo
	challenge *digest.Challenge
	count     int
}

func (l *login) hear(response *base.Response) {
	var best *digest.Challenge
	for _, offer := range response.Header["WWW-Authenticate"] {
		challenge, err := digest.ParseChallenge(offer)
		if err == nil && digest.CanDigest(challenge) && (best == nil || strings.EqualFold(cmp.Or(challenge.Algorithm, "MD5"), "MD5")) {
			best = challenge
		}
	}
	if best != nil {
		l.challenge, l.count = best, 0
	}
}

func (l *login) sign(request *base.Request) {
	if l.challenge == nil || l.user == nil {
		return
	}
	l.count++
	password, _ := l.user.Password()
	credentials, err := digest.Digest(l.challenge, digest.Options{
		Method: string(request.Method), URI: request.URL.CloneWithoutCredentials().String(),
		Count: l.count, Username: l.user.Username(), Password: password,
	})
	if err == nil {
		request.Header["Authorization"] = base.HeaderValue{credentials.String()}
	}
}

// trust accepts only the certificate with the fingerprint. With no fingerprint, it accepts any that the system trusts.
// Most cameras sign their own.
func trust(fingerprint string) *tls.Config {
	// The check below replaces the standard one, so that its error can give the fingerprint.
	config := &tls.Config{InsecureSkipVerify: true}
	config.VerifyConnection = func(state tls.ConnectionState) error {
		sum := sha256.Sum256(state.PeerCertificates[0].Raw)
		actual := hex.EncodeToString(sum[:])
		if fingerprint != "" {
			if !strings.EqualFold(strings.ReplaceAll(fingerprint, ":", ""), actual) {
				return fmt.Errorf("its certificate's fingerprint is %s, and not camera.fingerprint", actual)
			}
			return nil
		}
		options := x509.VerifyOptions{DNSName: config.ServerName, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		if _, err := state.PeerCertificates[0].Verify(options); err != nil {
			return fmt.Errorf("its certificate is not trusted (%w); if this is your camera, set camera.fingerprint to %s", err, actual)
		}
		return nil
	}
	return config
}
