package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/orrery/orrery/kernels/internal/gpu/dynlib"
)

// From CL/cl.h.
const (
	clDeviceTypeGPU = 1 << 2
	clDeviceTypeAll = 0xFFFFFFFF

	clDeviceType           = 0x1000
	clDeviceMaxGroupSize   = 0x1004
	clDeviceMaxAllocSize   = 0x1010
	clDeviceSingleFPConfig = 0x101B
	clDeviceGlobalMemSize  = 0x101F
	clDeviceName           = 0x102B
	clDriverVersion        = 0x102D
	clDeviceDoubleFPConfig = 0x1032

	clFPDenorm           = 1 << 0
	clFPCorrectlyRounded = 1 << 7
)

func openCLLibraries() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"OpenCL.dll"}
	case "darwin":
		return []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	return []string{"libOpenCL.so.1", "libOpenCL.so"}
}

// clDevice is what a device says of itself.
type clDevice struct {
	Info
	platform, id                       uintptr
	memory, single, double, groupLimit uint64
}

// lack names what keeps the device from the numeric contract, if anything does.
func (d clDevice) lack() string {
	switch {
	case d.single&clFPDenorm == 0:
		return "flushes denormals to zero"
	case d.single&clFPCorrectlyRounded == 0:
		return "does not round division and square roots correctly"
	case d.double == 0:
		return "has no float64"
	case d.groupLimit < selectThreads:
		return fmt.Sprintf("has no groups of %d threads", selectThreads)
	}
	return ""
}

// chooseDevice returns the fit device whose name contains name: a GPU before
// any other kind, and then the one with the most memory.
func chooseDevice(devices []clDevice, name string, onlyGPU bool) (clDevice, error) {
	var fit []clDevice
	var refused []string
	for _, d := range devices {
		why := d.lack()
		if !strings.Contains(strings.ToLower(d.Name), strings.ToLower(name)) {
			why = fmt.Sprintf("does not match %s=%s", deviceVariable, name)
		} else if onlyGPU && !d.GPU {
			why = "is not a GPU"
		}
		if why == "" {
			fit = append(fit, d)
		} else {
			refused = append(refused, d.Name+" "+why)
		}
	}
	if len(devices) == 0 {
		return clDevice{}, errors.New("OpenCL lists no device; install your GPU's OpenCL driver")
	}
	if len(fit) == 0 {
		return clDevice{}, errors.New(strings.Join(refused, "; "))
	}
	return slices.MaxFunc(fit, func(a, b clDevice) int {
		if a.GPU != b.GPU && a.GPU || a.GPU == b.GPU && a.memory >= b.memory {
			return 1
		}
		return -1
	}), nil
}

// devices lists every platform's devices. OpenCL reports "none" as an error, and
// one vendor's broken driver should not hide another's, so errors only shorten the list.
func (c *openCL) devices() []clDevice {
	l := c.library
	var devices []clDevice
	var platforms, ids [64]uintptr
	var platformCount, count uint32
	if c.api.platforms.Status(uintptr(len(platforms)), dynlib.Pointer(l, &platforms), dynlib.Pointer(l, &platformCount)) != 0 {
		return nil
	}
	for _, platform := range platforms[:min(int(platformCount), len(platforms))] {
		if c.api.devices.Status(platform, clDeviceTypeAll, uintptr(len(ids)), dynlib.Pointer(l, &ids), dynlib.Pointer(l, &count)) != 0 {
			continue
		}
		for _, id := range ids[:min(int(count), len(ids))] {
			number := func(what uintptr) (value uint64) {
				c.api.deviceInfo.Call(id, what, 8, dynlib.Pointer(l, &value), 0)
				return value
			}
			text := func(what uintptr) string {
				value := make([]byte, 1024)
				c.api.deviceInfo.Call(id, what, uintptr(len(value)), dynlib.Pointer(l, &value[0]), 0)
				return strings.TrimSpace(dynlib.Text(value))
			}
			devices = append(devices, clDevice{
				Info: Info{
					API: "opencl", Name: text(clDeviceName), Driver: text(clDriverVersion),
					GPU: number(clDeviceType)&clDeviceTypeGPU != 0, maxBuffer: toInt(number(clDeviceMaxAllocSize)),
				},
				platform: platform, id: id, memory: number(clDeviceGlobalMemSize), groupLimit: number(clDeviceMaxGroupSize),
				single: number(clDeviceSingleFPConfig), double: number(clDeviceDoubleFPConfig),
			})
		}
	}
	return devices
}
