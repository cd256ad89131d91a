// Package cluster runs the cells of sweeps and ladders on many machines, through Temporal.
//
// The machine that starts a job cuts it into at most a thousand batches, and hosts
// one workflow that gives them out. Workers run the batches. Temporal carries only
// digests and numbers; inputs and results lie in a folder that all of them share.
package cluster
