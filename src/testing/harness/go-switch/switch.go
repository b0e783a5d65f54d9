// Package proofmarkswitch turns mutants on, and logs the switches that tests pass. It has to build with old versions of Go.
package proofmarkswitch

import (
	"os"
	"runtime/debug"
	"strconv"
	"strings"
)

// The toolchain fills these in.
const (
	highestID = 0
	strayLog  = ""
)

// In place of a list of mutants, this turns none on and logs every switch.
const observing = "-1"

var (
	isActive, isObserving, log = start()
	isLogged                   [highestID + 1]bool
)

// A process that a test starts without our variables cannot be given a mutant, so it logs what it reaches elsewhere.
func start() ([highestID + 1]bool, bool, *os.File) {
	// This is Go's own limit on 32-bit systems. A mutant that recurses without end would otherwise take a gigabyte.
	debug.SetMaxStack(250000000)
	ids, name := os.Getenv("PROOFMARK_MUTANT"), os.Getenv("PROOFMARK_SWITCH_LOG")
	if ids == "" || name == "" {
		ids, name = observing, strayLog
	}
	var active [highestID + 1]bool
	for _, word := range strings.Split(ids, ",") {
		if id, err := strconv.Atoi(word); err == nil && id > 0 && id <= highestID {
			active[id] = true
		}
	}
	file, _ := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0600)
	return active, ids == observing, file
}

// On reports whether a mutant is active. It takes no lock, which would hide races from the race detector.
//
//go:norace
func On(id int) bool {
	if (isActive[id] || isObserving) && !isLogged[id] {
		isLogged[id] = true
		log.WriteString(strconv.Itoa(id) + "\n")
	}
	return isActive[id]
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
	if isObserving {
		isLogged = [highestID + 1]bool{}
		log.WriteString(test + "\n")
	}
}
