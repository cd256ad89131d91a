package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	longFlag = regexp.MustCompile(` --([a-z][a-z0-9-]*)`)
	comment  = regexp.MustCompile(` # .*`)
)

func TestEveryCommandHasExamplesWhoseFlagsExist(t *testing.T) {
	root := rootCommand()
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, "orrery ") || !strings.Contains(cmd.UsageString(), "Examples:") {
			t.Errorf("%s --help has no example", cmd.CommandPath())
		}
		for _, call := range regexp.MustCompile(`\borrery ([^|&\n]*)`).FindAllStringSubmatch(comment.ReplaceAllString(cmd.Example, ""), -1) {
			called, _, err := root.Find(strings.Fields(call[1]))
			if err != nil {
				t.Errorf("%s: %v", call[0], err)
				continue
			}
			called.InitDefaultHelpFlag()
			for _, flag := range longFlag.FindAllStringSubmatch(call[0], -1) {
				if called.Flag(flag[1]) == nil {
					t.Errorf("%s: there is no --%s", call[0], flag[1])
				}
			}
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(root)
}
