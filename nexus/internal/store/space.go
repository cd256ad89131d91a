package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// control is a Space's protected state, out of reach of any content. A loaded
// control is shared, and is never changed in place.
type control struct {
	Owner         string       `json:"owner"`
	Packages      []packagePin `json:"packages"`
	SchemaVersion int64        `json:"schema_version"`
	Self          ID           `json:"self,omitzero"`
	Grants        []Grant      `json:"grants,omitempty"`
	Bindings      []Binding    `json:"bindings,omitempty"`
	Signers       []string     `json:"signers,omitempty"`

	schema *schema.Environment
}

type packagePin struct {
	Ref    string `json:"ref"`
	Digest string `json:"digest"`
}

// CreateSpace adds an empty Space. With no packages it gets Orrery's own. It is
// for the host, as Open is: no principal can ask for it.
func (s *Store) CreateSpace(ctx context.Context, name, owner string, packages ...*schema.Package) error {
	if name == "" || owner == "" {
		return kiperr.New(kiperr.InvalidIdentifier, "a Space needs a name and an owner")
	}
	return s.exclusively(ctx, func(c *conn) error {
		return c.transact("BEGIN IMMEDIATE", func() error { return s.addSpace(c, name, owner, packages) })
	})
}

func (s *Store) addSpace(c *conn, name, owner string, packages []*schema.Package) error {
	if len(packages) == 0 {
		packages = []*schema.Package{schema.Orrery()}
	}
	var id int64
	added, err := c.row("INSERT OR IGNORE INTO spaces (name) VALUES (?) RETURNING id", []any{name}, &id)
	if err != nil {
		return err
	}
	if !added {
		return kiperr.New(kiperr.IdentityConflict, "the Space %q exists", name)
	}
	ctl := &control{Owner: owner}
	if err := ctl.activate(c, packages); err != nil {
		return err
	}
	return ctl.save(c, id, 0)
}

// activate makes packages the Space's next Schema Environment.
func (ctl *control) activate(c *conn, packages []*schema.Package) error {
	env, err := schema.NewEnvironment(packages...)
	if err != nil {
		return err
	}
	ctl.schema, ctl.Packages = env, nil
	ctl.SchemaVersion++
	for _, p := range env.Packages() {
		ctl.Packages = append(ctl.Packages, packagePin{p.Ref, p.Digest})
		if err := c.run("INSERT OR IGNORE INTO packages VALUES (?, ?)", p.Digest, string(p.JSON)); err != nil {
			return err
		}
	}
	return nil
}

func (ctl *control) save(c *conn, space, seq int64) error {
	body, err := json.Marshal(ctl)
	if err != nil {
		return err
	}
	return c.run("INSERT OR REPLACE INTO controls VALUES (?, ?, ?)", space, seq, string(body))
}

// loadControl decodes a stored control and finds its packages.
func (s *Store) loadControl(c *conn, body string) (*control, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctl := s.controls[body]; ctl != nil {
		return ctl, nil
	}
	ctl := new(control)
	if err := json.Unmarshal([]byte(body), ctl); err != nil {
		return nil, kiperr.New(kiperr.InternalError, "the Space's governance record is damaged: %w", err)
	}
	var key strings.Builder
	for _, pin := range ctl.Packages {
		key.WriteString(pin.Digest)
	}
	if ctl.schema = s.schemas[key.String()]; ctl.schema == nil {
		var packages []*schema.Package
		for _, pin := range ctl.Packages {
			p, err := loadPackage(c, pin)
			if err != nil {
				return nil, err
			}
			packages = append(packages, p)
		}
		var err error
		if ctl.schema, err = schema.NewEnvironment(packages...); err != nil {
			return nil, err
		}
		s.schemas[key.String()] = ctl.schema
	}
	const kept = 64
	if len(s.controls) >= kept {
		clear(s.controls)
	}
	s.controls[body] = ctl
	return ctl, nil
}

func loadPackage(c *conn, pin packagePin) (*schema.Package, error) {
	if own := schema.Orrery(); own.Digest == pin.Digest {
		return own, nil
	}
	var body []byte
	if _, err := c.row("SELECT body FROM packages WHERE digest = ?", []any{pin.Digest}, &body); err != nil {
		return nil, err
	}
	return schema.Parse("the stored package "+pin.Ref, body)
}

// Spaces lists the Spaces in which the View's principal may read.
func (v *View) Spaces() ([]string, error) {
	var names []string
	const query = "SELECT name, (SELECT body FROM controls WHERE space = id ORDER BY seq DESC LIMIT 1) FROM spaces ORDER BY id"
	err := v.Query(query, func(rows *sql.Rows) error {
		var name, body string
		if err := rows.Scan(&name, &body); err != nil {
			return err
		}
		ctl, err := v.session.store.loadControl(v.conn, body)
		if err == nil && ctl.allows(v.Principal(), PermitRead, "") {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// Install activates more packages. Those already active are left as they are.
func (tx *Tx) Install(packages ...*schema.Package) error {
	if err := tx.Require(PermitManageSchema); err != nil {
		return err
	}
	isNew := func(p *schema.Package) bool {
		return !slices.Contains(tx.control.Packages, packagePin{p.Ref, p.Digest})
	}
	if !slices.ContainsFunc(packages, isNew) {
		return nil
	}
	return tx.govern(PermitManageSchema, func(ctl *control) error {
		return ctl.activate(tx.conn, append(ctl.schema.Packages(), packages...))
	})
}
