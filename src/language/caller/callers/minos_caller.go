// Calls a student's functions. `wire.rs` has the format of the two files.
package main

// Renamed, so that no name of the student's can clash with one.
import (
	minosHex "encoding/hex"
	minosFmt "fmt"
	minosOs "os"
	minosReflect "reflect"
	minosStrconv "strconv"
	minosStrings "strings"
	minosUnsafe "unsafe"
)

// By index; nil for one that is not defined.
var minosFunctions []interface{}
var minosWords []string

func minosNext() string {
	word := minosWords[0]
	minosWords = minosWords[1:]
	return word
}

func minosRead(into minosReflect.Value) {
	// This reaches fields whose names start in lower case too.
	into = minosReflect.NewAt(into.Type(), minosUnsafe.Pointer(into.UnsafeAddr())).Elem()
	if into.Kind() == minosReflect.Ptr && minosWords[0] != "n" {
		into.Set(minosReflect.New(into.Type().Elem()))
		minosRead(into.Elem())
		return
	}
	word := minosNext()
	number, _ := minosStrconv.ParseInt(word[1:], 10, 64)
	bytes, _ := minosHex.DecodeString(word[1:])
	switch kind := into.Kind(); {
	case word == "n":
	case kind == minosReflect.Float64 || kind == minosReflect.Float32:
		real, _ := minosStrconv.ParseFloat(word[1:], 64)
		into.SetFloat(real)
	case word[0] == 's' && (kind == minosReflect.Int32 || kind == minosReflect.Uint8):
		into.Set(minosReflect.ValueOf([]rune(string(bytes))[0]).Convert(into.Type()))
	case word[0] == 's':
		into.Set(minosReflect.ValueOf(string(bytes)).Convert(into.Type()))
	case word[0] == 'b':
		into.SetBool(number == 1)
	case word[0] == 'm':
		into.Set(minosReflect.MakeMap(into.Type()))
		for ; number > 0; number-- {
			key, value := minosNew(into.Type().Key()), minosNew(into.Type().Elem())
			into.SetMapIndex(key, value)
		}
	case word[0] == 'l' || word[0] == 't':
		if kind == minosReflect.Slice {
			into.Set(minosReflect.MakeSlice(into.Type(), int(number), int(number)))
		}
		for at := 0; at < int(number); at++ {
			minosRead(minosItem(into, at))
		}
	case word[0] == 'f' || kind == minosReflect.String:
		panic("a parameter of type " + into.Type().String() + " cannot take " + word[1:])
	default:
		into.Set(minosReflect.ValueOf(int(number)).Convert(into.Type()))
	}
}

func minosNew(of minosReflect.Type) minosReflect.Value {
	value := minosReflect.New(of).Elem()
	minosRead(value)
	return value
}

func minosItem(of minosReflect.Value, at int) minosReflect.Value {
	if of.Kind() == minosReflect.Struct {
		return of.Field(at)
	}
	return of.Index(at)
}

func minosWrite(value minosReflect.Value, line *minosStrings.Builder) {
	switch value.Kind() {
	case minosReflect.Invalid:
		line.WriteString(" n")
	case minosReflect.Ptr, minosReflect.Interface:
		minosWrite(value.Elem(), line)
	case minosReflect.Bool:
		line.WriteString(map[bool]string{false: " b0", true: " b1"}[value.Bool()])
	case minosReflect.String:
		minosFmt.Fprintf(line, " s%x", value.String())
	case minosReflect.Float32, minosReflect.Float64:
		minosFmt.Fprintf(line, " f%g", value.Float())
	case minosReflect.Map:
		minosFmt.Fprintf(line, " m%d", value.Len())
		for entries := value.MapRange(); entries.Next(); {
			minosWrite(entries.Key(), line)
			minosWrite(entries.Value(), line)
		}
	case minosReflect.Slice, minosReflect.Array, minosReflect.Struct:
		count := minosReflect.Value.Len
		if value.Kind() == minosReflect.Struct {
			count = minosReflect.Value.NumField
		}
		minosFmt.Fprintf(line, " l%d", count(value))
		for at := 0; at < count(value); at++ {
			minosWrite(minosItem(value, at), line)
		}
	case minosReflect.Int, minosReflect.Int8, minosReflect.Int16, minosReflect.Int32, minosReflect.Int64:
		minosFmt.Fprintf(line, " i%d", value.Int())
	case minosReflect.Uint, minosReflect.Uint8, minosReflect.Uint16, minosReflect.Uint32, minosReflect.Uint64:
		minosFmt.Fprintf(line, " i%d", value.Uint())
	default:
		minosFmt.Fprintf(line, " o%x", "<"+value.Type().String()+">")
	}
}

func minosCall(function minosReflect.Value, line *minosStrings.Builder) {
	if minosNext() != minosFmt.Sprint("t", function.Type().NumIn()) {
		panic("the function takes the wrong number of parameters")
	}
	arguments := make([]minosReflect.Value, function.Type().NumIn())
	for at := range arguments {
		arguments[at] = minosNew(function.Type().In(at))
	}
	results := function.Call(arguments)
	if last := len(results) - 1; last > 0 && results[last].Type().String() == "error" {
		if !results[last].IsNil() {
			panic(results[last].Interface())
		}
		results = results[:last]
	}
	// Several results are a tuple.
	if len(results) != 1 {
		minosFmt.Fprintf(line, " l%d", len(results))
	}
	if len(results) == 0 {
		line.Reset()
		line.WriteString("n")
	}
	for _, result := range results {
		minosWrite(result, line)
	}
}

func main() {
	calls, _ := minosOs.ReadFile("minos.calls")
	results, _ := minosOs.Create("minos.results")
	for _, call := range minosStrings.Split(minosStrings.TrimSpace(string(calls)), "\n")[1:] {
		words := minosStrings.Fields(call)
		index, _ := minosStrconv.Atoi(words[0])
		minosWords = words[3:]
		var line minosStrings.Builder
		if minosFunctions[index] == nil {
			line.WriteString("!")
		} else {
			minosCall(minosReflect.ValueOf(minosFunctions[index]), &line)
		}
		minosFmt.Fprintln(results, line.String())
	}
}
