package nexus_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/orrery/orrery/nexus"
)

func TestAnObservationKeepsItsTaskAndSpeakerThroughCapsules(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	o := said(1, "Gus", "I live in Zanzibar.")
	o.Task = "secret"
	succeed(b.Observe(t.Context(), o))(t)
	for hop := range 2 {
		data, _, err := b.ExportCapsule(t.Context(), nexus.CapsuleExport{})
		if err != nil {
			t.Fatal(err)
		}
		b = openBrain(t, nexus.Options{})
		succeed(b.ImportCapsule(t.Context(), data, nexus.CapsuleImport{Unsigned: true, Time: onDay(2)}))(t)
		if a := b.ask(nexus.Query{Text: "Zanzibar"}); len(a.Items) > 0 {
			t.Errorf("hop %d, outside the task: %+v", hop, a.Items)
		}
		items := b.ask(nexus.Query{Text: "Zanzibar", Task: "secret"}).Items
		if len(items) == 0 || items[len(items)-1].Text != o.Text || items[len(items)-1].From != "Gus" {
			t.Errorf("hop %d, in the task: %+v", hop, items)
		}
	}
}

func TestAForgottenImportKeepsNoDigestAndStaysForgotten(t *testing.T) {
	sender := openBrain(t, nexus.Options{})
	sender.hear(1, "Gus", "My sister Ana lives in Zanzibar.")
	data, _, err := sender.ExportCapsule(t.Context(), nexus.CapsuleExport{})
	succeed(0, err)(t)
	digests := regexp.MustCompile(`"E-1/(\w+)/`).FindSubmatch(data)
	for _, payloadOnly := range []bool{false, true} {
		dir := t.TempDir()
		b, how := openBrain(t, nexus.Options{Dir: dir}), nexus.CapsuleImport{Unsigned: true, Time: onDay(2)}
		report := succeed(b.ImportCapsule(t.Context(), data, how))(t)
		succeed(b.Forget(t.Context(), nexus.Forgetting{Receipts: []string{"R-1"}, PayloadOnly: payloadOnly}))(t)
		stored := succeed(os.ReadFile(filepath.Join(dir, "nexus.db")))(t)
		if bytes.Contains(stored, digests[1]) || bytes.Contains(stored, []byte(report.Digest)) {
			t.Errorf("payload only %v: a digest of the text is left", payloadOnly)
		}
		if bytes.Contains(stored, []byte("sister ana")) != payloadOnly {
			t.Errorf("payload only %v: the person it introduced is wrongly kept or erased", payloadOnly)
		}
		if again := succeed(b.ImportCapsule(t.Context(), data, how))(t); again.Created != 0 {
			t.Errorf("payload only %v: %d records came back", payloadOnly, again.Created)
		}
	}
}
