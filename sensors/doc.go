// Package sensors turns the outside into events.
//
// Open reads a trace file: events as JSON lines, or a conversation of the LoCoMo
// data set. It checks the whole file first, so a run never starts on input that
// would stop it halfway. docs/events.md describes the formats.
package sensors
