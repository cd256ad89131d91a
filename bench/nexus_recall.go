package bench

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/orrery/orrery/nexus"
)

//go:embed peers/recall_fts5_faiss.py
var recallPeerScript string

const recallQueries = 101

// nexusRecall times whole recalls, embedding aside, and the first one, which builds the index.
func nexusRecall(ctx context.Context, dir string, opts NexusOptions) (rows []NexusRow, err error) {
	for _, n := range opts.Sizes {
		folder := filepath.Join(dir, strconv.Itoa(n))
		sized, err := recallAtSize(ctx, folder, n, opts)
		if err = cmp.Or(err, os.RemoveAll(folder)); err != nil {
			return nil, err
		}
		rows = append(rows, sized...)
	}
	return rows, nil
}

func recallAtSize(ctx context.Context, dir string, n int, opts NexusOptions) ([]NexusRow, error) {
	debug.FreeOSMemory() // what an earlier part left is not this one's
	peak, err := watchResident(ctx)
	if err != nil {
		return nil, err
	}
	defer peak()
	fmt.Fprintf(opts.Log, "Observing %d messages with vectors\n", n)
	if err := fillForRecall(ctx, dir, n, opts.Peers); err != nil {
		return nil, err
	}
	start := time.Now()
	memory, err := nexus.Open(ctx, nexus.Options{Dir: dir, ReadOnly: true, Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	random := rand.New(rand.NewPCG(2, 2))
	if _, err := memory.Recall(ctx, newRecallTurn(0, n).query(random, false)); err != nil {
		return nil, err
	}
	first := NexusRow{Op: "recall-first", N: n, Seconds: time.Since(start).Seconds(), Note: "opens the store and builds the index"}

	var peer *recallPeer
	if opts.Peers {
		fmt.Fprintln(opts.Log, "Indexing the same in FTS5 and FAISS")
		if peer, err = startRecallPeer(ctx, dir, cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))); err != nil {
			return nil, err
		}
		defer peer.stop()
	}
	// The two take turns, so that whatever else the machine does slows them alike.
	var ours, theirs []float64
	var found, peerFound int
	for i := range recallQueries {
		sought := random.IntN(n)
		q := newRecallTurn(sought, n).query(random, i%2 == 1)
		if peer != nil {
			if err := peer.ask(q); err != nil {
				return nil, err
			}
			if theirs = append(theirs, peer.reply.Seconds); slices.Contains(peer.reply.Hits, sought) {
				peerFound++
			}
		}
		start := time.Now()
		answer, err := memory.Recall(ctx, q)
		if err != nil {
			return nil, err
		}
		ours = append(ours, time.Since(start).Seconds())
		if slices.ContainsFunc(answer.Items, func(i nexus.Item) bool { return i.Kind == nexus.KindObservation && i.Key == strconv.Itoa(sought) }) {
			found++
		}
	}
	if found == 0 {
		return nil, fmt.Errorf("recall found none of the %d turns that it was asked for", recallQueries)
	}
	slices.Sort(ours)
	row := NexusRow{Op: "recall", N: n, Seconds: ours[recallQueries/2], Note: fmt.Sprintf("found %d of %d", found, recallQueries)}
	if peer != nil {
		slices.Sort(theirs)
		row = row.against(peer.reply.Version, theirs[recallQueries/2])
		row.Note += fmt.Sprintf(", the peer %d", peerFound)
	}
	row.Note += fmt.Sprintf("; at most %d MB resident, beside %d MB of vectors", peak()/1e6, n*recallDims*4/1e6)
	return []NexusRow{row, first}, nil
}

// watchResident samples this process's resident memory until the function that
// it returns is called. That gives the most it saw, in bytes.
func watchResident(ctx context.Context) (func() uint64, error) {
	self, err := process.NewProcessWithContext(ctx, int32(os.Getpid()))
	if err == nil {
		_, err = self.MemoryInfo()
	}
	if err != nil {
		return nil, fmt.Errorf("reading this process's memory: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	var most uint64
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			if info, err := self.MemoryInfo(); err == nil {
				most = max(most, info.RSS)
			}
		}
	}()
	return func() uint64 {
		stop()
		<-done
		return most
	}, nil
}

// A recallPeer is FTS5 and FAISS, waiting in a Python process.
type recallPeer struct {
	cmd    *exec.Cmd
	in     *json.Encoder
	out    *json.Decoder
	stderr bytes.Buffer
	reply  struct {
		Version string
		Seconds float64
		Hits    []int
	}
}

const recallPeerHint = "set ORRERY_PYTHON to a Python that has faiss-cpu"

func startRecallPeer(ctx context.Context, dir string, threads int) (*recallPeer, error) {
	python := cmp.Or(os.Getenv("ORRERY_PYTHON"), "python3")
	p := &recallPeer{cmd: exec.CommandContext(ctx, python, "-c", recallPeerScript, dir, strconv.Itoa(recallDims), strconv.Itoa(threads))}
	// Its idle threads would otherwise spin through our turn.
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), "PYTHONSAFEPATH=1", "OMP_WAIT_POLICY=passive"), &p.stderr
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("the peer did not start: %w; %s", err, recallPeerHint)
	}
	p.in, p.out = json.NewEncoder(in), json.NewDecoder(out)
	return p, nil
}

func (p *recallPeer) ask(q nexus.Query) error {
	err := p.in.Encode(map[string]any{"text": q.Text, "vector": q.Vector})
	if err == nil {
		err = p.out.Decode(&p.reply)
	}
	if err != nil {
		p.stop()
		said := strings.TrimSpace(p.stderr.String())
		return fmt.Errorf("the peer failed: %s; %s", cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], err.Error()), recallPeerHint)
	}
	return nil
}

// stop may be called twice.
func (p *recallPeer) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}
