// Package onnx finds and loads ONNX Runtime, and runs BERT-like encoders on it.
// Without cgo it still builds, and says so when asked to run one.
package onnx

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/orrery/orrery/internal/models/asset"
)

const (
	version     = "1.31.1"
	oldestMinor = 24 // the binding asks for this version of the C API
	// Setting names the user's own copy of the library.
	Setting = "ORRERY_ONNXRUNTIME"
)

// A build is the makers' library for one platform. The copies in their wheel
// and in their npm package are different files.
type build struct {
	wheelPlatform, inWheel, wheelSHA256 string
	inNpm, npmSHA256                    string
}

var builds = map[string]build{
	"linux/amd64": {
		"manylinux_2_28_x86_64", "libonnxruntime.so." + version, "fc44112fbe06d7d689c57e11d3862031f64711007e4ee020f8eed5185fd2c1d3",
		"linux/x64/libonnxruntime.so.1", "f19a4da48c4c65e0cdccff82354482f657fa91a3455b66174195b94ca55b0e6f",
	},
	"linux/arm64": {
		"manylinux_2_28_aarch64", "libonnxruntime.so." + version, "8aa3b76b28c778a2b1dd660d34161adb1d508c9ccd04ff9dc80e26eca5df8467",
		"linux/arm64/libonnxruntime.so.1", "152fb7d2f4f06acc5a38627fbca3e56ba2a9b984cb060d2ac500ac272afbb9ba",
	},
	"darwin/arm64": {
		"macosx_14_0_arm64", "libonnxruntime." + version + ".dylib", "07fde7652b628c2c744155cf49020f368ddf5e1e13fc17817d1350514446bef8",
		"darwin/arm64/libonnxruntime." + version + ".dylib", "9a362365243b56da98a2ad65128a32d6f8066d1f39ce697e0fce997adf0586dc",
	},
	"windows/amd64": {
		"win_amd64", "onnxruntime.dll", "68d0d5f502be4509e2a16f932627a95137d748b2fae519027f80125c0b1f550b",
		"win32/x64/onnxruntime.dll", "beb6e1edba0e74c132453fe4df113da2ea2b99ef8ea7dfc25696a872efd11c45",
	},
	"windows/arm64": {
		"win_arm64", "onnxruntime.dll", "d233038f6e67f6ebdca11c8aa8537e46f28fd02e9c21fa3072f62ce30be654b8",
		"win32/arm64/onnxruntime.dll", "14d1cd398fa5bc8b5c61bdfba899f17b40550012ec2884955ce656a5d8a8ff77",
	},
}

// Library is ONNX Runtime's shared library for this platform.
func Library() asset.Asset {
	library := asset.Asset{
		Name:    "ONNX Runtime",
		File:    fmt.Sprintf("onnxruntime-%s-%s-%s/%s", version, runtime.GOOS, runtime.GOARCH, fileName()),
		Setting: Setting,
		AnyCopy: true,
		System:  func() []string { return installed(systemFolders()) },
		HowTo: fmt.Sprintf("Install pip or npm and try again. Or unpack version 1.%d or later from\n"+
			"https://github.com/microsoft/onnxruntime/releases and set %s to its lib/%s.",
			oldestMinor, Setting, fileName()),
	}
	if b, ok := builds[runtime.GOOS+"/"+runtime.GOARCH]; ok {
		// The wheel comes first because it is a fifth of the size.
		library.Sources = []asset.Source{
			asset.Pip("onnxruntime=="+version, "3.13", b.wheelPlatform, "onnxruntime/capi/"+b.inWheel, b.wheelSHA256),
			asset.Npm("onnxruntime-node@"+version, "package/bin/napi-v6/"+b.inNpm, b.npmSHA256),
		}
	}
	return library
}

func fileName() string {
	switch runtime.GOOS {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}

func systemFolders() []string {
	folders := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		folders = append(folders, filepath.Join(prefix, "lib"))
	}
	multiarch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
	return append(folders, "/usr/local/lib", "/opt/homebrew/lib", "/usr/lib/"+multiarch, "/usr/lib64", "/usr/lib")
}

var versioned = regexp.MustCompile(`^libonnxruntime(?:\.so)?\.1\.(\d+)\.\d+(?:\.dylib)?$`)

// installed returns the copies whose names show that they are new enough.
// Loading one to ask would run it. Windows' own copy has no such name, and is old.
func installed(folders []string) []string {
	var paths []string
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue // never take code from wherever the command happens to run
		}
		entries, _ := os.ReadDir(folder) // most of these folders do not exist
		for _, entry := range entries {
			if match := versioned.FindStringSubmatch(entry.Name()); match != nil {
				if minor, _ := strconv.Atoi(match[1]); minor >= oldestMinor {
					paths = append(paths, filepath.Join(folder, entry.Name()))
				}
			}
		}
	}
	return paths
}

// Runtime is the library, once loaded.
type Runtime struct {
	asset.Found
	Version string
}

// NoCUDAError reports that CUDA was asked for and cannot be had.
type NoCUDAError struct {
	Library string
	Err     error
}

func (e *NoCUDAError) Error() string {
	return fmt.Sprintf("cannot embed on cuda with %s: %v\nSet %s to the library of a GPU build of ONNX Runtime, "+
		"with CUDA and cuDNN installed, or use the device cpu.", e.Library, e.Err, Setting)
}

func (e *NoCUDAError) Unwrap() error { return e.Err }

// BadInput marks the error as the user's to mend.
func (e *NoCUDAError) BadInput() bool { return true }
