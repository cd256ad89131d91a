package nexusbench

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

const vocabulary = `{
	"format": "KIP-Schema-Package",
	"manifest": {"package_id": "kip://orrery/bench", "version": "1.0.0"},
	"definitions": {
		"concept_types": {"Person": {}},
		"predicates": {"lives_in": {"functional": true}, "likes": {}}
	}
}`

const (
	factsPerSubject = 5
	witnesses       = 2 // of each fact
	speakers        = 100
	confidence      = 0.6
	corroborated    = 0.84 // the score that two independent witnesses give
)

// Step is what the size of a Load is a multiple of.
const Step = factsPerSubject * witnesses

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// Load is a store of facts about people, each asserted by two speakers on
// Evidence of their own. The claims about one person are spread over the whole
// history, as they are in life, so that a lookup cannot find them on one page.
type Load struct {
	store              *store.Store
	session            *store.Session
	size, done         int
	speakers, subjects []store.ID
}

// New creates an empty store in dir that Add will fill with size Assertions.
func New(ctx context.Context, dir string, size int) (*Load, error) {
	if size < Step || size%Step != 0 {
		return nil, fmt.Errorf("a load's size is a multiple of %d, and %d is not", Step, size)
	}
	p, err := schema.Parse("the benchmark's package", []byte(vocabulary))
	if err != nil {
		return nil, err
	}
	st, err := store.Open(ctx, store.Options{Dir: dir, Packages: []*schema.Package{p}})
	if err != nil {
		return nil, err
	}
	return &Load{store: st, session: st.Session(store.DefaultSpace, store.Owner), size: size}, nil
}

// Close closes the store.
func (l *Load) Close() error { return l.store.Close() }

// Add commits up to batch more Assertions in one transaction, and returns how
// many the store then has. After an error the Load can only be closed.
func (l *Load) Add(ctx context.Context, batch int) (int, error) {
	end := min(l.done+batch, l.size)
	_, err := l.session.Write(ctx, store.TxOptions{Now: epoch}, func(tx *store.Tx) error {
		for ; l.done < end; l.done++ {
			if err := l.assert(tx, l.done); err != nil {
				return err
			}
		}
		return nil
	})
	return l.done, err
}

func (l *Load) assert(tx *store.Tx, i int) error {
	subject, pass := i%(l.size/Step), i/(l.size/Step)
	speaker := (subject + pass) % speakers
	if err := meet(tx, &l.speakers, "speaker ", speaker); err != nil {
		return err
	}
	if err := meet(tx, &l.subjects, "person ", subject); err != nil {
		return err
	}
	fact := l.fact(subject, pass%factsPerSubject)
	said, err := tx.Create(store.Evidence, store.Element{
		Class: "message", Payload: fmt.Sprintf("I hear that person %d %s %s.", subject, fact.Predicate, fact.Object.Value),
		Links: []store.Link{{Field: "source", To: l.speakers[speaker]}},
	})
	if err != nil {
		return err
	}
	proposition, _, err := tx.Ensure(fact)
	if err != nil {
		return err
	}
	_, err = tx.Create(store.Assertion, store.Element{
		Proposition: proposition, AssertedBy: l.speakers[speaker], Mode: store.ModeStated, Confidence: new(confidence),
		Links: []store.Link{{Field: "evidence", To: said}},
	})
	return err
}

// meet creates the nth of some people, when their turn first comes.
func meet(tx *store.Tx, people *[]store.ID, prefix string, n int) error {
	if n < len(*people) {
		return nil
	}
	name := prefix + strconv.Itoa(n)
	id, err := tx.Create(store.Concept, store.Element{Type: "Person", Key: name, Name: name})
	*people = append(*people, id)
	return err
}

func (l *Load) fact(subject, n int) store.Triple {
	if n == 0 {
		return store.Triple{Subject: l.subjects[subject], Predicate: "lives_in", Object: store.Literal("town " + strconv.Itoa(subject%97))}
	}
	return store.Triple{Subject: l.subjects[subject], Predicate: "likes", Object: store.Literal("pastime " + strconv.Itoa(subject%50*factsPerSubject+n))}
}

// Lookup projects the belief that choice picks, in a snapshot of its own, and
// fails unless it is what a full Load implies.
func (l *Load) Lookup(ctx context.Context, choice uint32) error {
	if l.done < l.size {
		return fmt.Errorf("the load has %d of its %d assertions", l.done, l.size)
	}
	fact := l.fact(int(choice/factsPerSubject)%len(l.subjects), int(choice%factsPerSubject))
	return l.session.Read(ctx, func(v *store.View) error {
		b, err := v.Belief(fact, store.Projection{ValidAt: epoch})
		if err == nil && (b.Status != store.Accepted || b.Support.Score != corroborated) {
			err = fmt.Errorf("%v is %s at %v, and should be accepted at %v", fact, b.Status, b.Support.Score, corroborated)
		}
		return err
	})
}
