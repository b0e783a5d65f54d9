package proofmarkcalls

import (
	"encoding/json"
	"path"
	"reflect"
	"strconv"
	"strings"
)

// expression is a Value as it is read.
type expression struct {
	Kind    string
	Type    string
	Text    string
	Value   interface{}
	Items   []expression
	Entries [][2]expression
	Callee  struct{ File, Name string }
	Args    []expression
}

var basicTypes = []interface{}{
	false, "", 0, int8(0), int16(0), int32(0), int64(0),
	uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0),
}

// typeNamed finds a type that is made only of the language's own. Reflection cannot look up any other by its name.
func typeNamed(name string) reflect.Type {
	switch {
	case name == "byte":
		return reflect.TypeOf(byte(0))
	case name == "interface{}":
		return reflect.TypeOf(basicTypes).Elem()
	case strings.HasPrefix(name, "[]"):
		if item := typeNamed(name[2:]); item != nil {
			return reflect.SliceOf(item)
		}
	case strings.HasPrefix(name, "map["):
		parts := strings.SplitN(name[4:], "]", 2)
		if key, item := typeNamed(parts[0]), typeNamed(parts[1]); key != nil && item != nil {
			return reflect.MapOf(key, item)
		}
	}
	for _, sample := range basicTypes {
		if t := reflect.TypeOf(sample); t.Name() == name {
			return t
		}
	}
	return nil
}

// argumentsFor builds fresh arguments from a line of JSON. It fails if they are not of the function's types.
func argumentsFor(function reflect.Type, line string) (args []reflect.Value, fit bool) {
	// Reflection panics on every misfit, and so does build.
	defer func() { fit = recover() == nil }()
	var expressions []expression
	must(json.Unmarshal([]byte(line), &expressions))
	return buildArguments(function, expressions), true
}

func buildArguments(function reflect.Type, expressions []expression) (args []reflect.Value) {
	require(len(expressions) == function.NumIn())
	for i, e := range expressions {
		args = append(args, build(e, function.In(i)))
	}
	return args
}

func build(e expression, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch e.Kind {
	case "boolean":
		v.SetBool(e.Value.(bool))
	case "number":
		setNumber(v, e.Text)
	case "string":
		if isBytes(t) {
			v.SetBytes([]byte(e.Value.(string)))
		} else {
			v.SetString(e.Value.(string))
		}
	case "call":
		v.Set(construct(e))
	case "list":
		if e.Type == "*" {
			return build(e.Items[0], reflect.PtrTo(t)).Elem()
		}
		setItems(v, e)
	case "map":
		setEntries(v, e.Entries)
	default:
		require(e.Text == "nil" && v.IsNil())
	}
	return v
}

func construct(e expression) reflect.Value {
	constructor := offered[path.Dir(e.Callee.File)+":"+e.Callee.Name]
	results := invoke(constructor, buildArguments(constructor.Type(), e.Args))
	last := results[len(results)-1]
	hasFailed := (last.Type() == errorType && !last.IsNil()) || (last.Kind() == reflect.Bool && !last.Bool())
	require(!hasFailed && !results[0].IsZero())
	return results[0]
}

func setNumber(v reflect.Value, text string) {
	switch bits := v.Type().Bits(); {
	case isInt(v.Kind()):
		number, err := strconv.ParseInt(text, 10, bits)
		must(err)
		v.SetInt(number)
	case isUint(v.Kind()):
		number, err := strconv.ParseUint(text, 10, bits)
		must(err)
		v.SetUint(number)
	default:
		number, err := strconv.ParseFloat(text, bits)
		must(err)
		v.SetFloat(number)
	}
}

func setItems(v reflect.Value, e expression) {
	switch t := v.Type(); t.Kind() {
	case reflect.Ptr:
		v.Set(build(e.Items[0], t.Elem()).Addr())
	case reflect.Interface:
		held := e.Items[0]
		if held.Kind == "boolean" {
			held.Type = "bool"
		}
		v.Set(build(held, typeNamed(held.Type)))
	default:
		isLeftOut := len(e.Items) == 0 && strings.HasPrefix(e.Type, "...")
		if t.Kind() == reflect.Slice && !isLeftOut {
			v.Set(reflect.MakeSlice(t, len(e.Items), len(e.Items)))
		}
		require(v.Len() == len(e.Items))
		for i, item := range e.Items {
			v.Index(i).Set(build(item, t.Elem()))
		}
	}
}

func setEntries(v reflect.Value, entries [][2]expression) {
	if t := v.Type(); t.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(t))
		for _, entry := range entries {
			v.SetMapIndex(build(entry[0], t.Key()), build(entry[1], t.Elem()))
		}
		return
	}
	for _, entry := range entries {
		field := v.FieldByName(entry[0].Value.(string))
		field.Set(build(entry[1], field.Type()))
	}
}

func must(err error) { require(err == nil) }

func require(fits bool) {
	if !fits {
		panic("misfit")
	}
}
