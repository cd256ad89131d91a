package capsule

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

var (
	noon    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	key     = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	other   = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, ed25519.SeedSize))
	trusted = Trust{Signers: []string{PublicKey(key), PublicKey(other)}}
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type mind struct {
	t     testing.TB
	store *store.Store
	*store.Session
}

func newMind(t testing.TB) mind {
	st := must(store.Open(t.Context(), store.Options{}))
	t.Cleanup(func() { check(st.Close()) })
	return mind{t, st, st.Session(store.DefaultSpace, store.Owner)}
}

func (m mind) do(write func(*store.Tx)) {
	must(m.Write(m.t.Context(), store.TxOptions{Now: noon}, func(tx *store.Tx) error { write(tx); return nil }))
}

func (m mind) see(read func(*store.View)) {
	check(m.Read(m.t.Context(), func(v *store.View) error { read(v); return nil }))
}

func (m mind) export(key ed25519.PrivateKey, roots ...store.ID) (data []byte) {
	m.see(func(v *store.View) { data = must(must(Export(v, roots, key)).Marshal()) })
	return data
}

func (m mind) take(data []byte, trust Trust) (report Report, err error) {
	c, err := Parse(data)
	if err == nil {
		_, err = m.Write(m.t.Context(), store.TxOptions{Now: noon.Add(time.Hour)}, func(tx *store.Tx) (err error) {
			report, err = Import(tx, c, trust)
			return err
		})
	}
	return report, err
}

func (m mind) all(f store.Filter) (found []*store.Element) {
	f.States = store.AllStates
	m.see(func(v *store.View) { found = must(v.Find(f)) })
	return found
}

// support is the score of each Proposition.
func (m mind) support() (scores []float64) {
	for _, p := range m.all(store.Filter{Kind: store.Proposition}) {
		m.see(func(v *store.View) {
			scores = append(scores, must(v.BeliefOf(p.ID, store.Projection{ValidAt: noon})).Support.Score)
		})
	}
	return scores
}

func concept(tx *store.Tx, conceptType, key string, attributes map[string]any) store.ID {
	return must(tx.Create(store.Concept, store.Element{Type: conceptType, Key: key, Name: key, Attributes: attributes}))
}

// sender has a self who believes at 0.6 that Alice prefers tea, an adopted Skill
// and an armed Watch.
func sender(t testing.TB) (m mind, said, claim store.ID) {
	m = newMind(t)
	m.do(func(tx *store.Tx) {
		self, alice := concept(tx, "Person", "self", nil), concept(tx, "Person", "alice", nil)
		check(tx.SetSelf(self))
		said = must(tx.Create(store.Evidence, store.Element{Class: "message", Payload: "I like <tea>"}))
		p, _, err := tx.Ensure(store.Triple{Subject: alice, Predicate: "prefers", Object: store.Ref(concept(tx, "Preference", "tea", nil))})
		check(err)
		claim = must(tx.Create(store.Assertion, store.Element{
			Proposition: p, AssertedBy: self, Mode: store.ModeStated, Confidence: new(0.6),
			Links: []store.Link{{Field: "evidence", To: said}}, Retention: store.Retention{LegalHold: true},
		}))
		skill := concept(tx, "Skill", "brew", map[string]any{"summary": "Brew tea", "status": "adopted"})
		check(tx.Update(skill, func(e *store.Element) error { e.SetFacet("SkillUtility", "success_count", 9); return nil }))
		concept(tx, "Watch", "kettle", map[string]any{"watch_class": "silence", "status": "armed"})
	})
	return m, said, claim
}

func TestImportingTwiceAddsNoSupportAndNoStanding(t *testing.T) {
	from, _, _ := sender(t)
	to, data := newMind(t), from.export(key)
	first, second := must(to.take(data, trusted)), must(to.take(data, trusted))
	if first.Created != 8 || second.Created != 0 || second.Known != 8 || first.Signer != PublicKey(key) {
		t.Errorf("got the reports %+v and %+v", first, second)
	}
	if got := to.support(); len(got) != 1 || got[0] != 0.6 {
		t.Errorf("support is %v, want 0.6", got)
	}
	if skill := to.all(store.Filter{Type: "Skill"})[0]; skill.Attributes["status"] != "proposed" || skill.Facets != nil || first.Unproven[0] != skill.ID {
		t.Errorf("the Skill arrived as %+v", skill)
	}
	if watch := to.all(store.Filter{Type: "Watch"})[0]; watch.Attributes["status"] != "disarmed" {
		t.Errorf("the Watch arrived as %+v", watch)
	}
	if a := to.all(store.Filter{Kind: store.Assertion})[0]; a.Mode != store.ModeImported || a.Retention.LegalHold || a.Origin.ImportID == "" || a.Origin.ImportID == first.Digest {
		t.Errorf("the Assertion arrived as %+v", a)
	}
	selves := to.all(store.Filter{Key: "self"})
	to.see(func(v *store.View) {
		if v.Self() != 0 || len(selves) != 0 || v.Seq() != 1 {
			t.Errorf("self is %q, %d Concepts have its key, and the Space is at %d", v.Self(), len(selves), v.Seq())
		}
	})
}

