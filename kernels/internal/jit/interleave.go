package jit

import (
	"slices"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// A rough model of a processor, in cycles. It decides only the order of instructions, and never a result.
const (
	vectorsPerCycle = 4
	// patience is how long a wait the processor can fill by itself.
	patience = 8
	// lookahead is how many instructions further on one may be fetched from, which bounds the compiler's work.
	lookahead = 400
)

// latency is about how long an operation's result takes.
func latency(op formula.Op) float64 {
	switch op {
	case formula.Constant, formula.Slot:
		return 0
	case formula.Sqrt:
		return 20
	case formula.Div:
		return 14
	case formula.Select:
		return 5
	}
	return 3
}

// mostlyWaits reports whether a step's longest chains of operations take more time than all its
// operations would if none had to wait. More vectors in a group then repay having fewer values in registers.
func mostlyWaits(p *plan.Plan) bool {
	var waiting, operations float64
	for _, part := range p.Step {
		done, longest := map[*formula.Node]float64{}, 0.0
		for _, n := range formula.Order(formula.Stage{Set: part.Body}.Values()...) {
			done[n] = max(done[n.Args[0]], done[n.Args[1]], done[n.Args[2]]) + latency(n.Op)
			longest = max(longest, done[n])
		}
		waiting, operations = waiting+longest, operations+float64(len(done))
	}
	return waiting > operations
}

// interleave lets an instruction that would wait for its operands give way to later ones that would not.
// A processor does that too, but looks ahead by only a few dozen of them.
func interleave(code []instruction, s shape) []instruction {
	operands, users := dependencies(code)
	unplaced, unread, ready := make([]int, len(code)), make([]int, len(code)), make([]float64, len(code))
	var free []int // the instructions whose operands have all been placed, in their first order
	for i := range code {
		if unplaced[i], unread[i] = len(operands[i]), len(users[i]); unplaced[i] == 0 {
			free = append(free, i)
		}
	}
	var early []int // the values that were computed out of turn, and still hold a register
	sorted, now := make([]instruction, 0, len(code)), 0.0
	for len(free) > 0 {
		turn, best := free[0], 0
		early = slices.DeleteFunc(early, func(i int) bool { return unread[i] == 0 || i < turn })
		endsEarlyValue := func(at int) bool { return unread[at] == 1 && at > turn }
		for k, i := range free {
			if ready[free[best]] <= now+patience || i > turn+lookahead {
				break
			}
			if ready[i] < ready[free[best]] && (len(early) < s.values-2 || slices.ContainsFunc(operands[i], endsEarlyValue)) {
				best = k
			}
		}
		i := free[best]
		free, sorted, early = slices.Delete(free, best, best+1), append(sorted, code[i]), append(early, i)
		now = max(now+float64(s.group)/vectorsPerCycle, ready[i]-patience)
		for _, at := range operands[i] {
			unread[at]--
		}
		for _, user := range users[i] {
			ready[user] = max(ready[user], max(now, ready[i])+latency(code[i].node.Op))
			if unplaced[user]--; unplaced[user] == 0 {
				at, _ := slices.BinarySearch(free, user)
				free = slices.Insert(free, at, user)
			}
		}
	}
	return sorted
}

// dependencies lists for each instruction those whose results it reads, and those that read its own.
func dependencies(code []instruction) (operands, users [][]int) {
	operands, users = make([][]int, len(code)), make([][]int, len(code))
	index := make(map[*formula.Node]int, len(code))
	for i, in := range code {
		index[in.node] = i
		for _, arg := range in.args {
			if at, ok := index[arg]; ok && !slices.Contains(operands[i], at) {
				operands[i], users[at] = append(operands[i], at), append(users[at], i)
			}
		}
	}
	return operands, users
}
