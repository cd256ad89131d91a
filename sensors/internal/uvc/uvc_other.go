//go:build !linux

package uvc

import "errors"

// Read finds no axis: only Linux offers them without a driver of the maker's.
func (Device) Read(Axis) (Control, bool) { return Control{}, false }

// Set fails, since Read finds no axis.
func (Device) Set(Axis, int32) error { return errors.ErrUnsupported }
