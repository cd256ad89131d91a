package jit

import (
	"math/big"
	"slices"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// An instruction computes a node, or else stores its one operand in a slot.
type instruction struct {
	node *formula.Node
	args []*formula.Node
	// comparison is set in a Select that makes its own. It then has four operands, of which the first two are compared.
	comparison formula.Op
	// zeroed is set in such a Select if it gives zero, or else the Min or the Max of its last two operands.
	zeroed bool
	slot   int
}

// order lists a block's instructions. A slot is stored once its old value has had its last use.
func order(block plan.Block, s shape) []instruction {
	operands := func(n *formula.Node) (args []*formula.Node, comparison formula.Op) {
		if test := n.Args[0]; s.fusesComparison && zeroesAnExtreme(n) {
			return []*formula.Node{test.Args[0], test.Args[1], n.Args[2].Args[0], n.Args[2].Args[1]}, test.Op
		} else if s.fusesComparison && n.Op == formula.Select && test.Op.Compares() {
			return []*formula.Node{test.Args[0], test.Args[1], n.Args[1], n.Args[2]}, test.Op
		}
		return n.Operands(), 0
	}
	depth := map[*formula.Node]int{}
	for _, n := range formula.Order(formula.Stage{Set: block}.Values()...) {
		depth[n] = 1 + max(depth[n.Args[0]], depth[n.Args[1]], depth[n.Args[2]])
	}

	var computed []instruction
	ready, lastRead := map[*formula.Node]int{}, map[int]int{} // as counts of instructions
	var visit func(*formula.Node)
	visit = func(n *formula.Node) {
		if n.Op <= formula.Slot || ready[n] > 0 {
			return
		}
		args, comparison := operands(n)
		// The deepest operand goes first, so that few values wait in registers.
		for _, arg := range slices.SortedStableFunc(slices.Values(args), func(a, b *formula.Node) int { return depth[b] - depth[a] }) {
			visit(arg)
		}
		computed = append(computed, instruction{node: n, args: args, comparison: comparison, zeroed: s.fusesComparison && zeroesAnExtreme(n)})
		ready[n] = len(computed)
	}
	for _, set := range readersFirst(block) {
		visit(set.Value)
	}

	if s.width > 1 {
		computed = interleave(computed, s)
	}
	for i, in := range computed {
		ready[in.node] = i + 1
		for _, arg := range in.args {
			if arg.Op == formula.Slot {
				lastRead[int(arg.Word)] = i + 1
			}
		}
	}
	stores := map[int][]instruction{}
	for _, set := range block {
		at := max(ready[set.Value], lastRead[set.Slot])
		stores[at] = append(stores[at], instruction{args: []*formula.Node{set.Value}, slot: set.Slot})
	}
	all := stores[0]
	for i, in := range computed {
		all = append(append(all, in), stores[i+1]...)
	}
	return all
}

// zeroesAnExtreme reports whether a node is "a < b ? 0 : min(c, d)" or the like, as in holding a level within its range.
func zeroesAnExtreme(n *formula.Node) bool {
	return n.Op == formula.Select && n.Args[0].Op.Compares() && n.Args[1].Op == formula.Constant && n.Args[1].Word == 0 &&
		(n.Args[2].Op == formula.Min || n.Args[2].Op == formula.Max)
}

// readersFirst sorts assignments so that few of them read a slot that an earlier one assigns.
func readersFirst(block plan.Block) (sorted plan.Block) {
	// What each node reads is a set of bits, one for each assignment.
	reads, assignment := map[*formula.Node]*big.Int{nil: new(big.Int)}, map[int]int{}
	for i, set := range block {
		assignment[set.Slot] = i
	}
	for _, n := range formula.Order(formula.Stage{Set: block}.Values()...) {
		bits := new(big.Int).Or(reads[n.Args[0]], reads[n.Args[1]])
		if i, assigned := assignment[int(n.Word)]; assigned && n.Op == formula.Slot {
			bits.SetBit(bits, i, 1)
		}
		reads[n] = bits.Or(bits, reads[n.Args[2]])
	}
	readers := map[int]int{}
	count := func(set formula.Assignment, change int) {
		for i, other := range block {
			if other != set && reads[set.Value].Bit(i) == 1 {
				readers[other.Slot] += change
			}
		}
	}
	for _, set := range block {
		count(set, 1)
	}
	for left := slices.Clone(block); len(left) > 0; {
		next := slices.MinFunc(left, func(a, b formula.Assignment) int { return readers[a.Slot] - readers[b.Slot] })
		sorted, left = append(sorted, next), slices.DeleteFunc(left, func(set formula.Assignment) bool { return set == next })
		count(next, -1)
	}
	return sorted
}
