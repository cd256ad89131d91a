package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// MaxKIPRequest is the size in bytes past which a KIP request is refused.
const MaxKIPRequest = wire.MaxBytes

// ExecuteKIP is KIP's execute_kip: it runs a request envelope of KQL, KML and
// META commands, and returns the response envelope as one line of JSON. Every
// failure, malformed JSON included, is told in the response.
func (n *Nexus) ExecuteKIP(ctx context.Context, request []byte) []byte {
	return n.kip.Execute(ctx, request, n.options.ReadOnly)
}

// ExecuteKIPReadonly is KIP's execute_kip_readonly: ExecuteKIP, but it refuses
// whatever could change the memory.
func (n *Nexus) ExecuteKIPReadonly(ctx context.Context, request []byte) []byte {
	return n.kip.Execute(ctx, request, true)
}

// Activate adds Schema Package files to the memory's, for good, and returns the
// references of those that were not active yet. It refuses a package that would
// make a name in use ambiguous.
func (n *Nexus) Activate(ctx context.Context, files ...string) (added []string, err error) {
	var packages []*schema.Package
	for _, file := range files {
		p, err := schema.Load(file)
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	err = n.session.Read(ctx, func(v *store.View) (err error) {
		added, err = additions(v.Schema(), packages)
		return err
	})
	if err != nil || added == nil {
		return nil, err
	}
	_, err = n.session.Write(ctx, store.TxOptions{Now: time.Now()}, func(tx *store.Tx) error { return tx.Install(packages...) })
	return added, err
}

func additions(active *schema.Environment, packages []*schema.Package) (added []string, err error) {
	if _, err := schema.NewEnvironment(append(active.Packages(), packages...)...); err != nil {
		return nil, err
	}
	for _, p := range packages {
		if active.Package(p.Ref) != nil {
			continue
		}
		for _, s := range p.Symbols {
			if taken, err := active.Resolve(s.Kind, s.Name); err == nil {
				return nil, kiperr.New(kiperr.SchemaSymbolAmbiguous, "%s defines %q, which in this memory already means %s", p.Ref, s.Name, taken.Ref).
					WithHint("rename it, or give the package to a new memory")
			}
		}
		added = append(added, p.Ref)
	}
	return added, nil
}

// KIPSyntax is a short guide to the language, for the description of a tool that
// a model will call.
const KIPSyntax = `KIP 2.0. Start with DESCRIBE PRIMER, which lists this memory's types and predicates.
Names of types, predicates and facets are quoted. :name is a parameter; pass an element as {"id": "C-1"}.

Read (KQL). A stored Proposition is a statement, not a fact: ask BELIEF what is accepted. "insufficient" means unknown, never no.
  FIND(?p.id, ?p.name) WHERE { ?p {type: "Person"} FILTER(CONTAINS(?p.name, "la")) } ORDER BY ?p.name LIMIT 10
  FIND(?o.name, ?b.status) WHERE { ?b BELIEF (:who, "prefers", ?o) }
  FIND(?s.accepted_values) WHERE { ?s BELIEF SLOT (:who, "prefers") } AS OF SEQ 1 FOR TIME "2024-03-01T00:00:00Z"
  FIND(?a.asserted_by, ?a.confidence, ?e.payload) WHERE { ?p (:who, "prefers", ?o) ?a ASSERTION {proposition: ?p} OPTIONAL { STRUCTURAL (?a, "evidence", ?e) } }
Also NOT { }, UNION { }, COUNT, SUM, AVG, MIN, MAX, and paths such as (?x, "same_as"{1,3}, ?y).

Write (KML). MUTATE { } commits several statements or none. A claim is never edited: supersede or retract it.
  MUTATE { UPSERT CONCEPT ?ila { MATCH {type: "Person", key: "ila"} SET FIELDS {name: "Ila"} } CREATE CONCEPT ?tea { TYPE "Preference" NAME "tea" } ASSERT (?ila, "prefers", ?tea) {by: ?ila, mode: "stated", confidence: 0.9} }
  ASSERT (:who, "prefers", :what) {by: :who, mode: "stated", stance: "reject"} SUPERSEDING :claim
  UPDATE :what SET FACET "MnemonicState" {salience: 0.9}
  TRANSITION :what TO "archived"
Other states are "retracted" and "tombstoned". PURGE :id CONFIRM "PURGE" erases for good.

Look around (META).
  SEARCH CONCEPT "tea" LIMIT 5
  DESCRIBE TYPE "Experience"
  HISTORY ELEMENT :claim
  PREVIEW KML "ARCHIVE \"C-1\""
`
