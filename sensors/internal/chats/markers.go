package chats

import (
	"regexp"
	"slices"
	"strings"
)

// iOS puts a direction mark before whatever the app wrote, in any language. Android does
// not, so its markers are known by their form or by their words.
//
//nolint:misspell // other languages
var (
	editMarker = regexp.MustCompile(`(?i)\s*(?:\x{200e}<[^<>:\n]+>|<[^<>\n]*(?:edited|bearbeitet|editó|editad[ao]|modifié|modificato|bewerkt|redigert|redigerats|` +
		`redigeret|edytowan[ao]|düzenlendi|diedit|изменено|відредаговано|編集|编辑|編輯)[^<>\n]*>)$`)
	// lastMarker is a sentence in angle brackets that ends a message, as the mark of an edit does in any language.
	lastMarker = regexp.MustCompile(` <((?:\p{Lu}[\pL\pM ]* |[^\x00-\x7f])[\pL\pM .。]*)>$`)
	// mediaMarker is a whole line such as "<Media omitted>", but no lone tag such as "<div>".
	mediaMarker = regexp.MustCompile(`^<((?:\pL[^<>=\n]* |[^\x00-\x7f])[^<>=\n]*)>(\n|$)`)
	// fileMarker is a line such as "IMG-20240314-WA0001.jpg (file attached)".
	fileMarker = regexp.MustCompile(`^(?:([A-Z]{3}-\d{8}-WA\d+\.\w+) \([^()\n]+\)|([^\n]+\.\w+) \(file attached\))(\n|$)`)

	// placeholders stand for a message that is gone, or that was a call.
	placeholders = strings.Split("null|this message was deleted|you deleted this message|waiting for this message|missed voice call|missed video call|"+
		"diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado|"+
		"mensagem apagada|esta mensagem foi apagada|você apagou esta mensagem|ce message a été supprimé|vous avez supprimé ce message|"+
		"questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd|je hebt dit bericht verwijderd|"+
		"данное сообщение удалено|вы удалили данное сообщение|bu mesaj silindi|pesan ini telah dihapus", "|")
)

func isPlaceholder(text string) bool {
	return len(text) < 64 && slices.Contains(placeholders, strings.ToLower(strings.TrimSuffix(text, ".")))
}

// withoutEditMarker takes off the note that WhatsApp puts after an edited message.
// One whose words are not known is put in brackets, like all else that the app wrote.
func withoutEditMarker(text string) string {
	if !strings.HasSuffix(text, ">") {
		return text
	}
	if at := editMarker.FindStringIndex(text); at != nil && at[0] > 0 {
		return text[:at[0]]
	}
	return lastMarker.ReplaceAllString(text, " [$1]")
}

// bracketed names an attachment in brackets, as the other formats do. With byApp, the app wrote the first line.
func bracketed(text string, byApp bool) string {
	switch first, rest, more := strings.Cut(text, "\n"); {
	case strings.HasSuffix(first, ">") && mediaMarker.MatchString(text):
		return mediaMarker.ReplaceAllString(text, "[$1]$2")
	case strings.HasSuffix(first, ")") && fileMarker.MatchString(text):
		return fileMarker.ReplaceAllString(text, "[attachment $1$2]$3")
	case byApp && more:
		return "[" + first + "]\n" + rest
	case byApp:
		return "[" + first + "]"
	}
	return text
}
