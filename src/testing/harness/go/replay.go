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
// Among many calls only a sample is, until one proves unsteady. A difference is always confirmed in a short list.
const (
	shortList   = 500
	sampleEvery = 10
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
	repeatsAll := len(lines) <= shortList
	for at, line := range lines {
		result := func() string { return toJSON(outcome(scope(packageName), function, line)) }
		start := time.Now()
		first := result()
		if (repeatsAll || at%sampleEvery == 0) && !isSteady(first, result, start) {
			repeatsAll = true
			first = toJSON(object{"kind": "skipped", "reason": "its results do not repeat"})
		}
		fmt.Println(mark + first)
	}
	os.Exit(0)
}

func isSteady(first string, result func() string, start time.Time) bool {
	for i := 1; i < mostRepeats && time.Since(start) < repeatFor; i++ {
		if result() != first {
			return false
		}
	}
	return true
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
