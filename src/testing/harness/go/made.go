package proofmarkcalls

// A value with private fields is written down as the call of the constructor that made it, so that each version of
// the code builds its own. It is recognised by its contents, which also shows that nothing has changed it since.

import (
	"fmt"
	"reflect"
	"sort"
	"strings"
)

const mostMakings = 5000

// making is a call of a constructor.
type making struct {
	call         object
	givesPointer bool
}

// made is guarded by the lock of recording.
var made = struct {
	count      int
	byContents map[reflect.Type]map[string]making
}{byContents: map[reflect.Type]map[string]making{}}

// Making takes pointers to a constructor's parameters. What it returns is deferred, with a pointer to the result.
func (f Function) Making(parameters ...interface{}) func(result interface{}) {
	recording.Lock()
	defer recording.Unlock()
	var call object
	if made.count++; folder != "" && made.count <= mostMakings {
		refusalOf(func() { call = f.call(parameters) })
	}
	return func(result interface{}) {
		v := reflect.ValueOf(result).Elem()
		if call == nil || v.IsZero() {
			return
		}
		recording.Lock()
		defer recording.Unlock()
		value := reflect.Indirect(v)
		if made.byContents[value.Type()] == nil {
			made.byContents[value.Type()] = map[string]making{}
		}
		refusalOf(func() {
			contents := (&writer{scope: scope(f.Package)}).contents(value)
			made.byContents[value.Type()][contents] = making{call, v.Kind() == reflect.Ptr}
		})
	}
}

// remade writes a value, or a pointer to one, as a constructor's call. The type "*" stands for following a pointer.
func (w *writer) remade(v reflect.Value) (written object, isKnown bool) {
	value := reflect.Indirect(v)
	if !value.IsValid() || made.byContents[value.Type()] == nil || isPlain(value.Type(), map[reflect.Type]bool{}) {
		return nil, false
	}
	found, isKnown := made.byContents[value.Type()][(&writer{scope: w.scope}).contents(value)]
	switch isPointer := v.Kind() == reflect.Ptr; {
	case !isKnown || found.givesPointer == isPointer:
		w.count(len(toJSON(found.call)) / 50)
		return found.call, isKnown
	case isPointer:
		return holder(w.nameOf(v.Type()), found.call), true
	}
	return holder("*", found.call), true
}

// contents reads private fields too, and runs none of the project's code.
func (w *writer) contents(v reflect.Value) string {
	w.count(1)
	var parts []string
	switch kind := v.Kind(); kind {
	case reflect.Struct:
		w.refuseShared(v.Type())
		for i := 0; i < v.NumField(); i++ {
			parts = append(parts, w.contents(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len(); i++ {
			parts = append(parts, w.contents(v.Index(i)))
		}
	case reflect.Map:
		for each := v.MapRange(); each.Next(); {
			parts = append(parts, w.contents(each.Key())+":"+w.contents(each.Value()))
		}
		sort.Strings(parts)
	case reflect.Ptr, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		isOwn := kind == reflect.Ptr && !strings.Contains(w.nameOf(v.Type()), ".")
		if v.IsNil() {
			return "nil"
		} else if kind == reflect.Interface || isOwn {
			return v.Elem().Type().String() + w.contents(v.Elem())
		}
		// Another package's object, such as a compiled pattern, is known by its address.
		return fmt.Sprint(v.Pointer())
	case reflect.String:
		return fmt.Sprintf("%q", v.String())
	default:
		return (&printer{}).show(v, 0)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// refuseShared keeps from reading a struct with a lock, which other goroutines may be writing to.
func (w *writer) refuseShared(t reflect.Type) {
	for i := 0; i < t.NumField(); i++ {
		if name := strings.TrimPrefix(t.Field(i).Type.String(), "*"); strings.HasPrefix(name, "sync.") {
			w.refuse(t)
		}
	}
}
