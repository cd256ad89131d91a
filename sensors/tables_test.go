package sensors

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/testenv"
)

const office = `
2024-03-13T12:00:00 temperature=21.5
2024-03-13T12:00:00 co2=1234.5
2024-03-13T12:00:00 door open=1
2024-03-13T13:00:00 temperature=-2.25
2024-03-13T13:00:00 co2=400
2024-03-13T13:00:00 door open=0
2024-03-14T12:00:00 temperature=20
2024-03-14T12:00:00 co2=612
2024-03-14T12:00:00 door open=1`

func TestEveryTextFormatAsPeopleSaveIt(t *testing.T) {
	for _, name := range []string{"whatsapp.txt", "telegram.json", "discord.json", "slack-day.json", "chatgpt.json", "openai.json", "office.csv", "chat.csv", "kinds.jsonl"} {
		clean := strings.ReplaceAll(sample(t, name), "🙂", ":)")
		_, events := read(t, clean, Options{})
		western, err := charmap.Windows1252.NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		marked, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		bare, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
		for _, text := range []string{
			"\ufeff" + windows, strings.ReplaceAll(clean, "\n", "\r"), "\n" + clean + "\n \n", western, marked, bare, zipped(marked),
			archived(map[string]string{name: western, "photo.jpg": "\xff\xd8"}),
		} {
			wantEvents(t, text, Options{}, told(events))
		}
	}
	russian, _ := charmap.Windows1251.NewEncoder().String("14.03.24, 15:05 - Боря: привет всем")
	wantFault(t, russian, Options{}, "t:1: the text is neither UTF-8, UTF-16 nor Windows-1252")
	wantEvents(t, russian, Options{Encoding: "windows-1251"}, "2024-03-14T15:05:00 Боря: привет всем")
}

func TestTextThatMayNotBeWesternIsAskedAbout(t *testing.T) {
	for name, texts := range map[string][]string{
		"windows-1250": {"Cześć", "Mieszkam w Łodzi", "Są już tam", "Příliš pozdě", "Hvala, vidimo se u školi", "Az idő jó"},
		"windows-1254": {"Yarın gidiyorum", "Teşekkürler"},
		"windows-1252": {"Søren har været på café", "¿Mañana? Très bien, ma sœur", "Informações: 20 µg/m³, £5"},
	} {
		encoding, _ := htmlindex.Get(name)
		for _, text := range texts {
			saved, _ := encoding.NewEncoder().String("14.03.24, 15:05 - Bo: " + text + "\n")
			options := Options{}
			if name != "windows-1252" {
				wantFault(t, saved, options, "t:1: the text is ")
				options.Encoding = name
			}
			wantEvents(t, saved, options, "2024-03-14T15:05:00 Bo: "+text)
		}
	}
}

func TestOneLogAsPeopleSaveIt(t *testing.T) {
	tidy := sample(t, "office.csv")
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }
	times := func(a, b, c string) string {
		return change("2024-03-13T12:00:00Z", a, "2024-03-13T13:00:00Z", b, "2024-03-14T12:00:00Z", c)
	}
	header, body, _ := strings.Cut(tidy, "\n")
	for _, text := range []string{
		tidy, change(",", "\t"), change(",", " | "), change("\n", ",\n") + ",,,,\n", change("timestamp", " Time Stamp ", "true", "TRUE"),
		"sep=;\n" + change(",", ";", "1234.5", "1.234,5", ".", ","), change("1234.5", `"1,234.5"`, "21.5", "21.5 °C", "-2", "−2"),
		"Office log,,,\nDate,2024-03-15\n# by Bo, on a laptop\n\n" + tidy, header + "\n,°C,ppm,-\n" + body + "Total,39.25,2246.5,\n",
		strings.Replace(tidy, "false\n", "false\n\n,,,\n"+header+"\n", 1),
		times("1710331200", "1710334800.0", "1710417600"), times("1710331200000", "1710334800000", "1.7104176e12"),
		times("1710331200000000000", "1710334800000000000", "1710417600000000000"),
		times("13/03/2024 12:00", "13/03/2024 13:00", "14/03/2024 12:00"), times("3/13/24 12:00 PM", "3/13/24 1:00 PM", "3/14/24 12:00 PM"),
		times("13 März 2024 13:00 MEZ", "13 Mar 2024 18:30 +0530", `"Thu, 14 Mar 2024 07:00:00 -0500"`),
		times("20240313120000", "20240313130000", "20240314120000"),
		strings.Replace(times("45364.5", "45364.5416666667", "45365.5"), "timestamp", "Date", 1),
		strings.Replace(times("13.03.2024,12:00", "13.03.2024,13:00", "14.03.2024,12:00"), "timestamp", "Datum,Uhrzeit", 1),
		times("1,2024-03-13 12:00", "2,2024-03-13 13:00", "3,2024-03-14 12:00"),
		`[{"ts": 1710331200, "temperature": 21.5, "co2": 1234.5, "door open": true}, {"ts": 1710334800, "temperature": -2.25, "co2": 400, "door open": false},
		  {"door open": true, "ts": 1710417600, "temperature": 20, "co2": "612"}]`,
	} {
		wantEvents(t, text, Options{}, office)
	}
}