func TestARecordIsKnownByAnyRoute(t *testing.T) {
	from, _, claim := sender(t)
	relay, to := newMind(t), newMind(t)
	relay.do(func(tx *store.Tx) { concept(tx, "Person", "relay", nil) })
	must(relay.take(from.export(key), trusted))
	must(to.take(from.export(key, claim), trusted))
	for name, m := range map[string]mind{"a third store": to, "its home": from} {
		must(m.take(relay.export(other), trusted))
		if got := m.support(); len(got) != 1 || got[0] != 0.6 {
			t.Errorf("in %s support is %v, want 0.6", name, got)
		}
	}
}

func TestAWithdrawalFollowsOnlyFromItsSender(t *testing.T) {
	from, _, claim := sender(t)
	to := newMind(t)
	must(to.take(from.export(key), trusted))
	from.do(func(tx *store.Tx) { check(tx.Retract(claim)) })
	for _, step := range []struct {
		key  ed25519.PrivateKey
		want float64
	}{{other, 0.6}, {key, 0}} {
		must(to.take(from.export(step.key), trusted))
		if got := to.support()[0]; got != step.want {
			t.Errorf("support is %v, want %v", got, step.want)
		}
	}
}

func TestKeysJoinConceptsOnlyWhenAskedAndNeverSelves(t *testing.T) {
	from, _, _ := sender(t)
	for keys, want := range map[bool]struct{ people, namesakes int }{false: {4, 1}, true: {3, 0}} {
		to := newMind(t)
		to.do(func(tx *store.Tx) {
			concept(tx, "Person", "alice", nil)
			check(tx.SetSelf(concept(tx, "Person", "self", nil)))
		})
		report := must(to.take(from.export(key), Trust{Signers: trusted.Signers, Keys: keys}))
		if people := to.all(store.Filter{Type: "Person"}); len(people) != want.people || len(report.Namesakes) != want.namesakes {
			t.Errorf("with Keys %v got %d people and the namesakes %v, want %+v", keys, len(people), report.Namesakes, want)
		}
	}
}

func TestWhatWasRemovedNeitherLeavesNorReturns(t *testing.T) {
	from, said, _ := sender(t)
	to, data := newMind(t), from.export(key)
	must(to.take(data, trusted))
	to.do(func(tx *store.Tx) { must(tx.Purge([]store.ID{said}, store.AuthorizedCascade)) })
	if report := must(to.take(data, trusted)); report.Created != 0 {
		t.Errorf("importing again brought back %d elements", report.Created)
	}
	from.do(func(tx *store.Tx) { check(tx.Tombstone(said)) })
	after := from.export(key)
	if !bytes.Contains(data, []byte("I like")) || bytes.Contains(after, []byte("I like")) {
		t.Errorf("the text should leave before its tombstone, and not after: %s", after)
	}
	third := newMind(t)
	must(third.take(after, trusted))
	if stub := third.all(store.Filter{Kind: store.Evidence}); len(stub) != 1 || stub[0].State != store.Purged {
		t.Errorf("got the Evidence %+v, want one stub", stub)
	}
}

func TestExportAndImportAreGoverned(t *testing.T) {
	from, said, _ := sender(t)
	grant := func(m mind, permissions ...store.Permission) mind {
		m.do(func(tx *store.Tx) { check(tx.Grant(store.Grant{Principal: "guest", Permissions: permissions})) })
		m.Session = m.store.Session(store.DefaultSpace, "guest")
		return m
	}
	from.do(func(tx *store.Tx) { check(tx.Classify(said, "secret")) })
	data := grant(from, store.PermitRead, store.PermitExport).export(key)
	if bytes.Contains(data, []byte("E-1")) || bytes.Contains(data, []byte("A-1")) {
		t.Errorf("hidden elements left the store: %s", data)
	}
	to := newMind(t)
	guest := grant(to, store.PermitRead, store.PermitImport, store.PermitCreate)
	if _, err := guest.take(data, trusted); kiperr.CodeOf(err) != kiperr.NotAuthorized {
		t.Errorf("a guest chose whom to trust: %v", err)
	}
	to.do(func(tx *store.Tx) { check(tx.TrustSigner(PublicKey(key), true)) })
	if report, err := guest.take(data, Trust{}); err != nil || report.Created == 0 {
		t.Errorf("got %+v, %v from a trusted signer", report, err)
	}
}

