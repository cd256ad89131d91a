package ffmpeg

import "syscall"

// In a group of its own, ffmpeg is spared the Ctrl-C that would look like a lost
// camera. It dies with us, or a stalled one would keep the device busy.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
