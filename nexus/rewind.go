package nexus

import (
	"context"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Rewind takes back every commit after seq, for a host whose own record of them was
// lost in a crash. What has been forgotten stays forgotten. Nobody else may be using the memory.
func (n *Nexus) Rewind(ctx context.Context, seq int64) error {
	if n.options.Principal != store.Owner {
		return kiperr.New(kiperr.NotAuthorized, "only a store's owner may rewind it")
	}
	n.recalling.Lock()
	defer n.recalling.Unlock()
	n.index = recallIndex{kernels: n.index.kernels}
	n.fixedSpace.Store(nil)
	return n.store.Rewind(ctx, n.options.Space, seq)
}
