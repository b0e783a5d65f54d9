package proofmarkcalls

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

const (
	mostShownParts = 100000
	deepestShown   = 20
	longestText    = 2000
)

// printer shows values as their callers can see them.
type printer struct {
	scope
	parts int
	// isInexact is set once the text is no longer an expression that equals the value.
	isInexact bool
}

func (p *printer) inexact(text string) string {
	p.isInexact = true
	return text
}

// list joins the texts of several values, and puts a checksum in place of the end of a long one.
func (p *printer) list(values []reflect.Value) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, p.show(v, 0))
	}
	text := strings.Join(texts, ", ")
	if len(text) > longestText {
		return p.inexact(fmt.Sprintf("%s… (checksum %x)", text[:longestText], crc32.ChecksumIEEE([]byte(text))))
	}
	return text
}

func (p *printer) show(v reflect.Value, depth int) string {
	if p.parts++; p.parts > mostShownParts || depth > deepestShown {
		return p.inexact("…")
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case isFloat(kind) && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return p.inexact(numeral(v))
	case isInt(kind) || isUint(kind) || isFloat(kind):
		return numeral(v)
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return fmt.Sprint(v.Complex())
	case kind == reflect.Struct:
		return p.structure(v, depth)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		return p.collection(v, depth)
	case kind != reflect.Uintptr && v.IsNil():
		return "nil"
	case kind == reflect.Interface:
		// A literal would not have the type that the interface holds.
		return p.inexact(p.show(v.Elem(), depth+1))
	case kind == reflect.Ptr && v.Elem().Kind() == reflect.Struct:
		return "&" + p.show(v.Elem(), depth+1)
	case kind == reflect.Ptr:
		return p.inexact("&" + p.show(v.Elem(), depth+1))
	default:
		return p.inexact("<" + kind.String() + ">")
	}
}

// typeOf leaves out the name of a private type, which a change is free to rename.
func (p *printer) typeOf(v reflect.Value) string {
	t := v.Type()
	for t.Name() == "" && t.Kind() != reflect.Struct && t.Kind() != reflect.Interface && t.Kind() != reflect.Func {
		t = t.Elem()
	}
	if t.PkgPath() != "" && !unicode.IsUpper([]rune(t.Name())[0]) {
		return p.inexact("")
	}
	return p.nameOf(v.Type())
}

// A nil slice or map is shown like an empty one, as Go's own style guide would have callers treat it.
func (p *printer) collection(v reflect.Value, depth int) string {
	if v.Len() == 0 {
		return p.inexact(p.typeOf(v) + "{}")
	}
	if isBytes(v.Type()) {
		return p.typeOf(v) + "(" + strconv.Quote(string(v.Bytes())) + ")"
	}
	var parts []string
	if v.Kind() == reflect.Map {
		for each := v.MapRange(); each.Next(); {
			parts = append(parts, p.show(each.Key(), depth+1)+": "+p.show(each.Value(), depth+1))
		}
		sort.Strings(parts)
	} else {
		for i := 0; i < v.Len() && p.parts <= mostShownParts; i++ {
			parts = append(parts, p.show(v.Index(i), depth+1))
		}
	}
	return p.typeOf(v) + "{" + strings.Join(parts, ", ") + "}"
}

// structure shows the exported fields that are set and, where others are hidden, how the value describes itself.
func (p *printer) structure(v reflect.Value, depth int) string {
	var parts []string
	hides := false
	for i := 0; i < v.NumField(); i++ {
		if field := v.Type().Field(i); field.PkgPath != "" {
			hides = true
		} else if !isEmpty(v.Field(i)) {
			parts = append(parts, field.Name+": "+p.show(v.Field(i), depth+1))
		} else if !v.Field(i).IsZero() {
			p.isInexact = true
		}
	}
	if hides {
		parts = append(parts, p.inexact(describe(v)))
	}
	return p.typeOf(v) + "{" + strings.Join(parts, ", ") + "}"
}

func isEmpty(v reflect.Value) bool {
	return v.IsZero() || ((v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0)
}

func describe(v reflect.Value) string {
	if !v.CanAddr() {
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		v = copied
	}
	switch described := v.Addr().Interface(); described.(type) {
	case error, fmt.Stringer:
		return strconv.Quote(fmt.Sprint(described))
	}
	return "…"
}
