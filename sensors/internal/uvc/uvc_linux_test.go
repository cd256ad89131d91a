package uvc

import (
	"os"
	"testing"
	"unsafe"
)

// A request's number holds the size of its argument.
func TestStructuresHaveTheKernelsSizes(t *testing.T) {
	if q, s := unsafe.Sizeof(query{}), unsafe.Sizeof(setting{}); q != queryControl>>16&0x3fff || s != setControl>>16&0x3fff {
		t.Errorf("sizes %d and %d", q, s)
	}
}

func TestWhatIsNoCameraHasNoAxis(t *testing.T) {
	if _, has := Device(os.DevNull).Read(Pan); has || Device(os.DevNull).Set(Pan, 0) == nil {
		t.Error("it pans")
	}
}
