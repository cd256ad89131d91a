package journal

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// largestRecord bounds what a record may hold once it is decompressed.
const largestRecord = 4 << 30

// Neither can fail with these options. A record has a checksum of its own.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<18))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(largestRecord))
		return d
	})
)

func compress(dst, plain []byte) []byte { return encoder().EncodeAll(plain, dst) }

func decompress(dst, packed []byte) ([]byte, error) { return decoder().DecodeAll(packed, dst) }
