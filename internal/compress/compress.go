// Package compress is the zstd of the journal and the tables. They share its encoders, which take little memory.
package compress

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// largest bounds what can be decompressed.
const largest = 4 << 30

// Neither can fail with these options. Records and pages have checksums of their own.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<18))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(largest))
		return d
	})
)

// Append adds the compressed form of some bytes to dst.
func Append(dst, plain []byte) []byte { return encoder().EncodeAll(plain, dst) }

// AppendPlain undoes that.
func AppendPlain(dst, packed []byte) ([]byte, error) { return decoder().DecodeAll(packed, dst) }
