package gpu

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/kernels/internal/gpu/source"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// Points is a device's copy of a point set. Its calls come one at a time.
type Points struct {
	device  *Device
	dims    int
	variant source.Variant
	pieces  []piece

	// Kept between calls, so that a query allocates nothing.
	sums            []float64
	found, ceilings []uint64
}

// A piece is some whole blocks. All but the last have the same power of two, so
// that each piece's sum is a node of the contract's tree.
type piece struct {
	first, blocks int       // first is a slot
	tiles         []float32 // on the host
	home          scratch   // empty if the piece must be sent for each call
}

// NewPoints returns an empty set of points of 1 to 64 dimensions.
func (d *Device) NewPoints(dims int) (*Points, error) {
	p := d.points(dims)
	if err := d.checks[p.variant](); err != nil {
		return nil, err
	}
	return p, nil
}

func (d *Device) points(dims int) *Points {
	if dims == 8 {
		return &Points{device: d, dims: dims, variant: source.Eight}
	}
	return &Points{device: d, dims: dims, variant: source.Wide}
}

func (p *Points) blockFloats() int { return (p.dims + 1) * simd.Block }

// Load replaces the points with n in the tiles of package simd. As many as fit
// stay on the device. The rest are sent again for each call, so the tiles must
// not change before the next Load. After an error there are no points.
func (p *Points) Load(tiles []float32, n int) error {
	return p.device.do(func() error {
		err := p.unload()
		if err == nil {
			err = p.place(tiles[:ceilDiv(n, simd.Lanes)*simd.TileSize(p.dims)])
		}
		if err != nil {
			return errors.Join(err, p.unload())
		}
		return nil
	})
}

func (p *Points) place(tiles []float32) error {
	d, blockBytes := p.device, 4*p.blockFloats()
	blocks := ceilDiv(len(tiles), p.blockFloats())
	room, err := d.room(blockBytes)
	if err != nil {
		return err
	}
	pieceBytes := d.stagingBytes()
	if blocks <= room/blockBytes {
		pieceBytes = min(maxPieceBytes, d.maxBuffer)
	}
	step := floorPower(pieceBytes / blockBytes)
	for first := 0; first < blocks; first += step {
		p.pieces = append(p.pieces, piece{
			first: first * simd.Block, blocks: min(step, blocks-first),
			tiles: tiles[first*p.blockFloats() : min((first+step)*p.blockFloats(), len(tiles))],
		})
		last := &p.pieces[len(p.pieces)-1]
		if room -= last.blocks * blockBytes; room < 0 {
			continue
		}
		err := p.send(last, &last.home)
		d.resident += last.home.bytes
		if err != nil {
			return fmt.Errorf("%w; if its memory is short, set %s to the MiB that Orrery may use", err, memoryVariable)
		}
	}
	return nil
}

// send copies a piece to the device and has it arranged there.
func (p *Points) send(piece *piece, to *scratch) error {
	d := p.device
	if err := to.fit(d.driver, 4*piece.blocks*p.blockFloats()); err != nil {
		return err
	}
	if err := d.driver.write(to.buffer, bytesOf(piece.tiles)); err != nil {
		return err
	}
	return p.launch(arrange, piece.blocks, sweepThreads, to.argument(), integer(len(piece.tiles)), integer(p.dims))
}

// each calls visit for every piece in turn, with the piece on the device.
func (p *Points) each(visit func(i int, piece *piece, at buffer) error) error {
	return p.device.do(func() error {
		if len(p.pieces) == 0 {
			return errors.New("no points are loaded")
		}
		for i := range p.pieces {
			piece := &p.pieces[i]
			at := &piece.home
			if at.bytes == 0 {
				at = &p.device.staging
				if err := p.send(piece, at); err != nil {
					return err
				}
			}
			if err := visit(i, piece, at.buffer); err != nil {
				return err
			}
		}
		return nil
	})
}

// Read has the device read every point once and do nothing with it: the floor
// for the time of a scan.
func (p *Points) Read() error {
	d := p.device
	p.found = resize(p.found, 1)
	return p.each(func(_ int, piece *piece, at buffer) error {
		if err := d.result.fit(d.driver, 4); err != nil {
			return err
		}
		never := integer(0x7fc00000)
		if err := p.launch(readAll, piece.blocks, sweepThreads, at.argument(), integer(p.dims), never, d.result.argument()); err != nil {
			return err
		}
		return d.driver.read(bytesOf(p.found)[:4], d.result.buffer)
	})
}

// Close frees the points' memory on the device.
func (p *Points) Close() error { return p.device.do(p.unload) }

func (p *Points) unload() (err error) {
	for i := range p.pieces {
		p.device.resident -= p.pieces[i].home.bytes
		err = errors.Join(err, p.pieces[i].home.release(p.device.driver))
	}
	p.pieces = nil
	return err
}
