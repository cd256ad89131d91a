//go:build !((linux || darwin || windows) && (amd64 || arm64))

package dynlib

import (
	"errors"
	"runtime"
)

var errPlatform = errors.New("libraries cannot be loaded on " + runtime.GOOS + "/" + runtime.GOARCH)

func open(string) (uintptr, error) { return 0, errPlatform }

func lookup(uintptr, string) (uintptr, error) { return 0, errPlatform }

func call(uintptr, []uintptr) uintptr { panic(errPlatform) }
