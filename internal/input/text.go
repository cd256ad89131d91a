package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/orrery/orrery/internal/fault"
)

const (
	chunkBytes = 64 << 10
	bom        = "\xef\xbb\xbf"
)

// CheckEncoding returns an error unless the name is empty or an encoding's.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fault.Errorf("--encoding is %q; give a name such as utf-8, windows-1251, shift_jis or gbk", name)
	}
	return nil
}

// charset returns what the user named or the first bytes show, or nil for text
// that is UTF-8 or else Windows-1252.
func (f *File) charset() encoding.Encoding {
	switch {
	case f.HasPrefix(bom):
		return nil
	case f.HasPrefix("\xff\xfe\x00\x00"), f.HasPrefix("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case f.HasPrefix("\xff\xfe"), f.HasPrefix("\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	if named, err := htmlindex.Get(f.Encoding); err == nil {
		return named
	}
	// Digits, marks and line ends give away UTF-16 that has no byte order mark.
	var zeros [2]int
	for i, c := range f.head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch often := max(1, len(f.head)/16); {
	case zeros[1] > often && zeros[1] > 16*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > often && zeros[0] > 16*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// IsText reports whether the content starts as text does.
func (f *File) IsText() bool {
	controls := 0
	for _, c := range f.head {
		if c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return f.charset() != nil || controls <= len(f.head)/50+1
}

// Text starts a pass over the content as UTF-8, with each line ending in LF.
func (f *File) Text() (io.ReadCloser, error) {
	r, err := f.open()
	if err != nil {
		return nil, Unreadable(f.Name, 0, err)
	}
	t := &tidier{file: f, source: r, buffer: make([]byte, min(chunkBytes, 16*len(f.head)+16))}
	if charset := f.charset(); charset != nil {
		t.source = charset.NewDecoder().Reader(r)
	} else if f.HasPrefix(bom) {
		t.decided = true
		_, err = io.CopyN(io.Discard, r, int64(len(bom)))
	}
	return readCloser{t, r}, err
}

// Start returns the first mebibyte of the text, by which to tell its format.
func (f *File) Start() ([]byte, error) { return f.ReadText(headBytes) }

// ReadText returns the text, or its first bytes if it has more than the limit.
func (f *File) ReadText(limit int64) ([]byte, error) {
	r, err := f.Text()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	text, err := io.ReadAll(io.LimitReader(r, limit))
	if err != nil {
		return nil, Unreadable(f.Name, 1+bytes.Count(text, []byte{'\n'}), err)
	}
	return text, nil
}

// tidier mends the line ends and the encoding of one chunk after another.
type tidier struct {
	file   *File
	source io.Reader
	err    error

	buffer, recoded, ready []byte
	carried                []byte // half a character, or a CR that an LF may follow

	decided bool // whether the file is Windows-1252, by the first chunk that is not ASCII
	legacy  bool
	strays  int
}

func (t *tidier) Read(p []byte) (int, error) {
	for len(t.ready) == 0 {
		if t.err != nil {
			return 0, t.err
		}
		t.fill()
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

func (t *tidier) fill() {
	n := copy(t.buffer, t.carried)
	for n < len(t.buffer) && t.err == nil {
		var more int
		more, t.err = t.source.Read(t.buffer[n:])
		n += more
	}
	end := n
	if t.err == nil {
		for end = n - 1; end > n-utf8.UTFMax && !utf8.RuneStart(t.buffer[end]); {
			end--
		}
		if t.buffer[end] == '\n' && t.buffer[end-1] == '\r' {
			end--
		}
	}
	t.carried = append(t.carried[:0], t.buffer[end:n]...)
	t.ready = t.recode(unixLines(t.buffer[:end]))
}

// unixLines turns CRLF and CR into LF, in place.
func unixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	out := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte{'\r'})
		if out, text = append(out, line...), rest; !found {
			return out
		}
		if len(rest) == 0 || rest[0] != '\n' {
			out = append(out, '\n')
		}
	}
}

var errEncoding = fault.Errorf("the text is neither UTF-8, UTF-16 nor Windows-1252; save it as UTF-8, or name its encoding, as in --encoding windows-1251")

func (t *tidier) recode(text []byte) []byte {
	if !t.legacy && utf8.Valid(text) {
		t.decided = t.decided || !ascii(text)
		return text
	}
	if !t.decided {
		var foreign bool
		if t.legacy, foreign = weigh(text); foreign {
			t.err = errEncoding
			return nil
		}
		t.decided = true
	}
	t.recoded = t.recoded[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if t.legacy || r == utf8.RuneError && size == 1 {
			r, size = charmap.Windows1252.DecodeByte(text[0]), 1
			t.strays++
		}
		t.recoded, text = utf8.AppendRune(t.recoded, r), text[size:]
	}
	assumed := "the file is not UTF-8, and was read as Windows-1252"
	if !t.legacy {
		assumed = fmt.Sprintf("bytes that are not UTF-8 were read as Windows-1252: %d", t.strays)
	}
	t.file.assumed.Store(assumed)
	return t.recoded
}

// Assumed returns what reading the text had to assume, as a clause.
func (f *File) Assumed() string {
	assumed, _ := f.assumed.Load().(string)
	return assumed
}

func ascii(text []byte) bool {
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		seen |= binary.LittleEndian.Uint64(text)
	}
	return seen&0x8080808080808080 == 0 && utf8.RuneCount(text) == len(text)
}

// weigh tells UTF-8 with some damage from an older encoding, and Windows-1252,
// whose accents stand among ASCII letters, from scripts with whole words of high bytes.
func weigh(text []byte) (legacy, foreign bool) {
	var good, bad, high, inRuns, run int
	for rest := text; len(rest) > 0; {
		_, size := utf8.DecodeRune(rest)
		if size > 1 {
			good++
		} else if rest[0] >= utf8.RuneSelf {
			bad++
		}
		rest = rest[size:]
	}
	for _, c := range text {
		if c < utf8.RuneSelf {
			run = 0
			continue
		}
		high++
		if run++; run >= 4 {
			inRuns++
		}
	}
	return bad >= good, bad >= good && inRuns > 1 && 8*inRuns > high
}
