package main

import (
	"os"

	"go.uber.org/zap"

	"tci/configs"
	"tci/core"
	"tci/core/av"
	"tci/perception"
)

type closingSource interface {
	perception.Source
	Close()
}

func openSource(c configs.Camera, clock core.Clock, log *zap.Logger) (closingSource, error) {
	if c.Live() {
		return openCamera(c, clock, log)
	}
	file, err := perception.OpenFile(c.URL, c.Rotate, clock)
	if err != nil {
		return nil, core.Unusable("camera: %w", err)
	}
	return file, nil
}

func openCamera(c configs.Camera, clock core.Clock, log *zap.Logger) (*perception.Camera, error) {
	av.CollectOften()
	return perception.OpenCamera(perception.CameraOptions{
		URL: c.URL, Username: c.Username, Password: os.Getenv(c.PasswordEnv), UDP: c.Transport == configs.UDP, Fingerprint: c.Fingerprint,
		Size: c.Pixels(), Rotate: c.Rotate, Latency: c.Latency, Timeout: c.Timeout, Clock: clock, Log: log,
	})
}

func lensOf(c configs.Camera) (lens perception.Lens, err error) {
	lens = perception.Lens{Name: c.Name, FOV: c.FOV, Rotate: c.Rotate}
	if c.Calibration != "" {
		lens.Calibration, err = perception.LoadCalibration(c.Calibration)
	}
	return lens, err
}
