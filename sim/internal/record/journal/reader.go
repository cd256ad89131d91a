package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/compress"
	"github.com/orrery/orrery/internal/logfile"
)

// Reader reads a journal's ticks in order, and checks its checksums and seals as it goes.
type Reader struct {
	Names     *Names
	Equations int
	First     Checkpoint // where reading starts
	// OnCheckpoint, if set, is given each later checkpoint after the tick that it is of.
	OnCheckpoint func(*Checkpoint) error

	// Set once Next has returned io.EOF:
	Digest string // of the whole journal; empty if it was never closed
	Torn   string // where a cut-off record was left out, if one was

	earlier  []string // the segments before the first that was read
	segments []string // still to read
	records  *logfile.Reader
	sum      hash.Hash
	previous string
	tick     uint64
	step     Step
	plain    []byte // the latest record of steps,
	steps    cursor // and what is left of it
	tail     tail
	lastSize int64 // of the newest segment when it was opened, since a live run goes on adding to it

	checkpoints checkpoints
}

// Open starts at the last checkpoint that is not after a tick, or at the first.
func Open(dir string, tick uint64) (*Reader, error) {
	r, err := OpenSteps(dir, tick)
	if err != nil {
		return nil, err
	}
	if r.First, err = r.latestCheckpoint(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// OpenSteps is Open for a reader that needs no state. Of First, only the tick is set.
func OpenSteps(dir string, tick uint64) (*Reader, error) {
	names, err := segmentsIn(dir)
	if err != nil {
		return nil, err
	}
	at, exact := slices.BinarySearch(names, segmentName(min(tick, 1e12-1)))
	if !exact {
		at = max(0, at-1)
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	newest, err := os.Stat(paths[len(paths)-1])
	if err != nil {
		return nil, err
	}
	for ; ; at-- {
		r := &Reader{sum: sha256.New(), lastSize: newest.Size(), earlier: paths[:at], segments: paths[at:]}
		if r.tick, err = r.begin(); err == nil {
			r.First.Tick = r.tick
			return r, nil
		}
		// A crash can leave the newest segment without its checkpoint.
		if err = errors.Join(err, r.Close()); !errors.Is(err, logfile.ErrTorn) || at == 0 {
			return nil, fmt.Errorf("opening %s: %w", paths[at], err)
		}
	}
}

// latestCheckpoint decodes the last one read, with those of earlier segments that it stands on.
func (r *Reader) latestCheckpoint() (Checkpoint, error) {
	for at := len(r.earlier) - 1; r.checkpoints.needsEarlier(); at-- {
		if at < 0 {
			return Checkpoint{}, r.Damage("it stands on an earlier segment, which is missing")
		}
		before := Reader{sum: sha256.New(), lastSize: math.MaxInt64, segments: r.earlier[at : at+1]}
		_, err := before.begin()
		if err = errors.Join(err, before.Close()); err != nil {
			return Checkpoint{}, fmt.Errorf("opening %s: %w", r.earlier[at], err)
		}
		r.checkpoints.pending = append(before.checkpoints.pending, r.checkpoints.pending...)
	}
	c, err := r.checkpoints.decode()
	if err != nil {
		return c, r.Damage("%v", err)
	}
	return c, nil
}

// segmentsIn names a journal's segments, of which it has at least one, in order.
func segmentsIn(dir string) ([]string, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range files {
		if name := file.Name(); strings.HasPrefix(name, "ticks-") && strings.HasSuffix(name, ".log") {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no ticks-*.log file", dir)
	}
	return names, nil
}

// Close closes the file being read.
func (r *Reader) Close() error {
	if r.records == nil {
		return nil
	}
	records := r.records
	r.records = nil
	return records.Close()
}

// Damage returns an error that names the latest record.
func (r *Reader) Damage(format string, args ...any) error { return r.records.Damage(format, args...) }

// begin reads the head of the next segment, and returns the tick of its checkpoint.
func (r *Reader) begin() (tick uint64, err error) {
	if err := r.Close(); err != nil {
		return 0, err
	}
	path := r.segments[0]
	if r.records, err = logfile.Open(path); err != nil {
		return 0, err
	}
	if r.segments = r.segments[1:]; len(r.segments) == 0 {
		r.records.Limit(r.lastSize)
	}
	r.sum.Reset()
	h, err := r.readHeader()
	if err != nil {
		return 0, err
	}
	if h.Journal > Version {
		return 0, fmt.Errorf("the journal has format version %d, and this build reads up to %d; upgrade Orrery", h.Journal, Version)
	}
	if r.previous != "" && h.Previous != r.previous {
		return 0, r.Damage("it does not follow the segment before; one may be missing")
	}
	r.Names, r.Equations = newNames(h.Names), h.Equations
	body, err := r.expect()
	if err != nil {
		return 0, err
	} else if !isCheckpoint(body) {
		return 0, r.Damage("a checkpoint belongs here")
	}
	if tick, err = r.checkpoints.pass(body); err != nil {
		return 0, r.Damage("%v", err)
	}
	r.tail = tail{path: path, header: h, start: r.records.End, end: r.records.End}
	return tick, nil
}

func (r *Reader) readHeader() (h header, err error) {
	body, err := r.expect()
	if err != nil {
		return h, err
	} else if len(body) == 0 || body[0] != headerRecord {
		return h, r.Damage("a header belongs here")
	}
	err = r.decode(body, &h)
	return h, err
}

// expect reads a record that must be there.
func (r *Reader) expect() ([]byte, error) {
	body, err := r.records.Next()
	if errors.Is(err, io.EOF) {
		return nil, logfile.ErrTorn
	}
	r.sum.Write(r.records.Raw)
	return body, err
}

func (r *Reader) decode(body []byte, into any) error {
	if err := json.Unmarshal(body[1:], into); err != nil {
		return r.Damage("%v", err)
	}
	return nil
}

// Next returns the next tick, which is valid until the next call, or io.EOF.
func (r *Reader) Next() (*Step, error) {
	for r.records != nil {
		step, err := r.record()
		torn := errors.Is(err, logfile.ErrTorn)
		switch {
		case step != nil:
			return step, nil
		case err == nil:
			continue
		case !torn && !errors.Is(err, io.EOF):
			return nil, err
		case len(r.segments) > 0:
			return nil, r.Damage("the segment stops here without its seal, yet another follows")
		case torn:
			r.Torn = fmt.Sprintf("record %d, at byte %d", r.records.Record, r.records.Offset)
		}
		if err := r.Close(); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

// record reads one record or one step of a record, and returns it if it is a step.
func (r *Reader) record() (*Step, error) {
	if len(r.steps.rest) > 0 {
		length := binary.LittleEndian.Uint32(r.steps.take(4))
		if int64(length) > int64(len(r.steps.rest)) {
			return nil, r.Damage("its steps do not fit it")
		}
		return r.readStep(r.steps.take(int(length)))
	}
	body, err := r.records.Next()
	switch {
	case err != nil:
		return nil, err
	case len(body) == 0:
		return nil, r.Damage("it is empty")
	case body[0] == sealRecord:
		return nil, r.cross(body)
	}
	r.sum.Write(r.records.Raw)
	switch {
	case body[0] == stepRecord:
		return r.readStep(body[1:])
	case body[0] == plainRecord:
		r.steps = cursor{rest: body[1:]}
		return nil, nil
	case body[0] == stepsRecord:
		if r.plain, err = compress.AppendPlain(r.plain[:0], body[1:]); err != nil {
			return nil, r.Damage("%v", err)
		}
		r.steps = cursor{rest: r.plain}
		return nil, nil
	case isCheckpoint(body):
		tick, err := r.checkpoints.pass(body)
		if err != nil {
			return nil, r.Damage("%v", err)
		}
		return nil, r.checkpoint(tick)
	}
	return nil, r.Damage("its type is unknown")
}

func (r *Reader) readStep(data []byte) (*Step, error) {
	if err := r.Names.readStep(data, &r.step); err != nil {
		return nil, r.Damage("%v", err)
	}
	if r.tick++; r.step.Tick != r.tick {
		return nil, r.Damage("it is of tick %d, where tick %d belongs", r.step.Tick, r.tick)
	}
	r.tail.end, r.tail.steps = r.records.End, r.tail.steps+len(data)
	return &r.step, nil
}

// checkpoint deals with the one just passed.
func (r *Reader) checkpoint(tick uint64) error {
	if tick != r.tick {
		return r.Damage("it is a checkpoint of tick %d, after tick %d", tick, r.tick)
	}
	if r.OnCheckpoint == nil {
		return nil
	}
	c, err := r.latestCheckpoint()
	if err != nil {
		return err
	}
	if err := r.OnCheckpoint(&c); err != nil {
		return r.Damage("%v", err)
	}
	return nil
}

// cross checks a seal and goes on to the next segment.
func (r *Reader) cross(body []byte) error {
	var s seal
	if err := r.decode(body, &s); err != nil {
		return err
	}
	if r.previous = hex.EncodeToString(r.sum.Sum(nil)); s.Digest != r.previous {
		return r.Damage("the segment does not match this seal")
	}
	if _, err := r.records.Next(); !errors.Is(err, io.EOF) {
		return r.Damage("it comes after the segment's seal")
	}
	if r.tail.sealEnd = r.records.End; len(r.segments) == 0 {
		if s.Last {
			r.Digest = s.Digest
		}
		return io.EOF
	}
	tick, err := r.begin()
	if err != nil {
		return err
	}
	return r.checkpoint(tick)
}
