package gpu

// Force stores the net pull on each query: dims sums for each.
func (p *Points) Force(sums []float64, queries []float32, eps float32) error {
	return p.sum(forceDirect, p.dims, sums, queries, eps)
}

// Field stores the potential at each anchor.
func (p *Points) Field(sums []float64, anchors []float32, eps float32) error {
	return p.sum(fieldDirect, 1, sums, anchors, eps)
}

func (p *Points) sum(op kernel, width int, sums []float64, queries []float32, eps float32) error {
	count := len(queries) / p.dims
	p.sums = resize(p.sums, len(p.pieces)*len(sums))
	err := p.each(func(i int, piece *piece, at buffer) error {
		row := p.sums[i*len(sums):]
		step := p.batch(piece, 4*width*max(piece.blocks, 2))
		for from := 0; from < count; from += step {
			to := min(from+step, count)
			if err := p.sumPiece(op, piece, at, row[from*width:to*width], queries[from*p.dims:to*p.dims], eps); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		copy(sums, addPairwise(p.sums, len(sums)))
	}
	return err
}

func (p *Points) sumPiece(op kernel, piece *piece, at buffer, sums []float64, queries []float32, eps float32) error {
	d, columns := p.device, len(sums)
	if err := d.queries.send(d.driver, bytesOf(queries)); err != nil {
		return err
	}
	if err := d.partial.fit(d.driver, 4*piece.blocks*columns); err != nil {
		return err
	}
	if err := d.spare.fit(d.driver, 8*ceilDiv(piece.blocks, combineRows)*columns); err != nil {
		return err
	}
	if err := p.sweep(op, piece, at, len(queries)/p.dims, eps); err != nil {
		return err
	}
	in, out := d.partial.buffer, d.spare.buffer
	for rows, narrow := piece.blocks, 1; rows > 1 || narrow == 1; narrow = 0 {
		left := ceilDiv(rows, combineRows)
		if err := p.launch(combine, ceilDiv(left*columns, combineThreads), combineThreads,
			in.argument(), integer(narrow), integer(rows), integer(columns), out.argument()); err != nil {
			return err
		}
		rows, in, out = left, out, in
	}
	return d.driver.read(bytesOf(sums), in)
}

// addPairwise adds rows of sums in place, as the contract does, and returns the total.
func addPairwise(sums []float64, width int) []float64 {
	for gap := width; gap < len(sums); gap *= 2 {
		for left := 0; left+gap < len(sums); left += 2 * gap {
			for i, right := range sums[left+gap:][:width] {
				sums[left+i] += right
			}
		}
	}
	return sums[:width]
}
