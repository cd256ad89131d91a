package bench

import "embed"

// peers are the scripts that do each benchmark's work in Python.
//
//go:embed peers/*.py
var peers embed.FS
