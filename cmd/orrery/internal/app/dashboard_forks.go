package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/reports/dashboard"
	"github.com/orrery/orrery/sim"
)

// recordedSource has the parts of a dashboard's source that read a run's folder.
func (o Options) recordedSource(dir string) dashboard.Source {
	forks := forkFolders(filepath.Clean(dir))
	if base := filepath.Base(dir); base == "." || base == ".." {
		if whole, err := filepath.Abs(dir); err == nil {
			forks = forkFolders(whole)
		}
	}
	return dashboard.Source{
		Dir: dir, At: sim.View, Forks: forks.list,
		Fork: func(ctx context.Context, parent string, tick uint64, set []string) (dashboard.Fork, error) {
			number, err := forks.next()
			if err == nil {
				_, err = Fork(ctx, parent, tick, false, Options{Out: forks.dir(number), Set: set, Threads: 1, Backend: o.Backend, TrustScenario: o.TrustScenario, Log: io.Discard})
			}
			if err != nil {
				return dashboard.Fork{}, err
			}
			made, _, err := forks.describe(number)
			return made, err
		},
	}
}

// forkFolders is a run's folder, RUN. Its forks lie beside it as RUN-fork-1, RUN-fork-2 and so on.
type forkFolders string

func (f forkFolders) dir(number uint64) string {
	if number == 0 {
		return string(f)
	}
	return fmt.Sprintf("%s-fork-%d", f, number)
}

// number returns that of a fork's folder, or 0 for any other.
func (f forkFolders) number(dir string) uint64 {
	digits, named := strings.CutPrefix(filepath.Base(dir), filepath.Base(string(f))+"-fork-")
	if n, err := strconv.ParseUint(digits, 10, 64); named && err == nil && digits == fmt.Sprint(n) {
		return n
	}
	return 0
}

// next returns the first number that is free.
func (f forkFolders) next() (uint64, error) {
	for n := uint64(1); ; n++ {
		if _, err := os.Lstat(f.dir(n)); errors.Is(err, fs.ErrNotExist) {
			return n, nil
		} else if err != nil {
			return 0, err
		}
	}
}

// describe also returns the id of the World that the fork left from.
func (f forkFolders) describe(number uint64) (dashboard.Fork, string, error) {
	m, err := sim.ReadManifest(f.dir(number))
	if err != nil {
		return dashboard.Fork{}, "", err
	} else if m.Parent == nil {
		return dashboard.Fork{}, "", fmt.Errorf("%s is not a fork", f.dir(number))
	}
	return dashboard.Fork{Number: number, Dir: f.dir(number), Parent: f.number(m.Parent.Run), Tick: m.Parent.Tick, Changes: m.Parent.Changes}, m.Parent.World.String(), nil
}

// list leaves out any folder that is only named like a fork, such as one of an earlier run of the same name.
func (f forkFolders) list(ctx context.Context) (forks []dashboard.Fork, err error) {
	entries, err := os.ReadDir(filepath.Dir(string(f)))
	if err != nil {
		return nil, err
	}
	var numbers []uint64
	for _, entry := range entries {
		if n := f.number(entry.Name()); n > 0 {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	for _, n := range numbers {
		fork, left, err := f.describe(n)
		if err != nil || fork.Parent != 0 && !slices.ContainsFunc(forks, func(p dashboard.Fork) bool { return p.Number == fork.Parent }) {
			continue
		}
		if shared, err := sim.View(ctx, f.dir(fork.Parent), &fork.Tick); err == nil && shared.Now.World == left {
			forks = append(forks, fork)
		}
	}
	return forks, ctx.Err()
}
