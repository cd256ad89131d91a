package sensors

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/goccy/go-json/jsontext"
	"golang.org/x/text/encoding/unicode"
)

const (
	readAhead = 256 << 10
	utf8BOM   = "\xef\xbb\xbf"
)

// decodeText undoes gzip, UTF-16 and a byte order mark.
func decodeText(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReaderSize(r, readAhead)
	head, err := peek(text, 4)
	if bytes.HasPrefix(head, []byte{0x1f, 0x8b}) {
		var unzipped *gzip.Reader
		if unzipped, err = gzip.NewReader(text); err == nil {
			text = bufio.NewReaderSize(unzipped, readAhead)
			head, err = peek(text, 4)
		}
	}
	if err != nil || len(head) < 2 {
		return text, err
	}
	// JSON starts with ASCII, so a zero byte gives away UTF-16 that has no mark.
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(head, []byte(utf8BOM)):
		_, err = text.Discard(len(utf8BOM))
		return text, err
	case head[0] == 0 || string(head[:2]) == "\xfe\xff":
		order = unicode.BigEndian
	case head[1] != 0 && string(head[:2]) != "\xff\xfe":
		return text, nil
	}
	return bufio.NewReaderSize(unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(text), readAhead), nil
}

// peek returns up to n bytes, fewer only at the end.
func peek(r *bufio.Reader, n int) ([]byte, error) {
	head, err := r.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// detect tells the format by the first object's keys. What is not LoCoMo goes to
// the reader of lines, which can say best what is wrong with it.
func detect(text *bufio.Reader, name string) (string, error) {
	head, err := peek(text, readAhead)
	if err != nil {
		return "", unreadable(name, 0, err)
	}
	d := jsontext.NewDecoder(bytes.NewReader(head), jsontext.AllowInvalidUTF8(true))
	token, err := d.ReadToken()
	if err == nil && token.Kind() == '[' {
		token, err = d.ReadToken()
	}
	format := JSONLines
	for inObject := token.Kind() == '{'; err == nil && inObject && d.PeekKind() == '"'; err = d.SkipValue() {
		token, _ = d.ReadToken() // if it fails, so does the skip
		switch key, next := token.String(), d.PeekKind(); {
		case key == "kind":
			return JSONLines, nil
		case key == "conversation" && next == '{', key == "qa" && next == '[', key == "sample_id",
			key == "event_summary", key == "session_summary":
			format = LoCoMo
		}
	}
	return format, nil
}
