// Package exact has elementary functions and random numbers that give the same
// bits on every processor.
//
// The standard library's do not: math.Exp changes bits with the CPU's FMA
// support, and the compiler fuses x*y+z on some targets. Here every product is
// rounded by an explicit conversion, which forbids fusing, and only operations
// that IEEE 754 defines exactly are used. "Exact" means repeatable; results lie
// within a few units in the last place of the true value.
package exact
