package upkeep

import "github.com/orrery/orrery/nexus/internal/schema"

func defines(env *schema.Environment, kind schema.Kind, names ...string) bool {
	for _, name := range names {
		if _, err := env.Resolve(kind, name); err != nil {
			return false
		}
	}
	return true
}

func maintainable(env *schema.Environment) bool {
	return defines(env, schema.Facet, "Attrition", "TrialRecord") && defines(env, schema.ConceptType, "SleepTask", "Watch")
}

// Bundles lists the capability bundles that the Brain can honour under a schema.
func Bundles(env *schema.Environment) []string {
	bundles := []string{"exchange"}
	if defines(env, schema.ConceptType, "Person", "Thing", "Commitment", "Experience") {
		bundles = []string{"basic", "experience", "exchange"}
	}
	if maintainable(env) {
		bundles = append(bundles, "learning", "durable")
	}
	return bundles
}
