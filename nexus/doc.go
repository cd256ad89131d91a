// Package nexus is a memory for agents that knows who said what, when, and how
// sure to be. It is a KIP 2.0 Brain over an embedded store, and needs neither a
// server nor a language model.
//
// It takes five intents. [Nexus.Observe] keeps a text as Evidence and forms the
// claims in it, each attributed to its speaker. [Nexus.Recall] answers a question
// or briefs an action, and changes nothing. [Nexus.Revise] corrects a claim or
// records that the world changed. [Nexus.Feedback] keeps a remark, which grades
// nothing. [Nexus.Forget] erases.
//
// Belief is worked out when it is read, from the assertions that hold at the
// time asked about. [Insufficient] means that the memory does not know; it never
// means no.
//
// The same calls with the same times and vectors give the same ids, answers and
// [Nexus.Digest]. The clock is read only where a time is left zero.
package nexus
