package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim"
)

// BenchmarkAPI times the Go API on the folder that commands.py has made, and is run by that script.
func BenchmarkAPI(b *testing.B) {
	folder := os.Getenv("ORRERY_BENCH_FOLDER")
	if folder == "" {
		b.Skip("commands.py sets ORRERY_BENCH_FOLDER")
	}
	ctx, run := b.Context(), filepath.Join(folder, "run")
	manifest, err := sim.ReadManifest(run)
	if err != nil {
		b.Fatal(err)
	}
	embedder, err := models.NewEmbedder("hashing", models.Options{})
	if err != nil {
		b.Fatal(err)
	}
	memory, err := nexus.Open(ctx, nexus.Options{Dir: filepath.Join(folder, "mem"), Embedder: embedder})
	if err != nil {
		b.Fatal(err)
	}
	defer memory.Close()

	each := func(name string, call func(n uint64) (any, error)) {
		b.Run(name, func(b *testing.B) {
			_, err := call(0) // which may load an index
			for n := uint64(1); err == nil && b.Loop(); n++ {
				_, err = call(n)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
	each("sim.Inspect", func(n uint64) (any, error) { return sim.Inspect(ctx, run, n*7919%manifest.Ticks, sim.Options{}) })
	each("Nexus.Observe", func(n uint64) (any, error) {
		return memory.Observe(ctx, nexus.Observation{From: "Di", Text: fmt.Sprint("I own ", n, " books.")})
	})
	each("Nexus.Recall", func(n uint64) (any, error) {
		return memory.Recall(ctx, nexus.Query{Text: fmt.Sprint("Who waited for ", n, " days?")})
	})
}
