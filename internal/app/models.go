package app

import "github.com/orrery/orrery/sim"

// ModelUse is what one model or stand-in did in one role of a run.
type ModelUse = sim.ModelUse