func TestACapsuleIsCanonical(t *testing.T) {
	a, _, _ := sender(t)
	b, _, _ := sender(t)
	data := a.export(key)
	if !bytes.Equal(data, b.export(key)) {
		t.Error("equal stores gave different capsules")
	}
	var pretty bytes.Buffer
	check(json.Indent(&pretty, bytes.ReplaceAll(data, []byte(`\u003c`), []byte("<")), "", "  "))
	if _, err := Parse(pretty.Bytes()); err != nil {
		t.Errorf("reformatting broke it: %v", err)
	}
}

func TestBadCapsulesAreRefusedWhole(t *testing.T) {
	from, _, _ := sender(t)
	data := from.export(key)
	swap := func(old, replacement string) []byte { return bytes.Replace(data, []byte(old), []byte(replacement), 1) }
	resigned := func(edit func(records []*store.Element)) []byte {
		p := must(Parse(data)).Payload
		edit(p.Records)
		return must(must(seal(p, key)).Marshal())
	}
	const assertion, said = 6, 7
	for name, c := range map[string]struct {
		data []byte
		want kiperr.Code
	}{
		"empty":      {nil, kiperr.ArtifactParseError},
		"cut short":  {data[:len(data)/2], kiperr.ArtifactParseError},
		"other JSON": {[]byte(`{"a":1}`), kiperr.ArtifactParseError},
		"newer":      {swap(`"format_version":1`, `"format_version":2`), kiperr.UnsupportedProtocolVersion},
		"edited":     {swap("0.6", "0.9"), kiperr.DigestMismatch},
		"forged":     {swap(PublicKey(key), PublicKey(other)), kiperr.ProofInvalid},
		"stranger":   {from.export(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))), kiperr.SignerUnknown},
		"unsigned":   {from.export(nil), kiperr.SignerUnknown},
		"deep":       {[]byte(strings.Repeat("[", MaxDepth+1)), kiperr.ArtifactTooLarge},
		"large":      {make([]byte, MaxBytes+1), kiperr.ArtifactTooLarge},
		"dangling":   {resigned(func(r []*store.Element) { r[assertion].AssertedBy += 99 }), kiperr.CapsuleValidationFailed},
		"confidence": {resigned(func(r []*store.Element) { r[assertion].Confidence = new(2.0) }), kiperr.CapsuleValidationFailed},
		"retyped":    {resigned(func(r []*store.Element) { r[said].Payload = "I hate tea" }), kiperr.CapsuleValidationFailed},
		"alien type": {resigned(func(r []*store.Element) { r[0].Type = "kip://x@1/Ship" }), kiperr.CapsuleValidationFailed},
		"merge loop": {resigned(func(r []*store.Element) { r[0].MergedInto, r[1].MergedInto = r[1].ID, r[0].ID }), kiperr.CapsuleValidationFailed},
	} {
		to := newMind(t)
		if _, err := to.take(c.data, trusted); kiperr.CodeOf(err) != c.want || len(to.all(store.Filter{})) != 0 {
			t.Errorf("%s: got %v, want %s and an empty store", name, err, c.want)
		}
	}
}

// FuzzImport digests each payload itself, or no input would get past that check.
func FuzzImport(f *testing.F) {
	from, _, _ := sender(f)
	payload := must(Parse(from.export(nil))).canonical
	// The seeds put one string of the payload in the place of another, which keeps
	// it JSON and crosses its ids, fields and states.
	spans := regexp.MustCompile(`"[^"]*"`).FindAllIndex(payload, -1)
	random := rand.New(rand.NewPCG(1, 1))
	for range testenv.Size(300, 3000) {
		at, with := spans[random.IntN(len(spans))], spans[random.IntN(len(spans))]
		f.Add([]byte(slices.Concat(payload[:at[0]], payload[with[0]:with[1]], payload[at[1]:])))
	}
	to := newMind(f)
	f.Fuzz(func(t *testing.T, payload []byte) {
		payload, err := canonical(payload)
		if err != nil {
			return
		}
		c, err := Parse(must((&Capsule{Integrity: Integrity{ContentDigest: digest(payload)}, canonical: payload}).Marshal()))
		if err == nil {
			_, err = to.Write(t.Context(), store.TxOptions{Now: noon, DryRun: true}, func(tx *store.Tx) error {
				_, err := Import(tx, c, Trust{Unsigned: true})
				return err
			})
		}
		if err != nil && !kiperr.From(err).BadInput() {
			t.Errorf("the capsule was not blamed: %v", err)
		}
	})
}
