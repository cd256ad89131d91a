package sim

import (
	"context"

	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/rundir"
	"github.com/orrery/orrery/sim/view"
)

// What the operations on a run's folder take and give.
type (
	// Summary is what came of a run.
	Summary = record.Summary
	// Manifest describes a run.
	Manifest = record.Manifest
	// Parent is where a fork came from.
	Parent = record.Parent
	// Branch says where a fork leaves its parent, and how it differs.
	Branch = rundir.Branch
	// Verification is what a replay found.
	Verification = rundir.Verification
	// Difference is where two runs part.
	Difference = rundir.Difference
	// Change is one field's value in each of two runs.
	Change = rundir.Change
	// Inspection explains one tick.
	Inspection = rundir.Inspection
	// Turn is what the language mind was shown on one pulse, and what it did.
	Turn = record.Turn
	// Exported counts what [Export] wrote.
	Exported = rundir.Exported
)

// How a run ended.
const (
	Running     = record.Running // or killed before it could say otherwise
	Finished    = record.Finished
	Interrupted = record.Interrupted
	Failed      = record.Failed
	Stopped     = record.Stopped // by its budget for language models
)

// The parts of a run's folder that other programs read or write.
const (
	TraceDir   = record.TraceDir
	ReportFile = record.ReportFile
	KeptDir    = record.KeptDir
)

// Run plays a source's events to a new actor, and records the run in dir, which
// must be empty or absent.
//
// If ctx is cancelled, the run is closed after a whole tick, and its Status says
// so. If it fails before its first tick, dir is left empty.
func Run(ctx context.Context, dir string, setup Setup, source event.Source, options Options) (*Summary, error) {
	return rundir.Run(ctx, dir, setup, source, options)
}

// Replay makes every decision of a recorded run again and recomputes every World,
// from the journal alone, with no mind and no model. The error names the first
// place that does not hold, and the Verification says how far it got.
func Replay(ctx context.Context, dir string, options Options) (*Verification, error) {
	return rundir.Replay(ctx, dir, options)
}

// Fork records in dir a run that shares a parent's history up to a tick, and then
// lives through the parent's remaining events in its own way. It reads those from
// the parent's journal, and asks a model only about texts that the parent never saw.
//
// A parent made under other equations cannot be recomputed. Its actor is carried
// on from the last checkpoint that is not after the tick, in a new lineage.
func Fork(ctx context.Context, parent, dir string, branch Branch, options Options) (*Summary, error) {
	return rundir.Fork(ctx, parent, dir, branch, options)
}

// Diff compares two runs tick by tick.
func Diff(ctx context.Context, a, b string) (*Difference, error) {
	return rundir.Diff(ctx, a, b)
}

// Inspect rebuilds a tick from the checkpoint before it. Tick 0 is genesis.
func Inspect(ctx context.Context, dir string, tick uint64, options Options) (*Inspection, error) {
	return rundir.Inspect(ctx, dir, tick, options)
}

// View shows a tick of a run, or its last if tick is nil. The run may still be going.
func View(ctx context.Context, dir string, tick *uint64) (*view.View, error) {
	return rundir.ViewAt(ctx, dir, tick)
}

// Export writes the beliefs and memories that a run's actor has at its last tick
// into a folder, as Helix keeps them. The bootstrap profile import reads them back.
func Export(ctx context.Context, dir, out string) (*Exported, error) {
	return rundir.Export(ctx, dir, out)
}

// Erase removes texts from a run, with their vectors and all that was made from them or quotes
// them. It reaches the Nexus, the content file, the tables, kept frames and sound, and the user's
// caches, and it deletes the report. The result names the copies that it cannot reach. The run still replays.
//
// A run that another process is writing is refused. If Erase is cut short, the run is refused
// by everything else until the next call, which finishes the work first.
func Erase(ctx context.Context, dir string, f nexus.Forgetting) (nexus.Erasure, error) {
	return rundir.Erase(ctx, dir, f)
}

// Retrace mends a run's tables. It derives them from the journal if one is missing or cut
// short, and fills in the rows of beliefs that lack a status. It reports whether it changed any.
func Retrace(ctx context.Context, dir string) (bool, error) {
	return rundir.Retrace(ctx, dir)
}

// Amend adds one tick to a run that has stopped, at the time of its last. Before that
// it calls prepare, which may read the engine and queue what the tick is to do; if
// that fails, the run is left as it was. It keeps its status. The tables are derived again, and the report is deleted.
func Amend(ctx context.Context, dir string, options Options, prepare func(*Engine) error) (*Summary, error) {
	return rundir.Amend(ctx, dir, options, unwrap(prepare))
}

// Look calls read with a run's engine at its last tick. The run may still be going.
func Look(ctx context.Context, dir string, read func(*Engine) error) error {
	return rundir.Look(ctx, dir, unwrap(read))
}

// ReadManifest reads the manifest of the run in a folder. Whatever opens a run starts here,
// so this is what refuses one that has lost part of its journal, or is half way through an erasure.
func ReadManifest(dir string) (*Manifest, error) {
	return record.ReadManifest(dir)
}

// CheckRun is for a reader of a run's tables or memory alone, which needs no manifest.
// If the folder has one, it refuses the run as [ReadManifest] does.
func CheckRun(dir string) error {
	return record.CheckRun(dir)
}

// CheckIdle returns an error if another process is writing a run.
func CheckIdle(dir string) error { return record.CheckIdle(dir) }

// Sources returns, for each of a run's texts, those that it was drawn from. The handles are those in its tables' content columns.
func Sources(dir string, handles []int64) (map[int64][]view.Quote, error) {
	return rundir.Sources(dir, handles)
}
