package nexus_test

import (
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
