package nexusbench_test

import (
	"context"
	"fmt"

	"github.com/orrery/orrery/nexus/nexusbench"
)

func Example() {
	ctx := context.Background()
	load, err := nexusbench.New(ctx, "", 100) // no folder: in memory
	if err != nil {
		panic(err)
	}
	defer load.Close()
	for range 2 {
		fmt.Println(load.Add(ctx, 60))
		fmt.Println(load.Lookup(ctx, 7))
	}
	// Output:
	// 60 <nil>
	// the load has 60 of its 100 assertions
	// 100 <nil>
	// <nil>
}