func TestColumnsDecideTheKinds(t *testing.T) {
	const at = "2024-03-13T12:00:00"
	for _, c := range []struct {
		text    string
		options Options
		want    string
		notices []string
	}{
		{sample(t, "chat.csv"), Options{Timezone: "America/New_York"},
			"2024-03-13T16:00:00 Zoë: Tea, or coffee?\n2024-03-13T16:01:30 Bo: \"Tea\", she said\n2024-03-14T13:00:00 Zoë: =1+1",
			[]string{"time=date, text=message, from=sender", `1 column was not read: "likes"`}},
		{"time\tuser\ttext\n" + at + "\tBo\t\"Tea\", she said\n" + at + "\tBo\ta 5\" nail\n" + at + "\tBo\t\"two\nlines\"\n" + at + "\tBo\tNone", Options{},
			at + " Bo: \"Tea\", she said\n" + at + " Bo: a 5\" nail\n" + at + " Bo: two\nlines\n" + at + " Bo: None", []string{"read as UTC"}},
		{"time,sensor,value,unit\n" + at + ",lux,3,lx\n" + at + ",door,on,\n" + at + ",lux,ERR,lx\n" + at + ",lux,,lx", Options{}, at + " lux=3\n" + at + " door=1",
			[]string{`t:4: skipped cells of column "value" that are not finite numbers: 1`, "t:5: empty cells among the readings: 1"}},
		{"time,room,lux\n" + at + ",hall,3\n" + at + ",loft,4\n,loft,5", Options{}, at + " hall.lux=3\n" + at + " loft.lux=4", []string{"t:4: skipped rows without a time: 1"}},
		{"Time,Stress,Support,hr\n" + at + ",0.5,0.25,61\n" + at + ",1,,", Options{}, at + " stimulus 0.5 0.25\n" + at + " hr=61\n" + at + " stimulus 1 0.25", nil},
		{"time,stress\n" + at + ",4\n" + at + ",1", Options{}, at + " stress=4\n" + at + " stress=1", nil},
		{"A,B,C,D\n" + at + ",Bo,Hi,4", Options{Map: "text=c,B=from,stress=D:1..7"}, at + " stimulus 0.5 0\n" + at + " Bo: Hi", nil},
		{at + ",The lamp is on.\n" + at + ",It is off.", Options{Map: "kind=scene,text=column2"}, at + " scene The lamp is on.\n" + at + " scene It is off.", []string{"no header"}},
		{"Plot 7\n#,\"Date Time, GMT-05:00\",T\n1,03/13/24 07:00:00 AM,21", Options{}, at + " T=21", []string{"the header is on line 2"}},
		{"time_utc,T\n" + at + ",21", Options{Timezone: "Asia/Tokyo"}, at + " T=21", nil},
		{"time,T,RH\n" + at + ",21,40", Options{}, at + " T=21\n" + at + " RH=40", nil},
		{"time,person,mood,comment\n" + at + ",Bo,3,\n" + at + ",Bo,4,\n" + at + ",Bo,5,Better.", Options{},
			at + " mood=3\n" + at + " mood=4\n" + at + " mood=5\n" + at + " Bo: Better.", nil},
		{"time,text\n" + at + ",Sun - at last: warm", Options{}, at + " unknown: Sun - at last: warm", []string{"name no sender"}},
		{"time,a\n" + at + ",(2.5)\n" + at + ",3-\n" + at + ",２１．５", Options{}, at + " a=-2.5\n" + at + " a=-3\n" + at + " a=21.5", nil},
		{"time,a,b\n" + at + ",1,2", Options{Map: "value=b"}, at + " b=2", []string{`not read: "a"`}},
		{"t (ms),lux\n0,1\n1500,2", Options{Start: at}, at + " lux=1\n2024-03-13T12:00:01.5 lux=2", nil},
		{"time,lux\n23:59,1\n00:01,2", Options{Start: "2024-03-13"}, "2024-03-13T23:59:00 lux=1\n2024-03-14T00:01:00 lux=2", nil},
		{"time;lux\n" + strings.Repeat(at+";1,234\n", 300) + at + ";2,5", Options{}, strings.Repeat(at+" lux=1.234\n", 300) + at + " lux=2.5", []string{"decimal comma"}},
		{`{"at": "` + at + `Z", "who": {"name": "Bo"}, "body": "Hi", "tags": [1]}`, Options{Map: "from=who.name"}, at + " Bo: Hi", []string{`not read: "tags"`}},
	} {
		wantEvents(t, c.text, c.options, c.want, c.notices...)
	}
}

