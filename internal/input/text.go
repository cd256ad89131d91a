package input

import (
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/orrery/orrery/internal/fault"
)

const (
	chunkBytes = 64 << 10
	bom        = "\xef\xbb\xbf"
)

var (
	// wide holds the encodings of Unicode other than UTF-8, by the detector's names.
	wide = map[string]encoding.Encoding{
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	}
	// western are the names that the detector gives to text in Windows-1252, whose letters these share.
	western = []string{"WINDOWS-1252", "ISO-8859-1", "WINDOWS-1254", "ISO-8859-9", "MACROMAN"}
	// eastern matches what the letters of Turkish and of Central Europe's languages become in Windows-1252.
	// The detector cannot tell those encodings from it, so such a text is asked about.
	eastern = regexp.MustCompile(`[ðýþÐÝÞšžŠŽŸ]|\pL[¹¿¾]|[a-ln-z]³|[³£¥¯]\pL|œ[^uid]|õ[^e]`)

	errEncoding = fault.Errorf("the text is neither UTF-8, UTF-16 nor Windows-1252; save it as UTF-8, or name its encoding, as in --encoding windows-1251")
	errLatin    = fault.Errorf("the text is not UTF-8, and may be in one of several encodings; save it as UTF-8, or give --encoding windows-1250 for Central Europe, windows-1254 for Turkish, windows-1257 for the Baltic or windows-1252 for Western Europe")
	errDamaged  = fault.Errorf("this line is not UTF-8, though the text above it is; correct it, or save the whole file as UTF-8")
)

// CheckEncoding returns an error unless the name is empty or an encoding's.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fault.Errorf("--encoding is %q; give a name such as utf-8, windows-1251, shift_jis or gbk", name)
	}
	return nil
}

// decoderFor returns how to decode a text, by its first chunk that is not plain ASCII. It is nil for UTF-8.
func (f *File) decoderFor(chunk []byte) (*encoding.Decoder, error) {
	// UTF-8 needs no guess. Its first line is enough: a wrong byte further down is an error at its own line.
	first := max(0, bytes.IndexFunc(chunk, func(r rune) bool { return r >= utf8.RuneSelf }))
	line, _, _ := bytes.Cut(chunk[first:], []byte{'\n'})
	if len(chunk) == chunkBytes && first+len(line) == len(chunk) { // the chunk may end within a character
		line = bytes.TrimRightFunc(line, func(r rune) bool { return r == utf8.RuneError })
	}
	isUTF8 := utf8.Valid(line)
	if isUTF8 && bytes.IndexByte(chunk, 0) < 0 {
		return nil, nil
	}
	switch found := strings.ToUpper(chardet.Detect(chunk).Encoding); {
	case wide[found] != nil:
		return wide[found].NewDecoder(), nil
	case isUTF8:
		return nil, nil
	case slices.Contains(western, found):
		if read, _ := charmap.Windows1252.NewDecoder().Bytes(chunk); eastern.Match(read) { // every byte decodes
			return nil, errLatin
		}
		f.assumed.Store("the file is not UTF-8, and was read as Windows-1252")
		return charmap.Windows1252.NewDecoder(), nil
	}
	return nil, errEncoding
}

// IsText reports whether the content starts as text does.
func (f *File) IsText() bool {
	start, err := f.ReadText(int64(len(f.head)))
	if err != nil { // reading it says what is wrong, unless it is no text at all
		start = f.head
	}
	controls := 0
	for _, c := range start {
		if c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return controls <= len(start)/50+1
}

// Text starts a pass over the content as UTF-8, with each line ending in LF.
func (f *File) Text() (io.ReadCloser, error) {
	r, err := f.open()
	if err != nil {
		return nil, Unreadable(f.Name, 0, err)
	}
	t := &tidier{file: f, source: r, buffer: make([]byte, min(chunkBytes, 16*len(f.head)+16))}
	if f.HasPrefix(bom) {
		t.decided = true
		_, err = io.CopyN(io.Discard, r, int64(len(bom)))
	} else if named, unnamed := htmlindex.Get(f.Encoding); unnamed == nil {
		t.source, t.decided = transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())), true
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

// tidier decodes one chunk after another, and mends its line ends.
type tidier struct {
	file   *File
	source io.Reader
	err    error

	buffer, ready []byte
	carried       []byte // half a character, or a CR that an LF may follow

	decided bool // the encoding is known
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
	if !t.decided && !ascii(t.buffer[:n]) {
		t.decided = true
		decoder, err := t.file.decoderFor(t.buffer[:n])
		if err != nil {
			t.err = err
			return
		}
		if decoder != nil { // the chunk is read again, through the decoder
			t.source = decoder.Reader(io.MultiReader(bytes.NewReader(bytes.Clone(t.buffer[:n])), t.source))
			t.carried, t.err = nil, nil
			return
		}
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
	if t.ready = unixLines(t.buffer[:end]); utf8.Valid(t.ready) {
		return
	}
	good := 0
	for r, size := utf8.DecodeRune(t.ready); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(t.ready[good:]) {
		good += size
	}
	// A file that is still being written may end within a character.
	if t.err == nil || utf8.FullRune(t.ready[good:]) {
		t.err = errDamaged
	}
	t.ready = t.ready[:good]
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

// Assumed returns what reading the text had to assume, as a clause.
func (f *File) Assumed() string {
	assumed, _ := f.assumed.Load().(string)
	return assumed
}

// ascii reports whether a text has neither high bytes nor the zeros of UTF-16.
func ascii(text []byte) bool {
	var seen uint64
	rest := text
	for ; len(rest) >= 8; rest = rest[8:] {
		seen |= binary.LittleEndian.Uint64(rest)
	}
	for _, c := range rest {
		seen |= uint64(c)
	}
	return seen&0x8080808080808080 == 0 && bytes.IndexByte(text, 0) < 0
}
