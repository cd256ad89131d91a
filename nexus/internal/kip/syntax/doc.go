// Package syntax parses the three languages of KIP 2.0: KQL reads, KML writes
// and META describes.
//
// It accepts the spellings of two drafts and gives both one tree. RETRACT,
// SUPERSEDE, CORRECT, ARCHIVE, TOMBSTONE and TRANSITION all become a
// [Transition], and ASSERT becomes the statements that it abbreviates.
// Parameters stay in the tree as [Param]: their values never meet the parser.
package syntax
