package journal

import (
	"crypto/subtle"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/compress"
	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/sim/world"
)

// Checkpoint is a whole snapshot.
type Checkpoint struct {
	Tick     uint64          `json:"tick"`
	World    world.World     `json:"world"`
	System   world.System    `json:"system"`
	Contents uint64          `json:"contents"` // the highest handle so far
	State    json.RawMessage `json:"state"`
	Tally    json.RawMessage `json:"tally,omitempty"` // the recorder's counts so far

	Columns map[string][]byte `json:"-"` // the large part of the state, for reading
}

// size is about that of the state before compression.
func (c *Checkpoint) size() int {
	size := len(c.State)
	for name, column := range c.Columns {
		size += len(name) + len(column) + binary.MaxVarintLen64
	}
	return size
}

// Most checkpoints store each column as its exclusive-or with that of the checkpoint before.
// That is nearly all zeros, so it takes almost no room, and checkpoints can lie close together.
// One in so many is whole, which bounds what a reader has to go back through.
const wholeEvery = 16

// appendCheckpoint adds a record that stands on the columns before it, or is whole if there are none.
func appendCheckpoint(dst []byte, c *Checkpoint, before map[string][]byte) ([]byte, error) {
	small, err := json.Marshal(c)
	plain := appendBytes(make([]byte, 0, len(small)+c.size()), small)
	for _, name := range slices.Sorted(maps.Keys(c.Columns)) {
		plain = appendBytes(appendBytes(plain, name), c.Columns[name])
		column := plain[len(plain)-len(c.Columns[name]):]
		subtle.XORBytes(column, column, before[name])
	}
	kind := byte(changesRecord)
	if before == nil {
		kind = wholeRecord
	}
	start := len(dst)
	dst = compress.Append(binary.AppendUvarint(append(logfile.Begin(dst), kind), c.Tick), plain)
	logfile.End(dst, start)
	return dst, err
}

// checkpoints follows the checkpoints that a reader passes, and decodes them only when one is asked for.
type checkpoints struct {
	latest  Checkpoint
	pending [][]byte // the bodies of the records after that
}

func isCheckpoint(body []byte) bool {
	return len(body) > 0 && (body[0] == wholeRecord || body[0] == changesRecord || body[0] == jsonCheckpointRecord)
}

// pass takes the next record, and returns the tick that it is of.
func (k *checkpoints) pass(body []byte) (uint64, error) {
	if body[0] != changesRecord {
		*k = checkpoints{}
	}
	if body[0] == jsonCheckpointRecord {
		err := json.Unmarshal(body[1:], &k.latest)
		return k.latest.Tick, err
	}
	k.pending = append(k.pending, slices.Clone(body))
	c := cursor{rest: body[1:]}
	tick := c.uvarint()
	return tick, c.err
}

// needsEarlier reports whether the first record that it holds stands on one that it has not seen.
func (k *checkpoints) needsEarlier() bool {
	return len(k.pending) > 0 && k.pending[0][0] == changesRecord && k.latest.Columns == nil
}

// decode returns the latest checkpoint.
func (k *checkpoints) decode() (Checkpoint, error) {
	var spare, held []byte // the columns point into held, which is the caller's once it is returned
	for ; len(k.pending) > 0; k.pending = k.pending[1:] {
		c := cursor{rest: k.pending[0][1:]}
		c.uvarint()
		plain, err := compress.AppendPlain(spare[:0], c.rest)
		if err != nil {
			return Checkpoint{}, err
		}
		c, spare, held = cursor{rest: plain}, held, plain
		small, next := c.bytes(), Checkpoint{Columns: map[string][]byte{}}
		for len(c.rest) > 0 {
			name, column := string(c.bytes()), c.bytes()
			subtle.XORBytes(column, column, k.latest.Columns[name])
			next.Columns[name] = column
		}
		if c.err == nil && len(k.pending) == 1 {
			c.err = json.Unmarshal(small, &next)
		}
		if k.latest = next; c.err != nil {
			return Checkpoint{}, c.err
		}
	}
	return k.latest, nil
}
