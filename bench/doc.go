// Package bench measures Orrery beside its peers, in one run on one machine. The
// gravity kernels' benchmark is in the subpackage gravity.
package bench
