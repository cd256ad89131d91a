package meta

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/nexus/internal/capsule"
	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/upkeep"
)

// supported gives each capability the permission that it takes.
var supported = map[string]store.Permission{
	"kql": store.PermitRead, "meta": store.PermitRead, "raw_paths": store.PermitRead, "structural_patterns": store.PermitRead,
	"cursors": store.PermitRead, "snapshot_tokens": store.PermitRead, "readonly_endpoint": store.PermitRead,
	"validate": store.PermitRead, "verify": store.PermitRead, "list_dependents": store.PermitRead,
	"belief": store.PermitProject, "belief_slot": store.PermitProject, "projection_ledger": store.PermitProject,
	"dependency_validity": store.PermitRead, "for_time": store.PermitProject, "keyword_search": store.PermitSearch,
	"historical_reads": store.PermitReadHistory, "historical_search": store.PermitReadHistory,
	"change_stream": store.PermitReadHistory, "transaction_lookup": store.PermitReadHistory,
	"capsule_export": store.PermitExport, "capsule_import_preview": store.PermitImport, "preview": store.PermitCreate,

	"kml": store.PermitCreate, "forward_references": store.PermitCreate, "ingestion_context": store.PermitCreate,
	"atomic_batch": store.PermitCreate, "serializable_transactions": store.PermitCreate, "idempotency": store.PermitCreate,
	"dry_run": store.PermitCreate, "assert": store.PermitAssert, "merge": store.PermitMergeIdentity,
	"retention": store.PermitManageRetention, "purge": store.PermitPurge, "payload_purge": store.PermitPurge,
}

// writing are the capabilities that a read-only endpoint lacks.
var writing = []string{
	"kml", "forward_references", "ingestion_context", "idempotency", "dry_run", "assert", "merge", "retention", "purge", "payload_purge",
}

var unsupported = []string{
	"artifact_handles", "ast_operations", "delta_capsules", "foreign_space_references", "hybrid_search",
	"kip_1_compatibility", "semantic_search", "signed_receipts", "streaming", "trust_weights",
}

// Supports reports whether the engine has a capability.
func Supports(capability string) bool { return supported[capability] != "" }

func (c *command) available() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(supported)), func(name string) bool {
		return !c.View.Allows(supported[name]) || c.host.Readonly && slices.Contains(writing, name)
	})
}

func (c *command) capabilities() object {
	return object{
		"supported": slices.Sorted(maps.Keys(supported)), "available": c.available(), "unsupported": unsupported,
		"profiles": []string{
			"KIP-Core", "KIP-Schema", "KIP-Epistemic", "KIP-Transactions", "KIP-KQL", "KIP-KML", "KIP-META", "KIP-Runtime", "KIP-Historical",
		},
		"memory_bundles": upkeep.Bundles(c.View.Schema()),
		"search_modes":   []string{"keyword"}, "functions": eval.Functions(), "limits": c.limits(),
	}
}

func (c *command) limits() object {
	return object{
		"request_bytes": wire.MaxBytes, "request_depth": wire.MaxDepth, "operations": wire.MaxOperations,
		"command_bytes": syntax.MaxBytes, "command_depth": syntax.MaxDepth, "patterns": syntax.MaxPatterns, "operators": syntax.MaxOperators,
		"elements_read": c.MaxReads, "steps": c.MaxReads * eval.StepsPerRead, "result_rows": eval.MaxRows, "result_bytes": eval.MaxResultBytes,
		"changes_per_transaction": store.MaxChanges, "element_bytes": store.MaxElementBytes, "payload_bytes": store.MaxPayloadBytes,
		"value_depth": store.MaxValueDepth, "capsule_bytes": capsule.MaxBytes, "capsule_records": capsule.MaxRecords,
		"idempotency_retention": "unbounded", "history_retention": "until purged",
	}
}