func TestWhatATableLeavesOpenIsAskedFor(t *testing.T) {
	const at = "2024-03-13T12:00:00"
	for want, c := range map[string]struct {
		text    string
		options Options
	}{
		`t:2: "01/02/2024" in column "date" may be 1 February 2024 or 2 January 2024`: {text: "date,lux\n01/02/2024,1\n01/03/2024,1"},
		`t:2: "1,234" in column "lux" may be 1234 or 1.234; say which with --decimal`: {text: "date;lux\n" + at + ";1,234"},
		`t: "45364" in column "time" may be a spreadsheet's date`:                     {text: "time,lux\n45364,1"},
		`t:2: "2024-03-13 12:00 IST" in column "time" has the word "ist"`:             {text: "time,lux\n2024-03-13 12:00 IST,1"},
		`t: no column holds the time; name it with --map time=COLUMN, from "a", "b"`:  {text: "a,b\n1,2"},
		`t: no column has a usual name for text`:                                      {text: "time,remark\n" + at + ",fine"},
		`t:3: "soon" in column "time" is not a time`:                                  {text: "time,lux\n" + at + ",1\nsoon,2"},
		`t:3: "2023-02-29" in column "time" is not a date`:                            {text: "time,lux\n2023-02-28,1\n2023-02-29,2"},
		`t:3: the row has 3 fields and the header 2`:                                  {text: "time,text\n" + at + ",a\n" + at + ",b, c"},
		`t:2: a quote opens here`:                                                     {text: "time\ttext\n" + at + "\t\"a\n" + at + "\tb\"\n"},
		`t:2: unknown kind "mesage"; did you mean "message"?`:                         {text: "time,kind,text\n" + at + ",mesage,a"},
		`t:2: "7" in column "stress" is not from 0 to 1`:                              {text: "time,kind,stress,support\n" + at + ",stimulus,7,0"},
		`t: there are no events in it: it has no rows`:                                {text: "time,lux\n"},
		`t: no column "Lux2" among "time", "lux"; did you mean "lux"?`:                {"time,lux\n" + at + ",1", Options{Map: "value=Lux2"}},
		`--map is "txt=a"; write FIELD=COLUMN`:                                        {"", Options{Map: "txt=a"}},
		`--timezone is "Mars/Tharsis"`:                                                {"", Options{Timezone: "Mars/Tharsis"}},
		`t: this is a spreadsheet; save the sheet as CSV`:                             {text: archived(map[string]string{"xl/workbook.xml": ""})},
		`t: this is video or sound`:                                                   {text: "RIFF\x00\x00\x00\x00WAVEfmt "},
	} {
		wantFault(t, c.text, c.options, want)
	}
}

