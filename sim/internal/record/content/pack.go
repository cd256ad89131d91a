package content

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

// Most of an item's encoding is zeros, so the file holds it as pairs of a run of bytes and a
// count of zeros. Unlike compression this leaves a text as it was written, so that anyone
// can search the file to see that a text has been erased.

// fewestZeros is the shortest run that is worth a pair of its own.
var fewestZeros = []byte{0, 0, 0}

// largestItem bounds what a record can unpack to.
const largestItem = 1 << 30

func pack(dst, plain []byte) []byte {
	for len(plain) > 0 {
		kept := bytes.Index(plain, fewestZeros)
		if kept < 0 {
			kept = len(plain)
		}
		zeros := leadingZeros(plain[kept:])
		dst = append(binary.AppendUvarint(dst, uint64(kept)), plain[:kept]...)
		dst, plain = binary.AppendUvarint(dst, uint64(zeros)), plain[kept+zeros:]
	}
	return dst
}

func leadingZeros(b []byte) (n int) {
	for ; n+8 <= len(b); n += 8 {
		if word := binary.LittleEndian.Uint64(b[n:]); word != 0 {
			return n + bits.TrailingZeros64(word)/8
		}
	}
	for n < len(b) && b[n] == 0 {
		n++
	}
	return n
}

var errUnpack = errors.New("its runs of bytes do not fit it")

func unpack(dst, packed []byte) ([]byte, error) {
	for len(packed) > 0 {
		kept, n := binary.Uvarint(packed)
		if n <= 0 || kept > uint64(len(packed)-n) {
			return nil, errUnpack
		}
		dst, packed = append(dst, packed[n:n+int(kept)]...), packed[n+int(kept):]
		zeros, n := binary.Uvarint(packed)
		if n <= 0 || zeros > uint64(max(0, largestItem-len(dst))) {
			return nil, errUnpack
		}
		dst, packed = append(dst, make([]byte, zeros)...), packed[n:]
	}
	return dst, nil
}
