//go:build !cgo

package onnx

import (
	"os"
	"strings"
	"testing"
)

func TestWithoutCgoLoadSaysSoAndFetchesNothing(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("ORRERY_CACHE", cache)
	if _, err := Load(t.Context(), t.Output()); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("got %v", err)
	}
	if files, _ := os.ReadDir(cache); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
}
