// Package chat asks language models, whoever serves them. It holds what all
// providers share: roles, retries, the fallback, the budget and the cache. The
// makers' SDKs are in its subpackages, which register themselves when imported.
package chat

import (
	"encoding/json"
	"strings"
)

// Role is a job that one model does.
type Role string

// The roles.
const (
	Main      Role = "main"      // thinks on each pulse
	Auxiliary Role = "auxiliary" // summarises and dreams
	Small     Role = "small"     // classifies, often and cheaply
	Vision    Role = "vision"    // describes images
)

// Roles lists every role.
var Roles = [...]Role{Main, Auxiliary, Small, Vision}

// Request is one question to a model.
type Request struct {
	System   string
	Messages []Message // oldest first; the oldest are dropped if the model's window overflows
	Tools    []Tool
	// Schema is a JSON Schema of an object. If it is set, a reply whose Text does not meet it is an error.
	Schema    string
	MaxTokens int // zero for the role's own limit, which it cannot exceed
}

// Prompt returns a request of one message.
func Prompt(system, user string) Request {
	return Request{System: system, Messages: []Message{{Text: user}}}
}

// Message is one turn of a conversation.
type Message struct {
	Own    bool // the model's own turn, not the user's
	Text   string
	Images []Image // in a user's turn
	Calls  []Call  // in the model's own turn
}

// Image is an encoded picture.
type Image struct {
	MIME string // such as "image/jpeg"
	Data []byte
}

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Parameters        string // a JSON Schema of an object; empty for none
}

// Schema returns the tool's parameters, decoded.
func (t Tool) Schema() map[string]any {
	schema := Object(t.Parameters)
	if schema["type"] = "object"; schema["properties"] == nil {
		schema["properties"] = map[string]any{}
	}
	return schema
}

// Call is a model's call of a tool. In a request it carries its result, so that
// neither can be sent without the other. In a reply it is as the model wrote it:
// the tool may not exist, and Args may not be JSON.
type Call struct {
	Name   string `json:"name"`
	Args   string `json:"args,omitempty"`
	Result string `json:"result,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// Reply is a model's whole answer, without its hidden reasoning.
type Reply struct {
	Text      string `json:"text,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	Truncated bool   `json:"truncated,omitempty"` // it ran into MaxTokens
	Model     string `json:"model"`               // that answered, as "provider/name"
	Usage     Usage  `json:"usage"`
	Cached    bool   `json:"-"`
}

// Usage counts a call's tokens.
type Usage struct {
	Input  int64 `json:"input"`
	Output int64 `json:"output"`
}

// Object decodes a JSON object, keeping its numbers exact. Anything else gives an empty one.
func Object(text string) map[string]any {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&object) != nil || object == nil {
		return map[string]any{}
	}
	return object
}