func TestParquetAndArrowAsPythonWritesThem(t *testing.T) {
	dir := t.TempDir()
	script := exec.Command(testenv.Python(t), "-c", `
import datetime as dt, polars as pl, pyarrow as pa, pyarrow.feather as feather, pyarrow.parquet as pq
times = [dt.datetime(2024, 3, d, h) for d, h in [(13, 12), (13, 13), (14, 12)]]
readings = {"temperature": pa.array([21.5, -2.25, 20], pa.float32()), "co2": [1234.5, 400, 612], "door open": [True, False, True], "v": [[1, 2]] * 3}
zoned = pa.table({"at": pa.array(times, pa.timestamp("ms", "Asia/Tokyo")), **readings})
local = pa.table({"at": [t + dt.timedelta(hours=1) for t in times], **readings})
pq.write_table(zoned, "office-zoned.parquet", row_group_size=2)
pq.write_table(local, "office-local.parquet", compression="zstd")
feather.write_feather(zoned, "office-lz4.feather", chunksize=2)
with pa.ipc.new_stream("office-stream.arrows", local.schema) as out: out.write_table(local)
chat = pl.DataFrame({"time": times[:1], "from": pl.Series(["Zoë"], dtype=pl.Categorical), "text": ["a text too long to lie inline"]})
chat.write_ipc("chat.arrow", compression="zstd")
chat.write_parquet("chat.parquet")
pq.write_table(zoned.replace_schema_metadata({"orrery.format": "2"}), "newer.parquet")`)
	script.Dir = dir
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	content := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	oslo := Options{Timezone: "Europe/Oslo"}
	for _, name := range []string{"zoned.parquet", "local.parquet", "lz4.feather", "stream.arrows"} {
		data := content("office-" + name)
		wantEvents(t, data, oslo, office, `not read: "v"`)
		wantEvents(t, zipped(data), oslo, office)
		wantFault(t, data[:len(data)-40], oslo, "t: cannot read this")
	}
	// Wherever a length is damaged, the file is read or refused, and the process lives.
	for _, name := range []string{"office-lz4.feather", "office-stream.arrows", "chat.parquet"} {
		for at, data := 11, content(name); at < len(data); at += 4 {
			if trace, err := Read(strings.NewReader(data[:at]+"\x7f"+data[at+1:]), "t", oslo); err == nil {
				_ = trace.Close()
			} else if !fault.Is(err) {
				t.Errorf("%s, damaged at %d: %v", name, at, err)
			}
		}
	}
	for _, name := range []string{"chat.arrow", "chat.parquet"} {
		wantEvents(t, content(name), Options{}, "2024-03-13T12:00:00 Zoë: a text too long to lie inline")
	}
	wantFault(t, content("newer.parquet"), Options{}, "t: the table has format 2, and this build reads up to 1")
}

func TestFilesMergeByTimeAndComeBackFromTheirLines(t *testing.T) {
	paths := []string{"testdata/chat.csv", "testdata/office.csv", "testdata/kinds.jsonl", "testdata/chatgpt.json"}
	merged, err := Merge(paths, Options{Map: "from=sender"})
	if err != nil {
		t.Fatal(err)
	}
	events := drain(t, merged)
	if got := fmt.Sprint(merged.Format, len(events), events[0].From, events[1].Name, events[4].From); got != "csv+jsonl+chatgpt21ZoëtemperatureBo" {
		t.Errorf("%s:\n%s", got, told(events))
	}
	var lines bytes.Buffer
	if _, err := merged.WriteTo(&lines); err != nil {
		t.Fatal(err)
	}
	if again, back := read(t, lines.String(), Options{}); !slices.Equal(back, events) || again.Notices != nil {
		t.Errorf("read back:\n%s\n%q", told(back), again.Notices)
	}
	if _, err := Merge(paths, Options{Map: "from=nobody"}); err == nil || !strings.Contains(err.Error(), "--map from=nobody names a column that no table") {
		t.Errorf("a mapping that fits no file: %v", err)
	}
}
