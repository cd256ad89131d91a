// Package chat is the client for language models.
package chat

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// OpenAI is the provider for OpenAI's own API and every server that speaks it,
// such as llama.cpp, Ollama and vLLM.
const OpenAI = "openai"

const (
	keyVariable = "OPENAI_API_KEY"
	openAIURL   = "https://api.openai.com/v1"
	patience    = 2 * time.Minute // a local model on a processor is slow
)

// Config names a model. Its fields are the parameters models.main.*.
type Config struct {
	Provider string
	URL      string // empty for the provider's own
	Name     string
}

// configError is a setting that the user can mend.
type configError struct{ error }

func (configError) BadInput() bool { return true }

// Client talks to one model.
type Client struct {
	name, host  string
	completions openai.ChatCompletionService
}

// New checks the settings and returns a client. It makes no request.
func New(c Config) (*Client, error) {
	key := os.Getenv(keyVariable)
	switch {
	case c.Provider != OpenAI:
		return nil, configError{fmt.Errorf("models.main.provider is %q; the one provider is %q, which also serves for local servers that speak its API", c.Provider, OpenAI)}
	case c.Name == "":
		return nil, configError{errors.New("models.main.name is not set; name the model that the server should run")}
	case c.URL == "" && key == "":
		return nil, configError{fmt.Errorf("%s is not set; set it, or point models.main.url at a local server", keyVariable)}
	case c.URL == "":
		c.URL = openAIURL
	}
	address, err := url.Parse(c.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, configError{errors.New("models.main.url is not an address such as http://127.0.0.1:8080/v1")}
	}
	options := []option.RequestOption{option.WithBaseURL(c.URL), option.WithRequestTimeout(patience)}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	// The service alone, not openai.NewClient, which would link in every other API.
	return &Client{c.Name, address.Host, openai.NewChatCompletionService(options...)}, nil
}

// Name returns the provider and the model, as "openai/NAME".
func (c *Client) Name() string { return OpenAI + "/" + c.name }

// Complete returns the model's whole reply to one message.
func (c *Client) Complete(ctx context.Context, system, user string) (string, error) {
	reply, err := c.completions.New(ctx, openai.ChatCompletionNewParams{
		Model:    c.name,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(system), openai.UserMessage(user)},
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("asking %s at %s: %w", c.name, c.host, err)
	case len(reply.Choices) == 0:
		return "", fmt.Errorf("%s at %s sent no reply", c.name, c.host)
	case reply.Choices[0].FinishReason == "length":
		return "", fmt.Errorf("the reply of %s was cut off at the server's length limit", c.name)
	case reply.Choices[0].Message.Refusal != "":
		return "", fmt.Errorf("%s refused to answer", c.name)
	}
	return reply.Choices[0].Message.Content, nil
}
