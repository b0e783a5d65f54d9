// Package proofmarkcalls records the calls that Go functions receive, and makes them again.
// It is compiled within the project's module, so it keeps to what the oldest go.mod allows.
package proofmarkcalls

import (
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// object is a Value or an Outcome of src/core/behaviour/value.ts.
type object = map[string]interface{}

var nilValue = object{"kind": "code", "text": "nil"}

const mostRecordedParts = 2000

func isInt(kind reflect.Kind) bool   { return kind >= reflect.Int && kind <= reflect.Int64 }
func isUint(kind reflect.Kind) bool  { return kind >= reflect.Uint && kind <= reflect.Uint64 }
func isFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem() == reflect.TypeOf(byte(0))
}

// isPlain tells whether a caller could write values of a type as literals. A private field may have an invariant
// that an invented value would break.
func isPlain(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return true
	}
	seen[t] = true
	switch kind := t.Kind(); kind {
	case reflect.Slice, reflect.Array, reflect.Ptr:
		return isPlain(t.Elem(), seen)
	case reflect.Map:
		return isPlain(t.Key(), seen) && isPlain(t.Elem(), seen)
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			if field := t.Field(i); field.PkgPath != "" || !isPlain(field.Type, seen) {
				return false
			}
		}
		return true
	case reflect.Interface:
		return t.NumMethod() == 0
	default:
		return kind == reflect.Bool || kind == reflect.String || isInt(kind) || isUint(kind) || isFloat(kind)
	}
}

// scope is the name of the package whose function is called.
type scope string

// nameOf gives a type as code in that package would write it.
func (s scope) nameOf(t reflect.Type) string {
	if t.Name() != "" {
		return strings.TrimPrefix(t.String(), string(s)+".")
	}
	switch t.Kind() {
	case reflect.Ptr:
		return "*" + s.nameOf(t.Elem())
	case reflect.Slice:
		if isBytes(t) {
			return "[]byte"
		}
		return "[]" + s.nameOf(t.Elem())
	case reflect.Array:
		return "[" + strconv.Itoa(t.Len()) + "]" + s.nameOf(t.Elem())
	case reflect.Map:
		return "map[" + s.nameOf(t.Key()) + "]" + s.nameOf(t.Elem())
	}
	return strings.Replace(t.String(), " {}", "{}", -1)
}

// unrecordable is what a writer panics with. It completes "It was not compared, because ...".
type unrecordable string

// writer writes down the arguments of one call.
type writer struct {
	scope
	parts int
}

// refusalOf gives the reason why some writing was given up, if it was.
func refusalOf(write func()) (reason interface{}) {
	defer func() { reason = recover() }()
	write()
	return nil
}

func (w *writer) refuse(t reflect.Type) object {
	panic(unrecordable("it takes " + w.nameOf(t) + ", which is not a plain value"))
}

func (w *writer) count(parts int) {
	if w.parts += parts; w.parts > mostRecordedParts {
		panic(unrecordable("its arguments are too large to record"))
	}
}

// holder writes a pointer or an interface, as a fixed list of the one value that it holds.
func holder(name string, held object) object {
	return object{"kind": "list", "type": name, "items": []object{held}, "isFixed": true}
}

func (w *writer) value(v reflect.Value) object {
	w.count(1)
	if call, isKnown := w.remade(v); isKnown {
		return call
	}
	kind, name := v.Kind(), w.nameOf(v.Type())
	switch {
	case kind == reflect.Bool:
		return object{"kind": "boolean", "value": v.Bool()}
	case isInt(kind) || isUint(kind) || isFloat(kind):
		return object{"kind": "number", "type": name, "text": numeral(v), "isInteger": !isFloat(kind)}
	case kind == reflect.String:
		return w.text(v.String(), name)
	case kind == reflect.Array:
		return object{"kind": "list", "type": name, "items": w.items(v), "isFixed": true}
	case kind == reflect.Struct:
		return object{"kind": "map", "type": name, "entries": w.fields(v), "isFixed": true}
	case kind == reflect.Complex64 || kind == reflect.Complex128 || kind == reflect.Uintptr:
	case v.IsNil():
		return nilValue
	case isBytes(v.Type()) && utf8.Valid(v.Bytes()):
		return w.text(string(v.Bytes()), name)
	case kind == reflect.Slice:
		return object{"kind": "list", "type": name, "items": w.items(v)}
	case kind == reflect.Map:
		return object{"kind": "map", "type": name, "entries": w.entries(v)}
	case kind == reflect.Interface && typeNamed(w.nameOf(v.Elem().Type())) != v.Elem().Type():
		return w.refuse(v.Elem().Type())
	case kind == reflect.Interface || kind == reflect.Ptr:
		return holder(name, w.value(v.Elem()))
	}
	return w.refuse(v.Type())
}

func (w *writer) text(text, name string) object {
	w.count(len(text) / 10)
	if !utf8.ValidString(text) {
		panic(unrecordable("it is given a string that is not UTF-8"))
	}
	return object{"kind": "string", "type": name, "value": text}
}

func (w *writer) items(v reflect.Value) []object {
	items := []object{}
	for i := 0; i < v.Len(); i++ {
		items = append(items, w.value(v.Index(i)))
	}
	return items
}

// fields gives none for a struct with private fields, which a caller can write only as its zero value.
func (w *writer) fields(v reflect.Value) [][2]object {
	w.refuseShared(v.Type())
	fields := [][2]object{}
	for i := 0; i < v.NumField(); i++ {
		if v.Type().Field(i).PkgPath != "" {
			if !v.IsZero() {
				w.refuse(v.Type())
			}
			return [][2]object{}
		}
		name := object{"kind": "string", "value": v.Type().Field(i).Name}
		fields = append(fields, [2]object{name, w.value(v.Field(i))})
	}
	return fields
}

func (w *writer) entries(v reflect.Value) [][2]object {
	w.count(v.Len())
	entries := [][2]object{}
	for each := v.MapRange(); each.Next(); {
		entries = append(entries, [2]object{w.value(each.Key()), w.value(each.Value())})
	}
	sort.Slice(entries, func(i, j int) bool { return toJSON(entries[i][0]) < toJSON(entries[j][0]) })
	return entries
}

func numeral(v reflect.Value) string {
	switch {
	case isInt(v.Kind()):
		return strconv.FormatInt(v.Int(), 10)
	case isUint(v.Kind()):
		return strconv.FormatUint(v.Uint(), 10)
	case math.IsInf(v.Float(), 1):
		return "Infinity"
	case math.IsInf(v.Float(), -1):
		return "-Infinity"
	case math.Abs(v.Float()) >= 1 && math.Abs(v.Float()) < 1e15:
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	}
	return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
}
