package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "orrery",
		Short:         "A cognitive simulation lab: run an actor, replay it bit for bit, fork it, chart it",
		Example:       "  orrery run first-day",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		runCommand(),
		liveCommand(),
		dashboardCommand(),
		importCommand(),
		replayCommand(),
		forkCommand(),
		diffCommand(),
		inspectCommand(),
		reportCommand(),
		reviewCommand(),
		exportCommand(),
		tippingCommand(),
		fitCommand(),
		sweepCommand(),
		ladderCommand(),
		workerCommand(),
		initCommand(),
		paramsCommand(),
		basinCommand(),
		benchCommand(),
		doctorCommand(),
		mcpCommand(),
		memoryCommand(),
		capsuleCommand(),
		kipCommand(),
	)
	return root
}
