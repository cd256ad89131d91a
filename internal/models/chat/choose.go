package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat/servers"
)

// Choice is a model that a user has named in one word, with what its server says of it.
type Choice struct {
	Provider, URL, Name string
	SendKey             string
	servers.Traits
}

// Choose reads PROVIDER/NAME, or the URL of an OpenAI-compatible server, which it then asks about the model.
// The main role's url and name count if the user has given them too, and are otherwise empty.
func Choose(ctx context.Context, model, url, name string) (*Choice, error) {
	c := &Choice{Provider: "openai", SendKey: "never"}
	model = strings.TrimSpace(model)
	provider, rest, _ := strings.Cut(model, "/")
	switch provider = strings.ToLower(provider); {
	case provider == "http:" || provider == "https:":
		c.URL, c.Name = servers.API(model), name
	case provider == "ollama" && rest != "":
		c.URL, c.Name = servers.API(cmp.Or(url, servers.OllamaAPI())), rest
	case keyVariables[provider] != nil && rest != "":
		// By naming both, the user says that the url is this provider's.
		c.Provider, c.URL, c.Name, c.SendKey, c.Vision, c.Reasons = provider, url, rest, "auto", true, true
		if url != "" {
			c.SendKey = "always"
		}
		return c, nil
	default:
		return nil, fault.Errorf("a model is ollama/NAME, openai/NAME, anthropic/NAME, gemini/NAME, or a URL such as http://127.0.0.1:8080/v1%s",
			fault.Suggest(provider, []string{"ollama", "openai", "anthropic", "gemini"}))
	}
	if err := (&Config{Provider: c.Provider, URL: c.URL, Name: "unknown"}).check(Main); err != nil {
		return nil, err
	}
	switch err := c.ask(ctx); {
	case errors.Is(err, servers.ErrNeedsKey):
		return nil, fault.Errorf("the server at %s asks for a key, and none is sent to a bare URL; put its key in OPENAI_API_KEY, and give --model openai/NAME --set models.main.url=%[1]s", c.URL)
	case err != nil && !fault.Is(err):
		return nil, fmt.Errorf("the server at %s cannot be used: %w; check that it runs, and see what 'orrery doctor' finds", c.URL, err)
	default:
		return c, err
	}
}

func (c *Choice) ask(ctx context.Context) error {
	server, err := servers.Look(ctx, c.URL)
	if err != nil {
		return err
	}
	has := cmp.Or(strings.Join(server.Models, ", "), "none")
	switch {
	case c.Name == "" && len(server.Models) > 1:
		return fault.Errorf("the server at %s has several models (%s); add --set models.main.name=NAME", c.URL, has)
	case c.Name == "" && len(server.Models) == 1:
		c.Name = server.Models[0]
	case c.Name == "":
		return fault.Errorf("the server at %s lists no model; check that the URL is that of its OpenAI-compatible API, or add --set models.main.name=NAME", c.URL)
	case server.Program == servers.Ollama && !slices.Contains(server.Models, c.Name) && !slices.Contains(server.Models, c.Name+":latest"):
		return fault.Errorf("Ollama has no model %q (it has %s); fetch it with 'ollama pull %[1]s'", c.Name, has)
	}
	c.Traits, err = server.Traits(ctx, c.Name)
	return err
}

// smallModel is the size below which a model does better with a plain briefing, and rules do better at the night's work.
const smallModel = 4e9

func (c *Choice) small() bool { return c.Parameters > 0 && c.Parameters < smallModel }

func (c *Choice) roles() []Role {
	roles := []Role{Main}
	if !c.small() {
		roles = append(roles, Auxiliary, Small)
	}
	if c.Vision {
		roles = append(roles, Vision)
	}
	return roles
}

const usualReply = 1024 // tokens

func (c *Choice) maxTokens() int64 {
	if c.small() {
		return c.fitted(160)
	}
	return c.fitted(usualReply)
}

// fitted adds room for hidden reasoning to a reply's length, within the window.
func (c *Choice) fitted(tokens int64) int64 {
	if c.Reasons {
		tokens = 8192
	}
	if c.Window > 0 {
		tokens = min(tokens, c.Window/3)
	}
	return tokens
}

// Assignments returns the parameters that suit the model, each as path=value. The actor's context is
// made smaller than window, which is its size so far, only if the server could not hold it.
func (c *Choice) Assignments(window int64) (set []string) {
	set = append(c.serving(c.maxTokens(), c.roles()...), "mind.command=")
	// A fifth is left over because tokens are only estimated.
	if room := (c.Window - c.maxTokens()) * 4 / 5; c.Window > 0 && room < window {
		set = append(set, fmt.Sprint("context.window=", max(room, smallestContext)))
	}
	if c.small() {
		return append(set, "mind.briefing=plain")
	}
	return append(set, "mind.briefing=full")
}

// ForMemory returns the parameters with which the model reads claims for a memory that has no actor.
func (c *Choice) ForMemory() []string { return c.serving(c.fitted(usualReply), Main) }

// serving returns the parameters under models that put the model in some roles.
func (c *Choice) serving(maxTokens int64, roles ...Role) (set []string) {
	tools := "native"
	if c.NoTools {
		tools = "json"
	}
	for _, role := range roles {
		for _, field := range []string{"provider=" + c.Provider, "url=" + c.URL, "name=" + c.Name, "fallback=", "send_key=" + c.SendKey, "tools=" + tools, fmt.Sprint("max_tokens=", maxTokens)} {
			set = append(set, "models."+string(role)+"."+field)
		}
	}
	if c.Window > 0 {
		set = append(set, "models.timeout=600") // a server that tells its window may well run on a processor
	}
	if c.small() {
		set = append(set, "models.temperature=0")
	}
	return set
}

// smallestContext is the least that context.window takes.
const smallestContext = 256

// String says what was found, and what was made of it.
func (c *Choice) String() string {
	var roles []string
	for _, role := range c.roles() {
		roles = append(roles, string(role))
	}
	text := fmt.Sprintf("%s/%s takes the roles: %s.", c.Provider, c.Name, strings.Join(roles, ", "))
	if c.Window > 0 {
		text += fmt.Sprintf(" Its window is %d tokens.", c.Window)
	}
	if c.NoTools {
		text += " It has no tool calls of its own, so they are asked for as JSON."
	}
	if c.small() {
		text += fmt.Sprintf(" It is small (%.2g billion parameters), so it gets a plain briefing at temperature 0.", c.Parameters/1e9)
	}
	return text
}
