// Package meta answers the commands that describe, list, search, verify,
// validate, preview and export. None of them changes anything (§63.2).
package meta

import (
	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/search"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Host is what a command needs of the runtime. Neither Read nor Rehearse may be
// called inside the other. An empty space is the request's own.
type Host struct {
	// Read lends a scope over the operation's snapshot and parameters.
	Read func(space string, read func(*eval.Scope) error) error
	// Rehearse runs a transaction in full, and then undoes it.
	Rehearse func(space string, write func(*eval.Scope, *store.Tx) error) (store.Receipt, error)
	// Raw returns a parameter's JSON as the request spelled it.
	Raw      func(name string) []byte
	Index    *search.Index
	Readonly bool
}

type object = map[string]any

// command is one META command under way.
type command struct {
	*eval.Scope
	*syntax.Meta
	host   Host
	parsed syntax.Parsed
	result eval.Result
	// then, if set, gives the result once the snapshot has been let go.
	then func() (any, error)
}

type handler func(*command) (any, error)

// handlers are found by verb and topic, or else by verb alone.
var handlers = map[string]handler{
	"DESCRIBE PRIMER":                (*command).primer,
	"DESCRIBE PROTOCOL":              func(*command) (any, error) { return protocol(), nil },
	"DESCRIBE EXECUTION CONTEXT":     func(c *command) (any, error) { return c.executionContext(), nil },
	"DESCRIBE CAPABILITIES":          func(c *command) (any, error) { return c.capabilities(), nil },
	"DESCRIBE PROJECTION CAPABILITY": (*command).projectionCapability,
	"DESCRIBE EPISTEMIC POLICY":      (*command).policy,
	"DESCRIBE ERROR":                 (*command).errorCode,

	"DESCRIBE SPACE":  (*command).space,
	"DESCRIBE TRUST":  (*command).trust,
	"DESCRIBE ACCESS": (*command).access,

	"DESCRIBE SCHEMA ENVIRONMENT": (*command).environment,
	"DESCRIBE PACKAGE":            (*command).describePackage,
	"DESCRIBE COMPATIBILITY":      (*command).compatibility,
	"DESCRIBE":                    (*command).symbol,

	"DESCRIBE TRANSACTION":                    (*command).transaction,
	"DESCRIBE TRANSACTION BY IDEMPOTENCY KEY": (*command).outcome,
	"DESCRIBE SNAPSHOT":                       (*command).snapshot,
	"SNAPSHOT":                                (*command).snapshot,
	"HISTORY":                                 (*command).history,
	"CHANGES":                                 (*command).changes,

	"LIST":   (*command).list,
	"SEARCH": (*command).search,

	"VERIFY RECEIPT":        (*command).verifyReceipt,
	"VERIFY BLOB":           (*command).verifyBlob,
	"VERIFY CHECKPOINT":     (*command).verifyCheckpoint,
	"VERIFY SCHEMA PACKAGE": (*command).verifyPackage,

	"VALIDATE KQL":            (*command).validateCommand,
	"VALIDATE KML":            (*command).validateCommand,
	"VALIDATE SCHEMA PACKAGE": (*command).validatePackage,
	"PREVIEW KML":             (*command).preview,

	"EXPORT CAPSULE":         (*command).export,
	"DESCRIBE CAPSULE":       (*command).describeCapsule,
	"VERIFY CAPSULE":         (*command).verifyCapsule,
	"VALIDATE CAPSULE":       (*command).validateImport,
	"VALIDATE IMPORT PLAN":   (*command).validateImport,
	"PREVIEW IMPORT CAPSULE": (*command).previewImport,
}

// Run answers a META command.
func Run(host Host, parsed syntax.Parsed) (eval.Result, error) {
	c := &command{Meta: parsed.Command.(*syntax.Meta), host: host, parsed: parsed}
	handle := handlers[c.Verb+" "+c.Topic]
	if handle == nil {
		handle = handlers[c.Verb]
	}
	err := host.Read("", func(scope *eval.Scope) (err error) {
		c.Scope = scope
		if err = scope.AsOf(c.Meta.AsOf); err == nil {
			c.result.Value, err = handle(c)
		}
		return err
	})
	if err == nil && c.then != nil {
		c.result.Value, err = c.then()
	}
	return c.result, err
}
