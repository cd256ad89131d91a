package chats

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sensors/internal/lines"
	"github.com/orrery/orrery/sim/event"
)

// A ChatGPT conversation is a tree: each edit and each new try at an answer starts a branch.
type gptConversation struct {
	ID, Title      loose
	ConversationID loose `json:"conversation_id"`
	Created        loose `json:"create_time"`
	Current        loose `json:"current_node"`
	Mapping        map[loose]gptNode
}

type gptNode struct {
	Parent   loose
	Children []loose
	Message  *struct {
		Author    struct{ Role, Name loose }
		Created   loose `json:"create_time"`
		Recipient loose
		Content   struct {
			Type         loose `json:"content_type"`
			Parts        pieces
			Text, Result loose
		}
		Metadata struct {
			Hidden loose `json:"is_visually_hidden_from_conversation"`
		}
	}
}

// citations are the private characters with which an answer points at its sources.
var citations = regexp.MustCompile(`\x{e200}(?:file)?cite[^\x{e201}]*\x{e201}`)

// ChatGPT reads conversations.json: of each conversation, the branch that was last shown.
func ChatGPT(file *input.File, sink *gather.Sink) error {
	return file.JSON(func(j *input.JSON) error {
		return j.Items(func() error {
			var c gptConversation
			if err := j.Decode(&c); err != nil || !sink.Wants(string(c.Title), string(c.ConversationID), string(c.ID)) {
				return err
			}
			return c.read(sink, j.Line)
		})
	})
}

// shown returns the path from the root to the current node, or else to the newest leaf.
func (c *gptConversation) shown() []loose {
	ids, parents, inner := slices.Sorted(maps.Keys(c.Mapping)), map[loose]loose{}, map[loose]bool{}
	for _, id := range ids {
		for _, child := range c.Mapping[id].Children {
			parents[child] = id
		}
	}
	for _, id := range ids {
		parents[id] = cmp.Or(c.Mapping[id].Parent, parents[id])
		inner[parents[id]] = true
	}
	leaf := c.Current
	if _, known := c.Mapping[leaf]; !known {
		var newest time.Time
		for _, id := range ids {
			if m := c.Mapping[id].Message; m != nil && !inner[id] {
				if at, _ := cell.Epoch(string(m.Created)); !at.Before(newest) {
					leaf, newest = id, at
				}
			}
		}
	}
	var path []loose
	for seen := map[loose]bool{"": true}; !seen[leaf]; leaf = parents[leaf] {
		seen[leaf], path = true, append(path, leaf)
	}
	slices.Reverse(path)
	return path
}

func (c *gptConversation) read(sink *gather.Sink, line int) error {
	path := c.shown()
	now, calls := time.Time{}, map[loose]string{} // the arguments of each tool's last call
	start := c.Created
	for _, id := range path {
		if m := c.Mapping[id].Message; m != nil {
			if zero, _ := cell.Number(string(m.Created), '.'); zero == 0 && !cell.IsDate(string(m.Created)) {
				m.Created = ""
			}
			start = cmp.Or(start, m.Created)
		}
	}
	for _, id := range path {
		m := c.Mapping[id].Message
		if delete(c.Mapping, id); m == nil {
			continue
		}
		text := strings.TrimSpace(citations.ReplaceAllString(cmp.Or(m.Content.Parts.join("\n"), string(m.Content.Text), string(m.Content.Result)), ""))
		e := event.Event{Kind: event.Message, ID: string(id), From: string(cmp.Or(m.Author.Role, unknownSender)), Text: text}
		switch kind := m.Content.Type; {
		case m.Author.Role == "system", m.Metadata.Hidden == "true", strings.HasSuffix(string(kind), "editable_context"):
			sink.Skip(line, "system and hidden messages")
			continue
		case kind == "thoughts", kind == "reasoning_recap":
			sink.Skip(line, "records of reasoning")
			continue
		case m.Author.Role == "assistant" && m.Recipient != "" && m.Recipient != "all":
			calls[m.Recipient] = text
			sink.Tally(line, 1, "calls to tools, kept only as the arguments of their results")
			continue
		case text == "":
			sink.Skip(line, skippedEmpty)
			continue
		case m.Author.Role == "tool":
			e = event.Event{Kind: event.Tool, ID: string(id), Name: string(cmp.Or(m.Author.Name, "tool")), Text: text,
				Args: lines.Args(calls[m.Author.Name]), OK: kind != "system_error"}
		}
		// An answer may bear no time, or one a moment before its question's. The tree knows better.
		if written := cmp.Or(m.Created, start); m.Created != "" || now.IsZero() {
			at, err := sink.Time(string(written), line)
			if err != nil {
				return err
			}
			if at.After(now) {
				now = at
			}
		}
		e.Time = now
		if err := sink.Add(&e, line); err != nil {
			return err
		}
	}
	for _, node := range c.Mapping {
		if node.Message != nil {
			sink.Skip(line, "messages on branches that an edit or a new answer replaced")
		}
	}
	return nil
}
