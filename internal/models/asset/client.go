package asset

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Pip is a source that has the user's own pip download a wheel, so that their
// index, proxy and certificates apply. The wheel is named by its tags, not by
// the Python at hand, and nothing in it is installed or run.
func Pip(requirement, python, platform, member, sha256 string) Source {
	programs := [][]string{{"pip3"}, {"pip"}, {"python3", "-m", "pip"}, {"python", "-m", "pip"}}
	return client("pip", programs, ".whl", member, sha256, func(dir string) []string {
		return []string{"download", requirement, "--dest", dir, "--no-deps", "--only-binary=:all:",
			"--python-version", python, "--implementation", "cp", "--platform", platform,
			"--disable-pip-version-check", "--no-input", "--quiet"}
	})
}

// Npm is a source that has the user's own npm download a package. None of its
// scripts is run.
func Npm(spec, member, sha256 string) Source {
	return client("npm", [][]string{{"npm"}}, ".tgz", member, sha256, func(dir string) []string {
		return []string{"pack", spec, "--pack-destination", dir, "--ignore-scripts",
			"--no-update-notifier", "--loglevel=error"}
	})
}

func client(name string, programs [][]string, ext, member, sha256 string, args func(dir string) []string) Source {
	download := func(ctx context.Context, dir string, progress *Progress) (string, error) {
		program := firstInstalled(programs)
		if program == nil {
			return "", fmt.Errorf("no %s on PATH", name)
		}
		// A client that outlived a killed process may still write to its old folder.
		dir, err := os.MkdirTemp(dir, name)
		if err != nil {
			return "", err
		}
		cmd := exec.CommandContext(ctx, program[0], append(program[1:], args(dir)...)...)
		cmd.Dir = dir // away from any project whose files would configure the client
		cmd.WaitDelay = time.Second
		progress.begin(unknownSize)
		output, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%w: %s", err, gist(string(output)))
		}
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ext {
				return filepath.Join(dir, entry.Name()), nil
			}
		}
		return "", errors.Join(err, fmt.Errorf("it left no %s file", ext))
	}
	return Source{Name: name, SHA256: sha256, Member: member, Download: download}
}

func firstInstalled(programs [][]string) []string {
	for _, program := range programs {
		if path, err := exec.LookPath(program[0]); err == nil {
			return append([]string{path}, program[1:]...)
		}
	}
	return nil
}

// gist is the part of a client's output that names the cause, on one line: npm
// puts it first, and pip after its warnings.
func gist(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "WARNING") {
			lines = append(lines, line)
		}
	}
	return fmt.Sprintf("%.400s", strings.Join(lines[:min(3, len(lines))], "; "))
}
