package store

// Baseline is the identity of the one projection policy.
func Baseline() Policy { return baseline }

// BaselineRules are the numbers of that policy, by name.
func BaselineRules() map[string]any {
	return map[string]any{
		"sufficient_score": sufficient, "material_score": material,
		"unstated_confidence": unstatedConfidence, "score_semantics": scoreSemantics,
	}
}
