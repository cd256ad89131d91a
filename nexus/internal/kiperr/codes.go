package kiperr

// Code is a stable name from the specification's error registry (§87).
type Code string

// The registry, by category.
const (
	InvalidSyntax           Code = "InvalidSyntax"
	InvalidIdentifier       Code = "InvalidIdentifier"
	DuplicateLocalHandle    Code = "DuplicateLocalHandle"
	DuplicateMutationTarget Code = "DuplicateMutationTarget"

	InvalidRequestEnvelope     Code = "InvalidRequestEnvelope"
	UnsupportedProtocolVersion Code = "UnsupportedProtocolVersion"
	UnsupportedCapability      Code = "UnsupportedCapability"
	UnsupportedIsolation       Code = "UnsupportedIsolation"
	LanguageMismatch           Code = "LanguageMismatch"
	ReadonlyViolation          Code = "ReadonlyViolation"

	SchemaSymbolNotFound        Code = "SchemaSymbolNotFound"
	SchemaSymbolAmbiguous       Code = "SchemaSymbolAmbiguous"
	SchemaFieldNotFound         Code = "SchemaFieldNotFound"
	SchemaPackageUnavailable    Code = "SchemaPackageUnavailable"
	SchemaEnvironmentChanged    Code = "SchemaEnvironmentChanged"
	HistoricalSchemaUnavailable Code = "HistoricalSchemaUnavailable"
	TypeMismatch                Code = "TypeMismatch"
	ConstraintViolation         Code = "ConstraintViolation"

	NotFoundOrNotVisible       Code = "NotFoundOrNotVisible"
	ReferenceError             Code = "ReferenceError"
	StructuralReferenceInvalid Code = "StructuralReferenceInvalid"
	IdentitySelectorRequired   Code = "IdentitySelectorRequired"
	NameIdentityForbidden      Code = "NameIdentityForbidden"
	IdentityConflict           Code = "IdentityConflict"
	ClientKeyConflict          Code = "ClientKeyConflict"
	IdentityMergeConflict      Code = "IdentityMergeConflict"

	ImmutableField              Code = "ImmutableField"
	EpistemicRevisionRequired   Code = "EpistemicRevisionRequired"
	EvidenceCorrectionRequired  Code = "EvidenceCorrectionRequired"
	InvalidLifecycleTransition  Code = "InvalidLifecycleTransition"
	RetractionNotAuthorized     Code = "RetractionNotAuthorized"
	SupersessionMismatch        Code = "SupersessionMismatch"
	EvidenceCorrectionConflict  Code = "EvidenceCorrectionConflict"
	ActivityTerminal            Code = "ActivityTerminal"
	ProjectionTargetUnbound     Code = "ProjectionTargetUnbound"
	ProjectionTargetUnbounded   Code = "ProjectionTargetUnbounded"
	ProjectionNotAuthorized     Code = "ProjectionNotAuthorized"
	ProjectionPolicyUnavailable Code = "ProjectionPolicyUnavailable"

	Unauthenticated                Code = "Unauthenticated"
	NotAuthorized                  Code = "NotAuthorized"
	RequiresApproval               Code = "RequiresApproval"
	RequiresStrongerAuthentication Code = "RequiresStrongerAuthentication"
	ActorBindingRequired           Code = "ActorBindingRequired"
	ProtectedSystemField           Code = "ProtectedSystemField"
	ProtectedGovernanceField       Code = "ProtectedGovernanceField"
	ProtectedSchemaState           Code = "ProtectedSchemaState"
	LegalHoldConflict              Code = "LegalHoldConflict"
	PurgeDenied                    Code = "PurgeDenied"

	VersionConflict       Code = "VersionConflict"
	PreconditionFailed    Code = "PreconditionFailed"
	SerializationConflict Code = "SerializationConflict"
	IdempotencyConflict   Code = "IdempotencyConflict"
	TransactionUnknown    Code = "TransactionUnknown"
	OutcomeUnknown        Code = "OutcomeUnknown"
	TransactionTooLarge   Code = "TransactionTooLarge"

	HistoricalSnapshotUnavailable Code = "HistoricalSnapshotUnavailable"
	CursorMismatch                Code = "CursorMismatch"
	CursorTypeMismatch            Code = "CursorTypeMismatch"
	CursorExpired                 Code = "CursorExpired"
	CursorInvalidated             Code = "CursorInvalidated"
	ChangeCursorExpired           Code = "ChangeCursorExpired"
	ChangeCursorInvalid           Code = "ChangeCursorInvalid"

	SearchModeUnsupported       Code = "SearchModeUnsupported"
	SearchIndexUnavailable      Code = "SearchIndexUnavailable"
	HistoricalSearchUnavailable Code = "HistoricalSearchUnavailable"

	ArtifactUnavailable     Code = "ArtifactUnavailable"
	ArtifactTooLarge        Code = "ArtifactTooLarge"
	ArtifactParseError      Code = "ArtifactParseError"
	DigestMismatch          Code = "DigestMismatch"
	ProofInvalid            Code = "ProofInvalid"
	SignerUnknown           Code = "SignerUnknown"
	BlobUnavailable         Code = "BlobUnavailable"
	CapsuleValidationFailed Code = "CapsuleValidationFailed"
	ImportPreviewConflict   Code = "ImportPreviewConflict"

	ResourceExhausted   Code = "ResourceExhausted"
	ResultLimitExceeded Code = "ResultLimitExceeded"
	ExecutionTimeout    Code = "ExecutionTimeout"
	RateLimited         Code = "RateLimited"

	InternalError Code = "InternalError"
)

