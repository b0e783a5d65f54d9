// Package proofmarkswitch turns one mutant on, and logs the switches that tests pass. It has to build with old versions of Go.
package proofmarkswitch

import (
	"os"
	"strconv"
)

// The toolchain fills these in.
const (
	highestID = 0
	strayLog  = ""
)

// As the active mutant, this turns none on and logs every switch.
const observing = -1

var (
	active, log = start()
	isLogged    [highestID + 1]bool
)

// A process that a test starts without our variables cannot be given a mutant, so it logs what it reaches elsewhere.
func start() (int, *os.File) {
	name := os.Getenv("PROOFMARK_SWITCH_LOG")
	id, err := strconv.Atoi(os.Getenv("PROOFMARK_MUTANT"))
	if err != nil || name == "" {
		id, name = observing, strayLog
	}
	file, _ := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0600)
	return id, file
}

// On reports whether a mutant is the active one. It takes no lock, which would hide races from the race detector.
//
//go:norace
func On(id int) bool {
	if (id == active || active == observing) && !isLogged[id] {
		isLogged[id] = true
		log.WriteString(strconv.Itoa(id) + "\n")
	}
	return id == active
}

// Text switches a string literal.
func Text(id int, mutated, original string) string {
	if On(id) {
		return mutated
	}
	return original
}

// Enter starts a test's part of the log.
//
//go:norace
func Enter(test string) {
	if active == observing {
		isLogged = [highestID + 1]bool{}
		log.WriteString(test + "\n")
	}
}
