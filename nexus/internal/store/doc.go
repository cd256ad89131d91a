// Package store is the core of the Nexus: KIP's five kinds of element in
// SQLite, with transactions, history, governance and Epistemic Projection.
//
// Every access goes through a [Session], which is a principal in a Space.
// [Session.Read] gives a [View] of one snapshot and [Session.Write] a [Tx].
// The package reads no clock and draws no random number, so the same calls
// give the same ids, results and digest.
package store
