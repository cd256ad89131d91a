package chats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/table"
	"github.com/orrery/orrery/sensors/internal/gather"
)

// The types of message that someone wrote, by DiscordChatExporter's names and the API's numbers.
var discordWritten = []string{"", "default", "reply", "chatinputcommand", "contextmenucommand", "threadstartermessage", "0", "19", "20", "21", "23"}

// Discord reads DiscordChatExporter's JSON, a list of the API's messages, or a
// channel's messages.json from Discord's own data package.
func Discord(file *input.File, sink *gather.Sink) error {
	return file.JSON(func(j *input.JSON) error {
		messages := func() error { return j.List(func() error { return discordMessage(j, sink) }) }
		if j.Peek() == '[' {
			sink.Interleaved = true // these come newest first
			return messages()
		}
		var channel struct{ ID, Name loose }
		return j.Object(func(key string) error {
			switch {
			case strings.EqualFold(key, "channel"):
				return j.Decode(&channel)
			case strings.EqualFold(key, "messages") && sink.Wants(string(channel.Name), string(channel.ID)):
				return messages()
			}
			return j.Skip()
		})
	})
}

func discordMessage(j *input.JSON, sink *gather.Sink) error {
	var d struct {
		ID, Type, Timestamp, Content loose
		Contents                     *loose // the data package's name for it
		Author                       struct {
			Nickname, Name, Username, ID loose
			GlobalName                   loose `json:"global_name"`
		}
		Attachments json.RawMessage
		Embeds      []struct{ Title, Description loose }
		Stickers    []struct{ Name loose }
	}
	if err := j.Decode(&d); err != nil {
		return err
	}
	if !slices.Contains(discordWritten, strings.ToLower(strings.TrimSpace(string(d.Type)))) {
		sink.Skip(j.Line, skippedSystem)
		return nil
	}
	if d.Contents != nil {
		return ownMessage(j.Line, string(d.ID), string(d.Timestamp), string(*d.Contents), input.Unquote(d.Attachments)).add(sink)
	}
	a := d.Author
	m := message{line: j.Line, time: d.Timestamp, id: d.ID, from: cmp.Or(a.Nickname, a.GlobalName, a.Name, a.Username, a.ID), text: string(d.Content)}
	var files []struct{ FileName, URL loose }
	if json.Unmarshal(d.Attachments, &files) == nil {
		for _, f := range files {
			m.attached = append(m.attached, attachment(string(cmp.Or(f.FileName, f.URL))))
		}
	}
	for _, sticker := range d.Stickers {
		m.attached = append(m.attached, "sticker "+string(sticker.Name))
	}
	// Beside a text, an embed is only the preview of a link.
	for i := 0; i < len(d.Embeds) && d.Content == ""; i++ {
		m.text = strings.TrimSpace(m.text + "\n" + string(d.Embeds[i].Title) + "\n" + string(d.Embeds[i].Description))
	}
	return m.add(sink)
}

// ownMessage is one of a data package, which holds only what its owner wrote, at times in UTC.
func ownMessage(line int, id, at, text, attachments string) message {
	if len(at) == len("2006-01-02 15:04:05") {
		at += "Z"
	}
	m := message{line: line, time: loose(at), id: loose(id), from: "me", text: text}
	for address := range strings.FieldsSeq(attachments) {
		m.attached = append(m.attached, attachment(address))
	}
	return m
}

// IsDiscordTable reports whether a table is a channel of an older data package.
func IsDiscordTable(t *table.Table) bool {
	return slices.Equal(t.Names, []string{"ID", "Timestamp", "Contents", "Attachments"})
}

// DiscordTable reads such a table.
func DiscordTable(t *table.Table, sink *gather.Sink) error {
	sink.Interleaved = true
	return t.Scan(nil, func(line int, cells []string) error {
		return ownMessage(line, cells[0], cells[1], cells[2], cells[3]).add(sink)
	})
}
