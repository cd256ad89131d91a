package asset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// attempts is how many times in a row a download may break without gaining a byte.
const attempts = 3

// Tests shorten these.
var (
	stallLimit = 2 * time.Minute
	retryPause = 500 * time.Millisecond
)

// URL is a source that downloads address, and resumes a broken download. With a
// member, address names an archive.
func URL(address, member, sha256 string) Source {
	name := address
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		name = parsed.Host
	}
	return Source{Name: name, SHA256: sha256, Member: member,
		Download: func(ctx context.Context, dir string, progress *Progress) (string, error) {
			dest := filepath.Join(dir, path.Base(address))
			return dest, download(ctx, address, dest, progress)
		}}
}

// errBroken marks a failure that another try may not meet.
var errBroken = errors.New("the download broke off")

func download(ctx context.Context, address, dest string, progress *Progress) error {
	file, err := os.OpenFile(dest, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	most := int64(0)
	for left := attempts; ; {
		have, err := resume(ctx, address, file, progress)
		if have > most {
			most, left = have, attempts
		}
		if left--; left == 0 || !errors.Is(err, errBroken) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

// resume appends the rest of address to file, and returns how much file then holds.
func resume(ctx context.Context, address string, file *os.File, progress *Progress) (int64, error) {
	have, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing came for %v", stallLimit)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return have, err
	}
	// Offsets count the file's own bytes, not those of a compressed reply.
	request.Header.Set("Accept-Encoding", "identity")
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return have, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusRequestedRangeNotSatisfiable && have > 0:
		return have, nil // it was whole already; the checksum will tell
	case status == http.StatusPartialContent &&
		strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", have)):
	case status == http.StatusOK:
		if err := file.Truncate(0); err != nil {
			return have, err
		}
		if have, err = file.Seek(0, io.SeekStart); err != nil {
			return have, err
		}
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return have, fmt.Errorf("%w: %s answered %s", errBroken, request.URL.Redacted(), response.Status)
	default:
		return have, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}

	total := int64(unknownSize)
	if response.ContentLength >= 0 {
		total = have + response.ContentLength
	}
	progress.begin(total)
	buffer := make([]byte, 256<<10)
	for have <= maxMember {
		n, readErr := response.Body.Read(buffer)
		watchdog.Reset(stallLimit)
		if _, err := file.Write(buffer[:n]); err != nil {
			return have, err
		}
		have += int64(n)
		progress.reach(have)
		if errors.Is(readErr, io.EOF) {
			return have, nil
		}
		if readErr != nil {
			return have, fmt.Errorf("%w after %d bytes: %w", errBroken, have, readErr)
		}
	}
	return 0, errors.Join(errors.New("the reply is far too long"), file.Truncate(0))
}
