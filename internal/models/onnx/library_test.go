package onnx

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyNewEnoughCopiesInAbsoluteFoldersAreTaken(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"libonnxruntime.so", "libonnxruntime.so.1", "libonnxruntime.so.1.9.0", "libonnxruntime.so.1.23.2",
		"libonnxruntime_providers_shared.so", "libonnxruntime.1.31.1.dylib", "libonnxruntime.so.1.24.2",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	want := []string{filepath.Join(dir, "libonnxruntime.1.31.1.dylib"), filepath.Join(dir, "libonnxruntime.so.1.24.2")}
	if got := installed([]string{".", "", filepath.Join(dir, "none"), dir}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
