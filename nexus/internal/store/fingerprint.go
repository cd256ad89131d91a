package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A fingerprint names an element across stores, so that one that arrives twice, in any capsule and by any route, is
// known again and counts once. A store has no identity of its own, since it draws no random number. So a fingerprint
// is ID/CONTENT/BIRTH: the element's id at home, a digest of how it began there, and a digest of when alone.
// Erasure empties CONTENT, which would confirm a guess. The first release wrote no BIRTH.
type fingerprint struct{ home, content, birth string }

func parseFingerprint(text string) fingerprint {
	parts := append(strings.SplitN(text, "/", 3), "", "")
	return fingerprint{parts[0], parts[1], parts[2]}
}

func (f fingerprint) byContent() string { return f.home + "/" + f.content }
func (f fingerprint) byBirth() string   { return f.home + "//" + f.birth }

// keys lists the forms under which a fingerprint is indexed.
func (f fingerprint) keys() (keys []string) {
	if f.content != "" {
		keys = append(keys, f.byContent())
	}
	if f.birth != "" {
		keys = append(keys, f.byBirth())
	}
	return keys
}

func (f fingerprint) matches(other fingerprint) bool {
	if f.content == "" || other.content == "" {
		return f.birth != "" && f.byBirth() == other.byBirth()
	}
	return f.byContent() == other.byContent()
}

// erased is the Origin of an element whose content has been erased.
func (o Origin) erased() Origin {
	if f := parseFingerprint(o.Fingerprint); f.birth != "" {
		o.Fingerprint = f.byBirth()
	}
	return o
}

// ConfirmsGuesses reports whether the fingerprint must keep a digest of the content even after an erasure, having nothing else.
func (o Origin) ConfirmsGuesses() bool {
	return o.Fingerprint != "" && parseFingerprint(o.Fingerprint).birth == ""
}

// ImportID names a set of records by their births, and so tells nothing of what they say.
func ImportID(records []*Element) string {
	digest := sha256.New()
	for _, e := range records {
		fmt.Fprintln(digest, parseFingerprint(e.Origin.Fingerprint).byBirth())
	}
	return fmt.Sprintf("sha256:%x", digest.Sum(nil))
}

// fingerprints works out those of a View's elements.
type fingerprints struct {
	view  *View
	known map[ID]string
}

func (f fingerprints) of(id ID) (string, error) {
	if text, known := f.known[id]; known {
		return text, nil
	}
	f.known[id] = "" // Propositions can be each other's subjects
	versions, err := f.view.unrestricted().versions(id)
	if err != nil {
		return "", err
	}
	e, last := versions[0], versions[len(versions)-1]
	if last.Origin.Fingerprint != "" {
		f.known[id] = last.Origin.Fingerprint
		return f.known[id], nil
	}
	birth := []any{e.CreatedSeq, e.CreatedAt, e.ObservedAt}
	beginning := append(essence(e), birth...)
	for _, part := range e.parts() {
		text, err := f.of(part)
		if err != nil {
			return "", err
		}
		beginning = append(beginning, strings.TrimSuffix(parseFingerprint(text).byContent(), "/"))
	}
	parts := []string{id.String()}
	for _, values := range [][]any{beginning, birth} {
		data, err := json.Marshal(values)
		if err != nil {
			return "", err
		}
		sum := sha256.Sum256(data)
		parts = append(parts, fmt.Sprintf("%x", sum[:16]))
	}
	if last.Governance.Purged || last.Governance.PayloadPurged {
		parts[1] = ""
	}
	f.known[id] = strings.Join(parts, "/")
	return f.known[id], nil
}

// find returns the visible element that has a fingerprint, or nil.
func (f fingerprints) find(text string) (*Element, error) {
	wanted := parseFingerprint(text)
	for _, key := range wanted.keys() {
		copies, err := f.view.mentioning(hash(f.view.space, key), byFingerprint)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(copies, func(e *Element) bool { return wanted.matches(parseFingerprint(e.Origin.Fingerprint)) }); at >= 0 {
			return copies[at], nil
		}
	}
	home, err := ParseID(wanted.home)
	if err != nil {
		return nil, err
	}
	if visible, err := f.view.Visible(home); !visible {
		return nil, err
	}
	if own, err := f.of(home); err != nil || !wanted.matches(parseFingerprint(own)) {
		return nil, err
	}
	return f.view.Get(home)
}
