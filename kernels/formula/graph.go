package formula

import (
	"maps"
	"math"
)

// Graph makes nodes, and makes each only once, so equal subexpressions are shared.
// The zero Graph is ready for use. A Graph is not safe for concurrent use.
type Graph struct{ nodes map[Node]*Node }

// Node is an operation with its operands. It never changes.
type Node struct {
	Op    Op
	Args  [3]*Node // nil after the last
	Word  uint64
	graph *Graph
}

// Size is the number of nodes made so far.
func (g *Graph) Size() int { return len(g.nodes) }

// Number returns a constant.
func (g *Graph) Number(x float64) *Node { return g.Bits(math.Float64bits(x)) }

// Bits returns a constant, given as a word.
func (g *Graph) Bits(word uint64) *Node { return g.intern(Node{Op: Constant, Word: word}) }

// Bool returns a constant condition.
func (g *Graph) Bool(holds bool) *Node { return g.Bits(condition(holds)) }

// Slot returns the value of a slot.
func (g *Graph) Slot(index int) *Node { return g.intern(Node{Op: Slot, Word: uint64(index)}) }

func (g *Graph) intern(n Node) *Node {
	n.graph = g
	if known := g.nodes[n]; known != nil {
		return known
	}
	if g.nodes == nil {
		g.nodes = map[Node]*Node{}
	}
	made := new(n)
	g.nodes[n] = made
	return made
}

// node returns an operation, or something simpler that has the same bits.
func (g *Graph) node(op Op, word uint64, args [3]*Node) *Node {
	words, constant := [3]uint64{1: word}, true
	for i, arg := range args {
		if arg != nil {
			words[i], constant = arg.Word, constant && arg.Op == Constant
		}
	}
	a, b := args[0], args[1]
	switch {
	case constant && op.Applicable():
		return g.Bits(Apply(op, words[0], words[1], words[2]))
	case constant && op == Neg:
		return g.Number(-a.Value())
	case op == Select && (a.isWord(allOnes) || b == args[2]):
		return b
	case op == Select && a.isWord(0):
		return args[2]
	case op == Select && a.Op == Xor && a.Args[1].isWord(allOnes):
		return a.Args[0].Select(args[2], b)
	case op.Commutes() && a.Op == Constant:
		return g.node(op, word, [3]*Node{b, a})
	case (op == Mul || op == Div) && b.Is(1), op == Sub && b.isWord(0),
		op == And && b.isWord(allOnes), op == Or && b.isWord(0):
		return a
	case op == Div && b.Op == Constant && hasExactInverse(b.Value()):
		return a.Times(1 / b.Value())
	case op == And && b.isWord(0), op == Or && b.isWord(allOnes):
		return b
	}
	return g.intern(Node{Op: op, Args: args, Word: word})
}

// hasExactInverse reports whether x and 1/x are both powers of two.
func hasExactInverse(x float64) bool {
	fraction, exponent := math.Frexp(math.Abs(x))
	return fraction == 0.5 && exponent > -1000 && exponent < 1000
}

// Operands returns the node's operands.
func (n *Node) Operands() []*Node {
	count := 0
	for count < len(n.Args) && n.Args[count] != nil {
		count++
	}
	return n.Args[:count]
}

// Value is a constant's number.
func (n *Node) Value() float64 { return math.Float64frombits(n.Word) }

// Is reports whether the node is a given constant.
func (n *Node) Is(x float64) bool { return n.Op == Constant && n.Value() == x }

func (n *Node) isWord(word uint64) bool { return n.Op == Constant && n.Word == word }

// With returns the node's operation on other operands.
func (n *Node) With(args [3]*Node) *Node { return n.graph.node(n.Op, n.Word, args) }

// Unary returns an operation on the node alone.
func (n *Node) Unary(op Op) *Node { return n.graph.node(op, 0, [3]*Node{n}) }

// Binary returns an operation on the node and another.
func (n *Node) Binary(op Op, m *Node) *Node { return n.graph.node(op, 0, [3]*Node{n, m}) }

