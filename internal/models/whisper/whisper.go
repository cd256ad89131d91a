// Package whisper has speech transcribed by whisper.cpp's server, or by any
// endpoint that follows OpenAI's transcription API. The two take the same form.
package whisper

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode"
)

const patience = 2 * time.Minute // a large model on a processor is slow

// A Client talks to one endpoint.
type Client struct {
	address         *url.URL
	model, language string
	key             string
}

// settingError is the user's to mend.
type settingError struct{ error }

func (settingError) BadInput() bool { return true }

// New makes no request. A URL with no path is whisper.cpp's server, one that ends
// in /v1 is OpenAI's API, and any other is the endpoint itself. Model and language may be empty.
func New(address, model, language string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, settingError{errors.New("the address for transcription is not a URL such as http://127.0.0.1:8080 or https://api.openai.com/v1")}
	}
	c := &Client{address: u, model: model, language: language}
	switch u.Path = strings.TrimSuffix(u.Path, "/"); {
	case u.Path == "":
		u.Path = "/inference"
	case strings.HasSuffix(u.Path, "/v1"):
		u.Path += "/audio/transcriptions"
	}
	if strings.HasSuffix(u.Path, "/audio/transcriptions") {
		c.model, c.key = cmp.Or(model, "whisper-1"), os.Getenv("OPENAI_API_KEY")
	} else {
		c.language = cmp.Or(language, "auto") // whisper.cpp would take all speech for English
	}
	if u.Host == "api.openai.com" && c.key == "" {
		return nil, settingError{errors.New("OPENAI_API_KEY is not set; set it, or transcribe with a local server")}
	}
	return c, nil
}

// Host returns the endpoint's host and port.
func (c *Client) Host() string { return c.address.Host }

// Name says what transcribes.
func (c *Client) Name() string { return cmp.Or(c.model, "Whisper") + " at " + c.Host() }

// Reach checks that something listens at the endpoint. Behind a proxy that cannot be told, and passes.
func (c *Client) Reach(ctx context.Context) error {
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: c.address}); proxy != nil {
		return nil
	}
	dialer := net.Dialer{Timeout: 5 * time.Second}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(c.address.Hostname(), cmp.Or(c.address.Port(), c.address.Scheme)))
	if err != nil {
		return settingError{fmt.Errorf("nothing answers at %s to transcribe speech; start whisper.cpp's server "+
			"('whisper-server -m ggml-base.bin'), or name another with --whisper URL", c.Host())}
	}
	return conn.Close()
}

// errPassing marks a failure that another try may not meet.
var errPassing = errors.New("try again later")

// Transcribe returns the words in a WAV file, or "" if it has none.
func (c *Client) Transcribe(ctx context.Context, wav []byte) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // it writes to memory, and so cannot fail
	for _, field := range [][2]string{{"model", c.model}, {"language", c.language}, {"response_format", "json"}, {"temperature", "0"}} {
		if field[1] != "" {
			_ = form.WriteField(field[0], field[1])
		}
	}
	file, _ := form.CreateFormFile("file", "speech.wav")
	_, _ = file.Write(wav)
	_ = form.Close()

	for pause := 500 * time.Millisecond; ; pause *= 4 {
		text, err := c.post(ctx, form.FormDataContentType(), body.Bytes())
		if !errors.Is(err, errPassing) || pause > 2*time.Second {
			return words(text), err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (c *Client) post(ctx context.Context, contentType string, body []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", contentType)
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := http.DefaultClient.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return "", fmt.Errorf("%s took over %v for one utterance; give it a smaller model", c.Name(), patience)
	}
	if err != nil {
		return "", fmt.Errorf("%s did not answer (%w); %w", c.Name(), errors.Unwrap(err), errPassing) // without the URL
	}
	defer response.Body.Close()
	var reply struct{ Text *string }
	// No reply is quoted: a server's error may repeat the key.
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "", settingError{fmt.Errorf("%s refused the key; check OPENAI_API_KEY", c.Name())}
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return "", fmt.Errorf("%s answered %d; %w", c.Name(), status, errPassing)
	case status != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&reply) != nil || reply.Text == nil:
		return "", settingError{fmt.Errorf("%s answered %d with no transcript; check the model's name, and the URL: "+
			"whisper.cpp's has no path, and an OpenAI-compatible one ends in /v1", c.Name(), status)}
	}
	return *reply.Text, nil
}

// Whisper writes what is not speech as [BLANK_AUDIO], (wind blowing) or *sighs*.
var remark = regexp.MustCompile(`\[[^\]]*\]|\([^)]*\)|\*[^*]*\*`)

func words(text string) string {
	text = strings.Join(strings.Fields(remark.ReplaceAllString(text, " ")), " ")
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return text
}
