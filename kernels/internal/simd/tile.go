package simd

// Offset returns where the first coordinate of point i lies among tiles. Each
// further coordinate, and then the weight, lies Lanes further on.
func Offset(i, dims int) int { return i/Lanes*TileSize(dims) + i%Lanes }

// Store writes point i.
func Store(tiles []float32, i int, position []float32, weight float32) {
	point := tiles[Offset(i, len(position)):]
	for d, x := range position {
		point[d*Lanes] = x
	}
	point[len(position)*Lanes] = weight
}

// Load reads point i.
func Load(tiles []float32, i int, position []float32) (weight float32) {
	point := tiles[Offset(i, len(position)):]
	for d := range position {
		position[d] = point[d*Lanes]
	}
	return point[len(position)*Lanes]
}
