package kiperr

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Position gives ":line:column" for a JSON error that knows its offset.
func Position(data []byte, err error) string {
	var offset int64
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = e.Offset
	} else {
		return ""
	}
	before := data[:min(int(offset), len(data))]
	return fmt.Sprintf(":%d:%d", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')-1)
}
