package sensors

import (
	"fmt"
	"strings"
	"testing"
)

func TestAForwardIsItsAuthorsWords(t *testing.T) {
	const at = "2024-03-14T08:00:00 "
	for author, want := range map[string]string{`"Cy"`: "Cy", "null": "unknown"} {
		wantEvents(t, `{"messages": [{"date_unixtime": "1710403200", "from": "Bo", "forwarded_from": `+author+`, "text": "I keep bees."}]}`,
			Options{}, at+want+": I keep bees. [forwarded by Bo]")
	}
	wantEvents(t, `[{"type": "message", "ts": "1710403200.0", "user": "Bo", "attachments": [{"is_share": true, "author_name": "Cy", "text": "I keep bees."}]}]`,
		Options{}, at+"Cy: I keep bees. [forwarded by Bo]")
}

func TestWhatsAppsMarkersAreNotTheSendersWords(t *testing.T) {
	const heading, at = "14/03/2024, 09:00 - Bo: ", "2024-03-14T09:00:00 Bo: "
	for text, want := range map[string]string{
		"At noon <This message was edited>": "At noon", "Um eins <Diese Nachricht wurde bearbeitet.>": "Um eins", "Klo 12 \u200e<Viestiä on muokattu>": "Klo 12",
		"<Medien ausgeschlossen>": "[Medien ausgeschlossen]", "IMG-20240314-WA0001.jpg (file attached)\nThe pier": "[attachment IMG-20240314-WA0001.jpg]\nThe pier",
		"Klo 12 <Tätä viestiä on muokattu>": "Klo 12 [Tätä viestiä on muokattu]", "12시 <메시지가 수정됨>": "12시 [메시지가 수정됨]",
		"<div>": "<div>", "use <b> or <a href>": "use <b> or <a href>", "it was null": "it was null",
	} {
		wantEvents(t, heading+text+"\n", Options{}, at+want)
	}
	wantEvents(t, heading+"null\n"+heading+"You deleted this message\n"+heading+"hi", Options{}, at+"hi", "left out of the export: 2")
}

func TestMessenger(t *testing.T) {
	const thread = `{"participants": [{"name": "Zo\u00c3\u00ab"}], "messages": [
{"sender_name": "Bo", "timestamp_ms": 1710403320000, "is_unsent": true},
{"sender_name": "Zo\u00c3\u00ab", "timestamp_ms": 1710403260000, "content": "It\u00e2\u0080\u0099s here", "photos": [{"uri": "photos/1.jpg"}]},
{"sender_name": "Åse", "timestamp_ms": 1710403200000, "content": "Blåbær 🙂"}], "title": "Crew"}`
	const want = "2024-03-14T08:00:00 Åse: Blåbær 🙂\n2024-03-14T08:01:00 Zoë: It’s here [attachment 1.jpg]"
	wantEvents(t, thread, Options{}, want, "taken back: 1")
	wantEvents(t, archived(map[string]string{"inbox/crew_1/message_1.json": thread, "inbox/old_2/message_1.json": thread, "profile.json": "{}"}), Options{Conversation: "crew_1"}, want)
}

func TestClaude(t *testing.T) {
	const export = `[{"uuid": "a", "name": "Tides", "chat_messages": [
{"sender": "human", "created_at": "2024-03-14T08:00:00Z", "text": "When?", "files": [{"file_name": "map.png"}]},
{"sender": "assistant", "created_at": "2024-03-14T08:01:00Z", "text": "Hm. At noon.", "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "At noon."}]}]},
{"uuid": "b", "name": "Empty", "chat_messages": []}]`
	wantEvents(t, export, Options{}, "2024-03-14T08:00:00 user: When? [attachment map.png]\n2024-03-14T08:01:00 assistant: At noon.", "records of reasoning")
}

func TestExportsOfSurveyTools(t *testing.T) {
	const at = "2024-03-14T08:00:00 "
	wantEvents(t, "list;timeStampScheduled;timeStampStart;calm;company;born;extra\n"+strings.Repeat(`beep;1710403100;1710403200;4;"""One person I know""";1990-05-06`+"\n", 2),
		Options{}, at+"calm=4\n"+at+"calm=4", "time=timeStampStart")
	wantEvents(t, "list;stamp;calm;company;extra\n"+strings.Repeat(`beep;1710403200;4;"""One person I know"""`+"\n", 2), Options{}, at+"calm=4\n"+at+"calm=4")
	wantFault(t, "stampPlanned,stampOpened,calm\n0,1710403200,1\n1710403300,1710403301,2", Options{},
		`t: the time may be in any of the columns "stampPlanned", "stampOpened"; say which with --map time=COLUMN`)
	wantFault(t, "time,calm\n0,1\n1710403300,2", Options{}, `t:2: "0" in column "time" is not a time`)

	const qualtrics = "EndDate,Q7\nEnd Date,What else?\n" + `"{""ImportId"":""endDate"",""timeZone"":""America/Chicago""}","{""ImportId"":""QID7_TEXT""}"` +
		"\n2024-03-10 01:00:00,Tired\n2024-03-10 09:00:00,Rested\n"
	wantEvents(t, qualtrics, Options{Map: "text=Q7"}, "2024-03-10T07:00:00 unknown: Tired\n2024-03-10T14:00:00 unknown: Rested")
	wantFault(t, "full_date,time,mood,heading,entry\n2024-03-14,8:00 am,good,,A long walk\n", Options{},
		"t: no column has a usual name for text, and none holds numbers; name one, as in --map text=entry")
}

func TestATablesCodesAndPeopleAreDeclared(t *testing.T) {
	const rows = "date,calm\n2024-03-13,1\n2024-03-14,-999\n2024-03-15,7\n"
	for _, mapping := range []string{"", "stress=calm:1..7"} {
		wantFault(t, rows, Options{Map: mapping}, `t:3: "calm" has -999 in 1 of its cells`)
	}
	wantEvents(t, rows, Options{Map: "stress=calm:1..7", Missing: "-999"}, "2024-03-13T00:00:00 stimulus 0 0\n2024-03-15T00:00:00 stimulus 1 0")
	wantEvents(t, rows, Options{Missing: "none"}, "2024-03-13T00:00:00 calm=1\n2024-03-14T00:00:00 calm=-999\n2024-03-15T00:00:00 calm=7")

	const people = "participant,date,stress\nIla,2024-03-13,0.5\nBo,2024-03-14,1\n"
	wantFault(t, people, Options{}, `t: the table holds 2 series, told apart by column "participant"`)
	wantEvents(t, people, Options{Where: "participant=Bo"}, "2024-03-14T00:00:00 stimulus 1 0")
	wantEvents(t, people, Options{Pool: true}, "2024-03-13T00:00:00 stimulus 0.5 0\n2024-03-14T00:00:00 stimulus 1 0")
	wantFault(t, "14/03/2024, 09:00 - Bo: hi", Options{Where: "a=b"}, "t: --where a=b names a column that no table")

	long := "participant,date,calm\n" + strings.Repeat("Ila,2024-03-13,1\n", 6000) + "Bo,2024-03-14,2\n"
	if trace, _ := read(t, long, Options{}); fmt.Sprint(trace.Sensors) != "[Bo.calm Ila.calm]" {
		t.Errorf("a second person far down: %v", trace.Sensors)
	}
}
