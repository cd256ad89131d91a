package cell

import "fmt"

// Doubt is a cell that cannot be read, or not in one way alone.
type Doubt struct {
	Row   int
	Cell  string
	Cause string // goes on from the cell's name, and says what to do
}

func (d *Doubt) Error() string { return fmt.Sprintf("%.60q %s", d.Cell, d.Cause) }

// In is Error for a cell of a named column.
func (d *Doubt) In(column string) string {
	return fmt.Sprintf("%.60q in column %q %s", d.Cell, column, d.Cause)
}
