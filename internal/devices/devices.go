// Package devices opens the camera and the robot that a config names.
package devices

import (
	"context"
	"errors"
	"os"

	"go.uber.org/zap"

	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/core/av"
	"tci/perception"
)

// CheckLive refuses a config that lacks a camera or a robot. file is the config's path, or "" if none was given.
func CheckLive(c configs.Config, file string, armed bool) error {
	switch {
	case file == "":
		return errors.New("name the camera and the robot with --config FILE; configs/ has samples, and `tci sim --write-config FILE` writes one")
	case c.Camera.URL == "":
		return errors.New(file + ": camera.url is missing; add it, such as rtsp://127.0.0.1:8554/head")
	case c.Robot.Serial.Device == "" && c.Robot.MQTT.Broker == "":
		return errors.New(file + ": the robot is missing; add robot.serial.device or robot.mqtt.broker")
	case armed && !c.Camera.Live():
		return errors.New(file + ": camera.url is a file, and no robot may move by a recording; " +
			"use an rtsp:// or USB camera, or leave out --arm")
	}
	return nil
}

// Source is a camera or a video file, which its user closes.
type Source interface {
	perception.Source
	Close()
}

// OpenSource opens a live camera, or else a video file in its place.
func OpenSource(c configs.Camera, clock core.Clock, log *zap.Logger) (Source, error) {
	if c.Live() {
		return OpenCamera(c, clock, log)
	}
	file, err := perception.OpenFile(c.URL, c.Rotate, clock)
	if err != nil {
		return nil, core.Unusable("camera: %w", err)
	}
	return file, nil
}

// OpenCamera opens an RTSP or USB camera.
func OpenCamera(c configs.Camera, clock core.Clock, log *zap.Logger) (*perception.Camera, error) {
	av.CollectOften()
	return perception.OpenCamera(perception.CameraOptions{
		URL: c.URL, Username: c.Username, Password: os.Getenv(c.PasswordEnv), UDP: c.Transport == configs.UDP, Fingerprint: c.Fingerprint,
		Size: c.Pixels(), Rotate: c.Rotate, Latency: c.Latency, Timeout: c.Timeout, Clock: clock, Log: log,
	})
}

// Lens returns the camera's geometry, from its calibration file if it has one.
func Lens(c configs.Camera) (lens perception.Lens, err error) {
	lens = perception.Lens{Name: c.Name, FOV: c.FOV, Rotate: c.Rotate}
	if c.Calibration != "" {
		lens.Calibration, err = perception.LoadCalibration(c.Calibration)
	}
	return lens, err
}

// SerialOpener is wire.OpenSerial, or wire.ShareSerial for a stop.
type SerialOpener func(device string, baud int) (wire.Conn, error)

// DialRobot connects to the robot's serial port, or else to its broker.
func DialRobot(ctx context.Context, r configs.Robot, open SerialOpener) (wire.Conn, error) {
	if r.Serial.Device != "" {
		return open(r.Serial.Device, r.Serial.Baud)
	}
	return wire.DialMQTT(ctx, MQTTOptions(r.MQTT))
}

// Dialer returns a function that dials the robot for a runtime's sole use.
func Dialer(r configs.Robot) func(context.Context) (wire.Conn, error) {
	return func(ctx context.Context) (wire.Conn, error) { return DialRobot(ctx, r, wire.OpenSerial) }
}

// MQTTOptions takes the broker's password from the environment.
func MQTTOptions(m configs.MQTT) wire.MQTTOptions {
	return wire.MQTTOptions{
		Broker: m.Broker, Topic: m.Topic, Username: m.Username, Password: os.Getenv(m.PasswordEnv),
		CA: m.CA, Certificate: m.Certificate, Key: m.Key,
	}
}
