//go:build unix

package store_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// TestMain makes the test binary a writer to the store in $STORE_WRITER, if set.
func TestMain(m *testing.M) {
	if dir := os.Getenv("STORE_WRITER"); dir != "" {
		if err := write(dir, os.Args[1], must(strconv.Atoi(os.Args[2]))); err != nil {
			fmt.Println(kiperr.CodeOf(err))
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

const evidencePerWrite = 8

// write prints each commit's sequence number once it is acknowledged. A commit
// adds Evidence and counts itself in a Concept, so half of one would show.
func write(dir, trouble string, commits int) error {
	if trouble == "full" {
		check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}))
	}
	ctx := context.Background()
	st, err := store.Open(ctx, store.Options{Dir: dir, Patience: time.Minute})
	if err != nil {
		return err
	}
	for range commits {
		receipt, err := st.Session(store.DefaultSpace, store.Owner).Write(ctx, store.TxOptions{Now: noon}, func(tx *store.Tx) error {
			for range evidencePerWrite {
				if _, err := tx.Create(store.Evidence, store.Element{Class: "message", Payload: strings.Repeat("word ", 400)}); err != nil {
					return err
				}
			}
			return errOf(tx.Upsert("Person", "counter", func(e *store.Element) error {
				count, _ := e.Attributes["commits"].(float64)
				e.Attributes["commits"] = count + 1
				return nil
			}))
		})
		if err != nil {
			return err
		}
		fmt.Println(receipt.Seq)
	}
	return st.Close()
}

func startWriter(t *testing.T, dir, trouble string, commits int) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), trouble, strconv.Itoa(commits))
	cmd.Env = append(os.Environ(), "STORE_WRITER="+dir)
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	check(cmd.Start())
	return cmd, lines
}

// drain returns the last commit acknowledged, and the error code printed, if any.
func drain(lines *bufio.Scanner, last int64) (int64, string) {
	for lines.Scan() {
		seq, err := strconv.ParseInt(lines.Text(), 10, 64)
		if err != nil {
			return last, lines.Text()
		}
		last = seq
	}
	return last, ""
}

// audit reopens a store, checks that it holds whole commits only, and counts them.
func audit(t *testing.T, dir string, thorough bool) (seq int64) {
	t.Helper()
	st := must(store.Open(t.Context(), store.Options{Dir: dir}))
	defer st.Close()
	check(st.Session(store.DefaultSpace, store.Owner).Read(t.Context(), func(v *store.View) error {
		seq = v.Seq()
		counter := must(v.Find(store.Filter{Key: "counter"}))[0]
		newest := must(store.ParseID(fmt.Sprint("E-", seq*evidencePerWrite)))
		tail := must(v.Find(store.Filter{Kind: store.Evidence, After: newest - evidencePerWrite}))
		if counter.Attributes["commits"] != float64(seq) || counter.Version != seq || len(tail) != evidencePerWrite {
			t.Fatalf("at %d commits the counter is %+v, and the last has the Evidence %v", seq, counter, ids(tail))
		}
		if !thorough {
			return nil
		}
		if n := int64(len(must(v.Find(store.Filter{Class: "message"})))); n != seq*evidencePerWrite {
			t.Errorf("%d commits left %d Evidence", seq, n)
		}
		return v.Query("PRAGMA integrity_check", func(rows *sql.Rows) error {
			var verdict string
			if check(rows.Scan(&verdict)); verdict != "ok" {
				t.Error(verdict)
			}
			return nil
		})
	}))
	return seq
}

func TestAKilledWriterLosesNothingAcknowledged(t *testing.T) {
	dir, kills := t.TempDir(), testenv.Size(12, 200)
	random := rand.New(rand.NewPCG(1, 1))
	for kill := range kills {
		cmd, lines := startWriter(t, dir, "none", 1e9)
		if !lines.Scan() {
			t.Fatal("the writer never wrote")
		}
		first := must(strconv.ParseInt(lines.Text(), 10, 64))
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		check(cmd.Process.Kill())
		acknowledged, _ := drain(lines, first)
		if err := cmd.Wait(); err == nil || cmd.ProcessState.Exited() {
			t.Fatalf("the writer ended by itself: %v", err)
		}
		// One more commit may have been made, and not yet acknowledged.
		if seq := audit(t, dir, kill == kills-1); seq != acknowledged && seq != acknowledged+1 {
			t.Fatalf("kill %d: %d commits were acknowledged, and the store has %d", kill, acknowledged, seq)
		}
	}
}

func TestAFullDiskLosesNothingAcknowledged(t *testing.T) {
	dir := t.TempDir()
	cmd, lines := startWriter(t, dir, "full", 1000)
	acknowledged, code := drain(lines, 0)
	if err := cmd.Wait(); err == nil || code != string(kiperr.ResourceExhausted) {
		t.Fatalf("the writer ended with %v and %q", err, code)
	}
	if seq := audit(t, dir, true); seq != acknowledged {
		t.Errorf("%d commits were acknowledged, and the store has %d", acknowledged, seq)
	}
}

func TestTwoProcessesCreateAndShareOneStore(t *testing.T) {
	const commits = 30
	dir := t.TempDir()
	a, aLines := startWriter(t, dir, "none", commits)
	b, bLines := startWriter(t, dir, "none", commits)
	for cmd, lines := range map[*exec.Cmd]*bufio.Scanner{a: aLines, b: bLines} {
		_, code := drain(lines, 0)
		if err := cmd.Wait(); err != nil {
			t.Fatalf("a writer ended with %v and %q", err, code)
		}
	}
	if seq := audit(t, dir, true); seq != 2*commits {
		t.Errorf("the store has %d commits, want %d", seq, 2*commits)
	}
}
