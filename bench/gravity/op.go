package gravity

const (
	batchSize  = 64
	anchors    = 512
	vectorDims = 384
)

// structure is what an operation runs on.
type structure int

const (
	onPoints structure = iota
	onIndex
	onVectors
)

// op is an operation to time.
type op struct {
	name, title string
	on          structure
	perCall     int // queries or anchors
}

var (
	opRead  = op{"read", "Bare read", onPoints, 1}
	opTopK  = op{"topk", "Top-k by scan", onPoints, 1}
	opBatch = op{"topk-batch", "Top-k in batches of 64", onPoints, batchSize}
	opIndex = op{"topk-index", "Top-k by index", onIndex, 1}
	opChurn = op{"topk-churn", "Top-k by index, after an insert and ten changes of weight", onIndex, 1}
	opForce = op{"force", "Net force", onPoints, 1}
	opField = op{"field", "Field at 512 anchors", onPoints, anchors}
	opDot   = op{"dot", "Top-k by dot product in 384 dimensions", onVectors, 1}

	ops = []op{opRead, opTopK, opBatch, opIndex, opChurn, opForce, opField, opDot}
)

// unit returns how many queries a row's time is for. A whole field counts as one.
func (o op) unit() int {
	if o == opField {
		return anchors
	}
	return 1
}

func (o op) sums() bool { return o == opForce || o == opField }

// family returns the operation whose answers these must equal.
func (o op) family() op {
	if o == opBatch || o == opIndex {
		return opTopK
	}
	return o
}
