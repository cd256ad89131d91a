package camera

import (
	"context"

	"github.com/orrery/orrery/sensors/internal/ffmpeg"
)

// Equipment is what this machine has to see and hear with.
type Equipment struct {
	FFmpeg      string   `json:"ffmpeg"`           // its path; empty if it is missing
	Version     string   `json:"ffmpeg_version"`   // empty if it does not run
	Advice      string   `json:"advice,omitempty"` // how to install it
	Cameras     []Device `json:"cameras"`
	Microphones []Device `json:"microphones"`
}

// A Device is a camera or a microphone.
type Device struct {
	Source string `json:"source"` // the Options.Source that names it
	Name   string `json:"name"`
}

// Survey lists this machine's equipment. It records nothing.
func Survey(ctx context.Context) Equipment {
	list := func(medium ffmpeg.Medium) []Device {
		devices := []Device{}
		for _, d := range ffmpeg.Devices(ctx, medium) {
			devices = append(devices, Device{d.Source, d.Name})
		}
		return devices
	}
	e := Equipment{Version: ffmpeg.Version(ctx), Cameras: list(ffmpeg.Video), Microphones: list(ffmpeg.Audio)}
	var err error
	if e.FFmpeg, err = ffmpeg.Path(); err != nil {
		e.Advice = err.Error()
	}
	return e
}

// Secrets returns the parts of a camera's or microphone's source that no file or report may hold.
func Secrets(source string) []string { return ffmpeg.Secrets(source) }
