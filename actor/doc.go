// Package actor is the mind's equations, as a domain for package world: the Mind
// Protocol's inner life and Helix's physics. It is pure. It has no IO, clock,
// goroutine or shared variable, and holds handles and numbers, never text.
//
// Package sim drives it. A program that brings its own mind needs only [State],
// [Mind] and the names of the actions that a mind may propose.
//
// A tick goes: [BeginTick], [ApplyDrift], [ApplyResonance], the event's action if
// there is one, and then whatever [State.Due] asks for until it asks for nothing.
package actor
