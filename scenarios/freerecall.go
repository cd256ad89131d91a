package scenarios

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios/freerecall"
	"github.com/orrery/orrery/sim"
)

// FreeRecallResult is what came of a ladder of the task free-recall.
type FreeRecallResult = study.FreeRecall

// FreeRecall fits each of a scenario's rungs to the free-recall file that is its data, and scores
// them. It saves predictions.parquet and free-recall.json in dir. Of the options it reads Backend, Threads and Log.
func FreeRecall(ctx context.Context, s *Scenario, dir string, options LadderOptions) (*FreeRecallResult, error) {
	rungs, err := s.Ladder.RecallRungs(&s.Settings)
	if err != nil {
		return nil, err
	}
	files := s.dataFiles()
	if len(files) != 1 {
		return nil, fault.Errorf("free recall needs one table with the columns subject, list, position, trial_type and item; add --set data=FILE")
	}
	data, err := freerecall.Read(files[0])
	if err != nil {
		return nil, err
	}
	readings := &sim.Readings{Threads: options.Threads}
	embeddings, err := sim.Vectors(ctx, readings, &s.Settings, data.Words, options.Log)
	if err = errors.Join(err, readings.Close()); err != nil {
		return nil, err
	}
	result, err := freerecall.Run(ctx, data, embeddings, rungs, freerecall.Options{Seed: s.Seed, Backend: options.Backend, Threads: options.Threads, Log: options.Log})
	if err != nil {
		return nil, err
	}
	result.Name, result.Embedder = s.Name, s.Settings.Models.Embedder
	summary, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return nil, err
	}
	return result, draft.Publish(dir, func(dir string) error {
		return errors.Join(trace.WriteAll(filepath.Join(dir, "predictions.parquet"), result.Predictions), draft.Write(filepath.Join(dir, "free-recall.json"), summary))
	})
}
