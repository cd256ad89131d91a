package meta

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

func (c *command) space() (any, error) {
	name, err := c.OptionalText(c.Operand, "a Space's id")
	c.then = func() (described any, err error) {
		err = c.host.Read(name, func(scope *eval.Scope) error {
			v := scope.View
			described = object{
				"id": v.Space(), "owner": v.Owner(), "self": eval.JSON(eval.Ref(v.Self())), "space_seq": v.Seq(),
				"schema_environment_version": v.SchemaVersion(), "packages": packageRefs(v.Schema()),
			}
			return nil
		})
		return described, err
	}
	return nil, err
}

func (c *command) trust() (any, error) {
	scope, err := c.OptionalText(c.Operand, "a scope")
	if err != nil {
		return nil, err
	}
	return object{
		"scope": eval.Text(scope), "policy": store.Baseline(), "records": []any{}, "capsule_signers": c.View.Signers(),
		"description": "The baseline policy weighs every actor alike, so there are no trust records. Signers are trusted as senders only.",
	}, c.View.Require(store.PermitReadAudit)
}

// access says what the principal may do, in the Space or to one element.
func (c *command) access() (any, error) {
	var resource *store.Element
	if e := c.With.Get("resource"); e != nil {
		id, err := c.Ref(e, "a resource")
		if err == nil {
			resource, err = c.View.Get(id)
		}
		if err != nil {
			return nil, eval.At(e, err)
		}
	}
	permitted := slices.DeleteFunc(slices.Clone(store.Permissions), func(p store.Permission) bool {
		return !c.View.Allows(p) || resource != nil && c.View.RequireOn(p, resource) != nil
	})
	described := object{
		"principal_id": c.View.Principal(), "space_id": c.View.Space(), "readonly": c.host.Readonly,
		"permissions": permitted, "grants": c.View.Grants(),
	}
	operation, err := c.OptionalText(c.With.Get("operation"), "an operation")
	if operation != "" {
		if !slices.Contains(store.Permissions, store.Permission(operation)) {
			return nil, kiperr.New(kiperr.ConstraintViolation, "there is no operation %.40q", operation).WithHint("there are %v", store.Permissions)
		}
		described["operation"], described["allowed"] = operation, slices.Contains(permitted, store.Permission(operation))
	}
	c.unread("operation", "resource")
	return described, err
}

// unread warns of the members of WITH that are not among those that were read.
func (c *command) unread(read ...string) {
	if c.With == nil {
		return
	}
	for _, m := range c.With.Members {
		if !slices.Contains(read, m.Name) {
			c.Warn("%s %s has no option %.40q, and ignored it", c.Verb, c.Topic, m.Name)
		}
	}
}
