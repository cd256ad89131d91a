// Package upkeep is the Brain's Maintenance: the nightly pass, and the skills,
// watches and reviews that it looks after. It reads no clock and asks no
// language model.
//
// Two rules keep forgetting complete. What quotes a memory links to it and is
// never edited, only replaced, so that a purge finds every copy. What outlives a
// memory names it by id alone, so that nothing here keeps a name alive.
package upkeep