// Add returns n + m.
func (n *Node) Add(m *Node) *Node { return n.Binary(Add, m) }

// Sub returns n − m.
func (n *Node) Sub(m *Node) *Node { return n.Binary(Sub, m) }

// Mul returns n · m.
func (n *Node) Mul(m *Node) *Node { return n.Binary(Mul, m) }

// Div returns n / m.
func (n *Node) Div(m *Node) *Node { return n.Binary(Div, m) }

// Plus returns n + x.
func (n *Node) Plus(x float64) *Node { return n.Add(n.graph.Number(x)) }

// Times returns n · x.
func (n *Node) Times(x float64) *Node { return n.Mul(n.graph.Number(x)) }

// Less returns the condition n < m.
func (n *Node) Less(m *Node) *Node { return n.Binary(Less, m) }

// And returns the condition that both hold.
func (n *Node) And(m *Node) *Node { return n.Binary(And, m) }

// Or returns the condition that either holds.
func (n *Node) Or(m *Node) *Node { return n.Binary(Or, m) }

// Not returns the opposite condition.
func (n *Node) Not() *Node { return n.Binary(Xor, n.graph.Bool(true)) }

// Select returns yes where the condition n holds, and otherwise no.
func (n *Node) Select(yes, no *Node) *Node { return n.graph.node(Select, 0, [3]*Node{n, yes, no}) }

// Clamp returns n held between two limits. A NaN stays one.
func (n *Node) Clamp(low, high float64) *Node {
	return n.graph.Number(low).Binary(Max, n.graph.Number(high).Binary(Min, n))
}

func (n *Node) shift(op Op, bits uint64) *Node { return n.graph.node(op, bits, [3]*Node{n}) }

// Rewriter returns a function that copies nodes, of any graph, into this one from the leaves up.
// It calls replace with each copy, and uses the answer in its place.
func (g *Graph) Rewriter(replace func(*Node) *Node) func(*Node) *Node {
	done := map[*Node]*Node{nil: nil}
	var rewrite func(*Node) *Node
	rewrite = func(n *Node) *Node {
		if result, ok := done[n]; ok {
			return result
		}
		if n.Op <= Slot {
			done[n] = replace(g.intern(*n))
		} else if copied := g.node(n.Op, n.Word, [3]*Node{rewrite(n.Args[0]), rewrite(n.Args[1]), rewrite(n.Args[2])}); copied.Op == n.Op {
			done[n] = replace(copied)
		} else {
			done[n] = copied // it was simplified to something that has been replaced already
		}
		return done[n]
	}
	return rewrite
}

// Substituter returns a function that copies nodes into this graph, with other nodes in the place of some slots.
func (g *Graph) Substituter(slots map[int]*Node) func(*Node) *Node {
	return g.Rewriter(func(n *Node) *Node {
		if n.Op == Slot && slots[int(n.Word)] != nil {
			return slots[int(n.Word)]
		}
		return n
	})
}

// Replacer returns a function that rebuilds nodes with others, of the same graph, in the place of
// some of their parts. It does not look inside a part that it replaces.
func Replacer(parts map[*Node]*Node) func(*Node) *Node {
	done := maps.Clone(parts)
	var replace func(*Node) *Node
	replace = func(n *Node) *Node {
		if n == nil || done[n] == nil && n.Op <= Slot {
			return n
		} else if done[n] == nil {
			done[n] = n.With([3]*Node{replace(n.Args[0]), replace(n.Args[1]), replace(n.Args[2])})
		}
		return done[n]
	}
	return replace
}

// Order lists the nodes that some roots need, each after its operands.
func Order(roots ...*Node) (order []*Node) {
	seen := map[*Node]bool{nil: true}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, arg := range n.Args {
			visit(arg)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// Reads returns the slots that some roots read.
func Reads(roots ...*Node) map[int]bool {
	slots := map[int]bool{}
	for _, n := range Order(roots...) {
		if n.Op == Slot {
			slots[int(n.Word)] = true
		}
	}
	return slots
}
