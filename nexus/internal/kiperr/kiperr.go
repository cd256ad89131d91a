// Package kiperr is the one error type of the Nexus: a KIP error code, a
// message and a hint.
package kiperr

import (
	"errors"
	"fmt"
	"slices"
)

// Error is a refusal or failure with its KIP code.
type Error struct {
	Code    Code
	Message string
	Hint    string         // what to do about it
	Details map[string]any // for programs
	cause   error
}

// New formats an error as fmt.Errorf does, %w included.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return fmt.Sprintf("%s: %s", e.Code, e.Message)
	}
	return fmt.Sprintf("%s: %s; %s", e.Code, e.Message, e.Hint)
}

func (e *Error) Unwrap() error { return e.cause }

// BadInput reports whether the request is at fault, rather than the machine.
func (e *Error) BadInput() bool {
	switch e.Code {
	case InternalError, OutcomeUnknown, SerializationConflict, ExecutionTimeout, ResourceExhausted, RateLimited:
		return false
	}
	return true
}

// Category is the error's family on the wire (§86.2).
func (e *Error) Category() string {
	for _, group := range registry {
		if slices.Contains(group.codes, e.Code) {
			return group.category
		}
	}
	return "system"
}

// Retry is the error's retry class on the wire (§86.3).
func (e *Error) Retry() string {
	switch e.Code {
	case SerializationConflict, RateLimited, SearchIndexUnavailable:
		return "safe_same_request"
	case VersionConflict, PreconditionFailed, SchemaEnvironmentChanged, ImportPreviewConflict:
		return "requires_refresh"
	case Unauthenticated, NotAuthorized, RequiresApproval, RequiresStrongerAuthentication, ActorBindingRequired,
		RetractionNotAuthorized, ProjectionNotAuthorized, LegalHoldConflict, PurgeDenied, SignerUnknown:
		return "requires_authority"
	case HistoricalSnapshotUnavailable, CursorExpired, CursorInvalidated, ChangeCursorExpired:
		return "requires_new_snapshot"
	case ArtifactUnavailable, BlobUnavailable, DigestMismatch:
		return "requires_reacquire_artifact"
	case OutcomeUnknown:
		return "outcome_lookup_required"
	case InternalError, ProtectedSystemField, ProtectedGovernanceField, ProtectedSchemaState:
		return "non_retryable"
	}
	return "requires_different_input"
}

// From returns the *Error in err's chain, or wraps err as an InternalError.
// err must not be nil.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New(InternalError, "%w", err)
}

// CodeOf returns err's code, which is empty for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return From(err).Code
}
