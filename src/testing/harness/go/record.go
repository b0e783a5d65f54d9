package proofmarkcalls

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// These are for each function, and for its calls from tests and from other code apart.
const (
	mostRecorded = 300
	mostExamined = 3000
)

// Read before any test can clear the environment.
var folder = os.Getenv("PROOFMARK_CALLS")

type source struct {
	entry  int
	origin string
}

var recording = struct {
	sync.Mutex
	examined map[source]int
	recorded map[source]int
	lines    map[string]bool
}{examined: map[source]int{}, recorded: map[source]int{}, lines: map[string]bool{}}

// Function describes an instrumented function.
type Function struct {
	Entry      int
	Package    string
	Callee     string // A Value, as JSON.
	IsVariadic bool
}

// Record notes a call of the function that calls it. It takes pointers to the parameters, which keep their types.
func (f Function) Record(parameters ...interface{}) {
	if folder == "" {
		return
	}
	from := source{f.Entry, "source"}
	if _, file, _, _ := runtime.Caller(2); strings.HasSuffix(file, "_test.go") {
		from.origin = "test"
	}
	recording.Lock()
	defer recording.Unlock()
	recording.examined[from]++
	if recording.examined[from] > mostExamined || recording.recorded[from] >= mostRecorded {
		return
	}
	line := toJSON(f.describe(from.origin, parameters))
	if recording.lines[line] {
		return
	}
	recording.lines[line] = true
	recording.recorded[from]++
	name := filepath.Join(folder, strconv.Itoa(os.Getpid()))
	// A test that has used up the descriptors, say, must still go on as it would.
	if file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600); err == nil {
		file.WriteString(line + "\n")
		file.Close()
	}
}

func (f Function) describe(origin string, parameters []interface{}) (line object) {
	reason := refusalOf(func() { line = object{"entry": f.Entry, "origin": origin, "call": f.call(parameters)} })
	if reason != nil {
		return object{"entry": f.Entry, "unrecorded": fmt.Sprint(reason)}
	}
	return line
}

func (f Function) call(parameters []interface{}) object {
	w := &writer{scope: scope(f.Package)}
	args := []object{}
	for i, parameter := range parameters {
		v := reflect.ValueOf(parameter).Elem()
		if f.IsVariadic && i == len(parameters)-1 {
			args = append(args, object{"kind": "list", "type": "..." + w.nameOf(v.Type().Elem()), "items": w.items(v)})
		} else {
			args = append(args, w.value(v))
		}
	}
	return object{"kind": "call", "callee": json.RawMessage(f.Callee), "args": args}
}

func toJSON(value object) string {
	text, _ := json.Marshal(value)
	return string(text)
}
