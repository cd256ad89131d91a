package trace

import (
	"fmt"
	"reflect"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/internal/draft"
)

// Sweep is a sweep's results, column by column. A failed cell's metrics are NaN.
type Sweep struct {
	Design  string
	Seeds   []uint64 // a value for each cell, as are all the slices below
	Axes    []Axis
	Metrics []Metric
	Digests []string
	Errors  []string

	Indices []Sensitivity // for a Sobol design
}

// Axis is a parameter that a sweep varies. A switch is 0 or 1.
type Axis struct {
	Path, Unit  string
	Switch, Log bool
	Values      []float64
}

// Metric is something that a sweep measures.
type Metric struct {
	Name   string
	Values []float64
}

// Sensitivity is one Sobol index, with its 95% interval.
type Sensitivity struct {
	Metric    string  `parquet:"metric"    json:"metric"`
	Parameter string  `parquet:"parameter" json:"parameter"`
	Order     string  `parquet:"order"     json:"order"` // first or total
	Index     float64 `parquet:"index"     json:"index"`
	Low       float64 `parquet:"low"       json:"low"`
	High      float64 `parquet:"high"      json:"high"`
}

// Save writes a table with a row for each cell. A failed cell's metrics are null.
func (s *Sweep) Save(path string) error {
	var fields []reflect.StructField
	var cells []func(i int) any
	column := func(name string, value func(i int) any) {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprint("F", len(fields)), Type: reflect.TypeOf(value(0)), Tag: reflect.StructTag(fmt.Sprintf("parquet:%q", name)),
		})
		cells = append(cells, value)
	}
	column("cell", func(i int) any { return int64(i) })
	column("seed", func(i int) any { return s.Seeds[i] })
	for _, axis := range s.Axes {
		column(axis.Path, func(i int) any {
			if axis.Switch {
				return axis.Values[i] == 1
			}
			return axis.Values[i]
		})
	}
	for _, metric := range s.Metrics {
		column(metric.Name, func(i int) any {
			if s.Errors[i] != "" {
				return (*float64)(nil)
			}
			return &metric.Values[i]
		})
	}
	column("digest", func(i int) any { return s.Digests[i] })
	column("error", func(i int) any { return s.Errors[i] })

	file, err := draft.Create(path)
	if err != nil {
		return err
	}
	row := reflect.New(reflect.StructOf(fields))
	writer := parquet.NewWriter(file, writerOptions(parquet.SchemaOf(row.Interface()), parquet.MaxRowsPerRowGroup(groupRows))...)
	for i := range s.Seeds {
		for f, value := range cells {
			row.Elem().Field(f).Set(reflect.ValueOf(value(i)))
		}
		if err := writer.Write(row.Interface()); err != nil {
			return file.Finish(err)
		}
	}
	return file.Finish(writer.Close())
}
