package proofmarkcalls

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"time"
)

// The other side is compiled-calls.ts.
const mark = "\nproofmark-outcome:"

// A result that rests on the order of a map often comes out the same twice, so a quick call is made many times.
const (
	mostRepeats = 12
	repeatFor   = 10 * time.Millisecond
)

var (
	errorType = reflect.TypeOf((*error)(nil)).Elem()
	offered   = map[string]reflect.Value{}
)

// Offer makes a function callable under a key.
func Offer(key string, function interface{}) {
	offered[key] = reflect.ValueOf(function)
}

// Serve calls the function that the program's argument names, once for each line of the input, and then exits.
func Serve(packageName string) {
	function, isBuilt := offered[os.Args[1]]
	if !isBuilt {
		os.Exit(0)
	}
	debug.SetMaxStack(64 << 20)
	var lines []string
	input := bufio.NewScanner(os.Stdin)
	for input.Buffer(nil, 1<<24); input.Scan(); {
		lines = append(lines, input.Text())
	}
	fmt.Println(mark)
	for _, line := range lines {
		fmt.Println(mark + steadyOutcome(scope(packageName), function, line))
	}
	os.Exit(0)
}

func steadyOutcome(s scope, function reflect.Value, line string) string {
	start := time.Now()
	first := toJSON(outcome(s, function, line))
	for i := 1; i < mostRepeats && time.Since(start) < repeatFor; i++ {
		if toJSON(outcome(s, function, line)) != first {
			return toJSON(object{"kind": "skipped", "reason": "its results do not repeat"})
		}
	}
	return first
}

func outcome(s scope, function reflect.Value, line string) object {
	args, fit := argumentsFor(function.Type(), line)
	if !fit {
		return object{"kind": "skipped", "reason": "the arguments do not fit its parameters"}
	}
	before := (&printer{scope: s}).list(args)
	result := attempt(s, function, args)
	if after := (&printer{scope: s}).list(args); after != before {
		result["changed"] = after
	}
	return result
}

func attempt(s scope, function reflect.Value, args []reflect.Value) (result object) {
	defer func() {
		if cause := recover(); result == nil {
			result = object{"kind": "threw", "text": fmt.Sprintf("panic: %.2000v", fmt.Sprint(cause))}
		}
	}()
	results := invoke(function, args)
	if last := len(results) - 1; last >= 0 && results[last].Type() == errorType {
		if !results[last].IsNil() {
			return object{"kind": "threw", "text": fmt.Sprintf("error: %.2000v", results[last].Interface())}
		}
		results = results[:last]
	}
	if len(results) == 0 {
		return object{"kind": "returned", "text": "nothing"}
	}
	p := &printer{scope: s}
	shown := object{"kind": "returned", "text": p.list(results)}
	if !p.isInexact {
		shown["isLiteral"] = true
	}
	return shown
}

func invoke(function reflect.Value, args []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(args)
	}
	return function.Call(args)
}
