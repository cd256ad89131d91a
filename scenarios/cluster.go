package scenarios

import "github.com/orrery/orrery/scenarios/internal/jobs"

// Cluster runs the cells of a sweep or a ladder on other machines. Package cluster has one.
type Cluster = jobs.Cluster