var registry = []struct {
	category string
	codes    []Code
}{
	{"syntax", []Code{
		InvalidSyntax, InvalidIdentifier, DuplicateLocalHandle, DuplicateMutationTarget,
	}},
	{"protocol", []Code{
		InvalidRequestEnvelope, UnsupportedProtocolVersion, UnsupportedCapability, UnsupportedIsolation,
		LanguageMismatch, ReadonlyViolation,
	}},
	{"schema", []Code{
		SchemaSymbolNotFound, SchemaSymbolAmbiguous, SchemaFieldNotFound, SchemaPackageUnavailable,
		SchemaEnvironmentChanged, HistoricalSchemaUnavailable, TypeMismatch, ConstraintViolation,
	}},
	{"data", []Code{
		NotFoundOrNotVisible, ReferenceError, StructuralReferenceInvalid, IdentitySelectorRequired,
		NameIdentityForbidden, IdentityConflict, ClientKeyConflict, IdentityMergeConflict,
	}},
	{"epistemic", []Code{
		ImmutableField, EpistemicRevisionRequired, EvidenceCorrectionRequired, InvalidLifecycleTransition,
		RetractionNotAuthorized, SupersessionMismatch, EvidenceCorrectionConflict, ActivityTerminal,
		ProjectionTargetUnbound, ProjectionTargetUnbounded, ProjectionNotAuthorized, ProjectionPolicyUnavailable,
	}},
	{"governance", []Code{
		Unauthenticated, NotAuthorized, RequiresApproval, RequiresStrongerAuthentication,
		ActorBindingRequired, ProtectedSystemField, ProtectedGovernanceField, ProtectedSchemaState,
		LegalHoldConflict, PurgeDenied,
	}},
	{"transaction", []Code{
		VersionConflict, PreconditionFailed, SerializationConflict, IdempotencyConflict,
		TransactionUnknown, OutcomeUnknown, TransactionTooLarge,
	}},
	{"history", []Code{
		HistoricalSnapshotUnavailable, CursorMismatch, CursorTypeMismatch, CursorExpired,
		CursorInvalidated, ChangeCursorExpired, ChangeCursorInvalid,
	}},
	{"search", []Code{
		SearchModeUnsupported, SearchIndexUnavailable, HistoricalSearchUnavailable,
	}},
	{"artifact", []Code{
		ArtifactUnavailable, ArtifactTooLarge, ArtifactParseError, DigestMismatch,
		ProofInvalid, SignerUnknown, BlobUnavailable, CapsuleValidationFailed,
		ImportPreviewConflict,
	}},
	{"resource", []Code{
		ResourceExhausted, ResultLimitExceeded, ExecutionTimeout, RateLimited,
	}},
	{"system", []Code{
		InternalError,
	}},
}
