package reports_test

import (
	"log"
	"os"

	"github.com/orrery/orrery/reports"
)

func ExampleWrite() {
	echarts, err := os.ReadFile("node_modules/echarts/dist/echarts.min.js")
	if err != nil {
		log.Fatal(err)
	}
	header := reports.Header{Title: "Pilot, day 3", Note: "Participant 12, with the anxiety loop off."}
	if err := reports.Write("day-3.html", "runs/pilot-003/trace", header, echarts); err != nil {
		log.Fatal(err)
	}
}
