package nexus

import (
	"context"
	"strings"

	"github.com/orrery/orrery/nexus/internal/claims"
)

const verbHold = "hold"

// Hold is Observe for a premise: a sentence that its speaker believes just as it
// is worded. No extractor reads it, and it always forms exactly one claim.
func (n *Nexus) Hold(ctx context.Context, o Observation) (Receipt, error) {
	return n.admitOne(ctx, intent{Observation: o, verb: verbHold})
}

func (in *intent) premise() claims.Proposal {
	return claims.Proposal{Claims: []claims.Claim{{
		Subject: in.From, Predicate: "holds", Object: strings.TrimSpace(in.Text), Confidence: 0.9, From: in.Time,
	}}}
}
