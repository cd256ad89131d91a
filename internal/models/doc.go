// Package models runs what Orrery cannot compute exactly: sentence embeddings,
// and the appraisal that is read from them. It also keeps the files that these
// and the reports need, fetching each into the user's cache on first use.
//
// Nothing is loaded, fetched or written until a call needs it.
package models
