package gravity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/orrery/orrery/bench/gravity"
)

func Example() {
	config := gravity.Defaults()
	config.Sizes, config.Ops = []string{"2k"}, []string{"topk", "topk-index"}
	config.Backend, config.Threads, config.Repeats = "scalar", 1, 1
	bench, err := gravity.Prepare(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	result, err := bench.Run(context.Background())
	bench.Close()
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Results {
		fmt.Println(row.Op, row.Checksum)
	}
	// Output:
	// topk c56922d80c7fd545
	// topk-index c56922d80c7fd545
}
