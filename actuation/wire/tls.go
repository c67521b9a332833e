package wire

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"tci/core/textfile"
)

// tlsConfig trusts the system's authorities, unless the options name one.
func (o MQTTOptions) tlsConfig() (*tls.Config, error) {
	pems := map[string][]byte{}
	for key, path := range map[string]string{"ca": o.CA, "certificate": o.Certificate, "key": o.Key} {
		if path == "" {
			continue
		}
		data, err := os.ReadFile(path)
		if err == nil {
			pems[key], err = textfile.UTF8(data)
		}
		if err != nil {
			return nil, fmt.Errorf("robot.mqtt.%s must be a PEM file: %w", key, err)
		}
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if o.CA != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pems["ca"]) {
			return nil, fmt.Errorf("robot.mqtt.ca: %s holds no certificate in PEM form", o.CA)
		}
	}
	if o.Certificate != "" || o.Key != "" {
		pair, err := tls.X509KeyPair(pems["certificate"], pems["key"])
		if err != nil {
			return nil, fmt.Errorf("robot.mqtt.certificate and robot.mqtt.key must be a pair in PEM form, with no passphrase: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
