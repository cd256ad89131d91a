package store

import (
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Permission is something that a principal may be allowed to do in a Space.
type Permission string

// The permissions, by their names in §29.
const (
	PermitRead            Permission = "read"
	PermitSearch          Permission = "search"
	PermitProject         Permission = "project"
	PermitReadHistory     Permission = "read_history"
	PermitReadAudit       Permission = "read_audit"
	PermitCreate          Permission = "create"
	PermitUpdate          Permission = "update"
	PermitAssert          Permission = "assert"
	PermitRetractOwn      Permission = "retract_own"
	PermitSupersedeOwn    Permission = "supersede_own"
	PermitMergeIdentity   Permission = "merge_identity"
	PermitMaintain        Permission = "maintain"
	PermitManageRetention Permission = "manage_retention"
	PermitArchive         Permission = "archive"
	PermitTombstone       Permission = "tombstone"
	PermitPurge           Permission = "purge"
	PermitExport          Permission = "export"
	PermitImport          Permission = "import"
	PermitManageSchema    Permission = "manage_schema"
	PermitManagePolicy    Permission = "manage_policy"
	PermitManageGrants    Permission = "manage_grants"
	PermitManageTrust     Permission = "manage_trust"
	PermitManageBindings  Permission = "manage_actor_binding"
)

// Permissions lists them all.
var Permissions = []Permission{
	PermitRead, PermitSearch, PermitProject, PermitReadHistory, PermitReadAudit,
	PermitCreate, PermitUpdate, PermitAssert, PermitRetractOwn, PermitSupersedeOwn, PermitMergeIdentity,
	PermitMaintain, PermitManageRetention, PermitArchive, PermitTombstone, PermitPurge, PermitExport, PermitImport,
	PermitManageSchema, PermitManagePolicy, PermitManageGrants, PermitManageTrust, PermitManageBindings,
}

// Everyone stands for any principal in a Grant.
const Everyone = "*"

// Grant allows or denies permissions. A Space's owner starts with all of them
// and anyone else with none; a denial beats any allowance.
type Grant struct {
	Principal   string       `json:"principal"`
	Permissions []Permission `json:"permissions"`
	// Classifications widen an allowance to elements that carry them, and narrow
	// a denial to such elements.
	Classifications []string `json:"classifications,omitempty"`
	Deny            bool     `json:"deny,omitzero"`
}

// Binding lets a principal withdraw and revise an actor's Assertions, whoever
// recorded them.
type Binding struct {
	Principal string `json:"principal"`
	Actor     ID     `json:"actor"`
}

// allows decides a permission over one classification, or over none if empty.
func (ctl *control) allows(principal string, p Permission, label string) bool {
	allowed := principal == ctl.Owner
	if allowed && p == PermitManageGrants {
		return true // or one denial could lock the Space for good
	}
	for _, g := range ctl.Grants {
		if g.Principal != principal && g.Principal != Everyone || !slices.Contains(g.Permissions, p) {
			continue
		}
		named := slices.Contains(g.Classifications, label)
		if g.Deny && (named || len(g.Classifications) == 0) {
			return false
		}
		allowed = allowed || !g.Deny && (named || label == "")
	}
	return allowed
}

// seesAll reports whether nothing in the Space can be hidden from a principal.
func (ctl *control) seesAll(principal string) bool {
	return principal == ctl.Owner && !slices.ContainsFunc(ctl.Grants, func(g Grant) bool {
		return g.Deny && (g.Principal == principal || g.Principal == Everyone) && slices.Contains(g.Permissions, PermitRead)
	})
}

// Allows reports whether the View's principal has a permission over elements
// with the given classifications.
func (v *View) Allows(p Permission, classifications ...string) bool {
	denied := func(label string) bool { return !v.control.allows(v.Principal(), p, label) }
	return v.engine || !denied("") && !slices.ContainsFunc(classifications, denied)
}

// Require is Allows as a NotAuthorized error.
func (v *View) Require(p Permission, classifications ...string) error {
	if v.Allows(p, classifications...) {
		return nil
	}
	code := kiperr.NotAuthorized
	if p == PermitProject {
		code = kiperr.ProjectionNotAuthorized
	}
	scope := ""
	if len(classifications) > 0 {
		scope = " for " + strings.Join(classifications, ", ") + " elements"
	}
	return kiperr.New(code, "%s lacks the permission %q%s in %s", v.Principal(), p, scope, v.Space()).
		WithHint("the Space's owner can grant it")
}

// RequireOn is Require over one element's classifications.
func (v *View) RequireOn(p Permission, e *Element) error { return v.Require(p, e.labels()...) }

// Grants lists the Space's grants to a principal that may manage them, and to
// any other those that concern it.
func (v *View) Grants() []Grant {
	return slices.DeleteFunc(slices.Clone(v.control.Grants), func(g Grant) bool {
		return g.Principal != v.Principal() && g.Principal != Everyone && !v.Allows(PermitManageGrants)
	})
}

// Signers lists the public keys whose capsules the Space accepts.
func (v *View) Signers() []string { return slices.Clone(v.control.Signers) }

// Owner is the principal that owns the Space.
func (v *View) Owner() string { return v.control.Owner }

// Self is the Concept that the Space takes for itself, or zero.
func (v *View) Self() ID { return v.control.Self }

// govern changes the Space's protected state.
func (tx *Tx) govern(p Permission, change func(*control) error) error {
	if err := tx.Require(p); err != nil {
		return err
	}
	next := *tx.control
	next.Grants, next.Bindings, next.Signers = slices.Clone(next.Grants), slices.Clone(next.Bindings), slices.Clone(next.Signers)
	if err := change(&next); err != nil || reflect.DeepEqual(&next, tx.control) {
		return err
	}
	tx.control, tx.schema, tx.governed = &next, &next, true
	return next.save(tx.conn, tx.space, tx.NextSeq())
}

func (g Grant) equal(h Grant) bool {
	return g.Principal == h.Principal && g.Deny == h.Deny &&
		slices.Equal(g.Permissions, h.Permissions) && slices.Equal(g.Classifications, h.Classifications)
}

// Grant adds an allowance or a denial. Nobody can allow what they may not do.
func (tx *Tx) Grant(g Grant) error {
	return tx.govern(PermitManageGrants, func(ctl *control) error {
		if g.Principal == "" || len(g.Permissions) == 0 {
			return kiperr.New(kiperr.ConstraintViolation, "a grant needs a principal and a permission")
		}
		for _, label := range g.Classifications {
			if err := checkLabel(label); err != nil {
				return err
			}
		}
		for _, p := range g.Permissions {
			if !slices.Contains(Permissions, p) {
				return kiperr.New(kiperr.ConstraintViolation, "there is no permission %q", p).WithHint("there are %v", Permissions)
			}
		}
		if !g.Deny {
			if err := tx.holds(g); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(ctl.Grants, g.equal) {
			g.Permissions, g.Classifications = slices.Clone(g.Permissions), slices.Clone(g.Classifications)
			ctl.Grants = append(ctl.Grants, g)
		}
		return nil
	})
}

// holds refuses a principal that would hand out more than it has.
func (tx *Tx) holds(g Grant) error {
	for _, p := range g.Permissions {
		if err := tx.Require(p, g.Classifications...); err != nil && tx.Principal() != tx.Owner() {
			return err
		}
	}
	return nil
}

// Revoke removes a grant, given as it was made.
func (tx *Tx) Revoke(g Grant) error {
	return tx.govern(PermitManageGrants, func(ctl *control) error {
		if !slices.ContainsFunc(ctl.Grants, g.equal) {
			return kiperr.New(kiperr.NotFoundOrNotVisible, "%s has no such grant", g.Principal)
		}
		ctl.Grants = slices.DeleteFunc(ctl.Grants, g.equal)
		if g.Deny {
			return tx.holds(g)
		}
		return nil
	})
}

// Bind makes or removes a Binding.
func (tx *Tx) Bind(b Binding, bound bool) error {
	return tx.govern(PermitManageBindings, func(ctl *control) error {
		ctl.Bindings = withMember(ctl.Bindings, b, bound)
		_, err := tx.ofKind(b.Actor, Concept)
		return err
	})
}

// TrustSigner accepts, or stops accepting, capsules signed with a public key.
func (tx *Tx) TrustSigner(key string, trusted bool) error {
	return tx.govern(PermitManageTrust, func(ctl *control) error {
		ctl.Signers = withMember(ctl.Signers, key, trusted)
		return nil
	})
}

// SetSelf designates the Space's $self.
func (tx *Tx) SetSelf(id ID) error {
	return tx.govern(PermitManagePolicy, func(ctl *control) error {
		ctl.Self = id
		_, err := tx.ofKind(id, Concept)
		return err
	})
}

func withMember[T comparable](set []T, member T, present bool) []T {
	switch {
	case !present:
		return slices.DeleteFunc(set, func(m T) bool { return m == member })
	case !slices.Contains(set, member):
		return append(set, member)
	}
	return set
}
