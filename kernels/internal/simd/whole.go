package simd

func shortDotGo(a, b []int16) (sum int32) {
	for i := 0; i < len(a); i += 4 {
		x, y := (*[4]int16)(a[i:]), (*[4]int16)(b[i:])
		sum += int32(x[0])*int32(y[0]) + int32(x[1])*int32(y[1]) + int32(x[2])*int32(y[2]) + int32(x[3])*int32(y[3])
	}
	return sum
}

// lookupGo joins each pair of tables, and so looks up a byte at a time.
func lookupGo(tiles, tables []byte, middle, scale float32, out []float32) {
	var joined [SketchGroup][256]byte
	rows := len(tables) / 32
	clear(out)
	for first := 0; first < rows; first += SketchGroup {
		for r := range joined {
			pair := (*[32]byte)(tables[32*(first+r):])
			for b := range joined[r] {
				joined[r][b] = pair[b&15] + pair[16+b>>4&15]
			}
		}
		for at := 0; at < len(out); at += SketchTile {
			var sums [SketchTile]uint16
			for r := 0; r < SketchGroup; r += 4 {
				x, t := (*[4 * SketchTile]byte)(tiles[at*rows+(first+r)*SketchTile:]), (*[4][256]byte)(joined[r:])
				for i := range sums {
					sums[i] += uint16(t[0][x[i]] + t[1][x[SketchTile+i]] + t[2][x[2*SketchTile+i]] + t[3][x[3*SketchTile+i]])
				}
			}
			for i, sum := range sums {
				out[at+i] += float32(sum)
			}
		}
	}
	for i, sum := range out {
		out[i] = (sum - middle) * scale
	}
}
