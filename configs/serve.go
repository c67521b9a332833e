package configs

import (
	"cmp"
	"net"
	"os"
	"strconv"
	"strings"
)

const (
	// BrokerOff in place of serve's broker takes no requests by MQTT.
	BrokerOff = "off"
	// TokenVariable holds serve's token, unless the config names another.
	TokenVariable = "TCI_TOKEN"
)

// MQTT is a broker, and a topic on it.
type MQTT = struct {
	Broker      string `yaml:"broker"`
	Topic       string `yaml:"topic"`
	Username    string `yaml:"username"`
	PasswordEnv string `yaml:"password_env"`
	// CA, Certificate and Key are PEM files.
	CA          string `yaml:"ca"`
	Certificate string `yaml:"certificate"`
	Key         string `yaml:"key"`
}

// Serve is the daemon's section.
type Serve struct {
	Listen   string `yaml:"listen"`
	TokenEnv string `yaml:"token_env"`
	// Certificate and Key are PEM files, for HTTPS.
	Certificate string `yaml:"certificate"`
	Key         string `yaml:"key"`
	// Tasks is a folder of task files.
	Tasks string `yaml:"tasks"`
	MQTT  MQTT   `yaml:"mqtt"`
	// Models are further models that a request may name.
	Models []Model `yaml:"models"`
}

// Token comes from the environment, and may be empty.
func (s Serve) Token() string {
	return strings.TrimSpace(os.Getenv(cmp.Or(s.TokenEnv, TokenVariable)))
}

// RequestBroker returns where serve takes requests: by default, below the
// robot's topic on the robot's broker. Its Broker is empty for nowhere.
func (c Config) RequestBroker() MQTT {
	broker := c.Serve.MQTT
	switch broker.Broker {
	case BrokerOff:
		return MQTT{}
	case "":
		broker = c.Robot.MQTT
	}
	broker.Topic = cmp.Or(c.Serve.MQTT.Topic, c.Robot.MQTT.Topic+"/serve")
	return broker
}

func (c *checker) serve(s Serve, robot Robot) {
	_, port, err := net.SplitHostPort(s.Listen)
	_, notPort := strconv.ParseUint(port, 10, 16)
	c.Need(s.Listen == "" || cmp.Or(err, notPort) == nil, "serve.listen", "must be a host and a port, such as 127.0.0.1:8420")
	// Other commands read this file too, and should not need serve's secrets.
	for key, name := range map[string]string{"serve.token_env": s.TokenEnv, "serve.mqtt.password_env": s.MQTT.PasswordEnv} {
		c.Need(name == "" || variableName.MatchString(name), key, "must be the name of an environment variable, and not the secret itself")
	}
	c.Need((s.Certificate == "") == (s.Key == ""), "serve", "needs both certificate and key, or neither")
	c.Need(!strings.Contains(s.Key, "PRIVATE KEY"), "serve.key", "must be the path of a file, and not the key itself")
	mqtt := s.MQTT
	c.Need(mqtt.Topic != robot.MQTT.Topic, "serve.mqtt.topic", "is the robot's own; use another, such as %s/serve", mqtt.Topic)
	switch mqtt.Broker {
	case BrokerOff:
	case "":
		c.Need(mqtt == MQTT{Topic: mqtt.Topic}, "serve.mqtt", "has a login but no broker; name one, or leave the login out to use the robot's")
		c.Need(mqtt.Topic == "" || robot.MQTT.Broker != "", "serve.mqtt", "has no broker, and nor has the robot; add serve.mqtt.broker")
		fallthrough
	default:
		mqtt.Topic, mqtt.PasswordEnv = cmp.Or(mqtt.Topic, "serve"), ""
		c.mqtt(mqtt, "serve.mqtt")
	}
}
