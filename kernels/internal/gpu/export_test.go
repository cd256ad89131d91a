package gpu

import "testing"

// EachDevice is eachDevice, for the tests that go through package kernels.
func EachDevice(t *testing.T, test func(*testing.T, *Device)) { eachDevice(t, test) }
