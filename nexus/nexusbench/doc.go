// Package nexusbench is a made-up load for the core of the Nexus, with no text
// analysis, search index or query language in the way. 'orrery bench nexus'
// times it.
package nexusbench
