//go:build !linux

package ffmpeg

import "syscall"

// Here an ffmpeg that outlives us ends at its next write.
func childAttributes() *syscall.SysProcAttr { return nil }
