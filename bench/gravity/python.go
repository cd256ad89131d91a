package gravity

import (
	"context"
	"embed"
	"encoding/binary"
	"encoding/json"
	"math"

	"github.com/orrery/orrery/bench/internal/python"
)

//go:embed peers/*.py
var scripts embed.FS

const pythonNeeds = "numpy, numba, scipy and faiss-cpu"

// server is the process that runs the peers. peers/serve.py has the other half
// of the conversation.
type server struct{ *python.Process }

type request map[string]any

type reply struct {
	Missing, Version string
	Seconds          float64
	Answers          []float64
}

func startServer(ctx context.Context) (*server, error) {
	// The scripts share work among threads themselves, so NumPy's BLAS must not.
	p, err := python.Start(ctx, python.Script{Files: scripts, Path: "peers/serve.py", Needs: pythonNeeds, Env: []string{"OPENBLAS_NUM_THREADS=1"}})
	if err != nil {
		return nil, err
	}
	return &server{p}, nil
}

func (s *server) ask(r request) (answer reply, err error) {
	err = s.Ask(r, &answer)
	return answer, err
}

// send gives the peers an array, which fill makes a row at a time.
func (s *server) send(name string, rows, columns int, fill func(i int, row []float32)) error {
	err := json.NewEncoder(s.In).Encode(request{"do": "load", "name": name, "shape": []int{rows, columns}})
	row, raw := make([]float32, columns), make([]byte, 4*columns)
	for i := 0; i < rows && err == nil; i++ {
		fill(i, row)
		for j, x := range row {
			binary.NativeEndian.PutUint32(raw[4*j:], math.Float32bits(x))
		}
		_, err = s.In.Write(raw)
	}
	return s.Hear(&reply{}) // which reports a failure to write
}
