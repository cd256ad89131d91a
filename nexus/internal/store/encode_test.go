package store

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
)

// fill sets about half of the fields under v, found by reflection, so that a
// field added to Element and not to appendBody fails the test.
func fill(random *rand.Rand, v reflect.Value) {
	texts := []string{"plain", `"<&>\`, "é\u2028\n\x7f"}
	switch v.Interface().(type) {
	case ID:
		v.SetInt(int64(Kind(1+random.IntN(5)).first()) + random.Int64N(1000))
	case time.Time:
		v.Set(reflect.ValueOf(time.Unix(random.Int64N(2e9), random.Int64N(2)*1234).UTC()))
	case Link:
		v.Set(reflect.ValueOf(Link{"field", Concept.first() + 1, []string{"", "context"}[random.IntN(2)]}))
	default:
		switch v.Kind() {
		case reflect.Struct:
			for _, field := range v.Fields() {
				if random.IntN(2) == 0 {
					fill(random, field)
				}
			}
		case reflect.Slice:
			for range 1 + random.IntN(2) {
				item := reflect.New(v.Type().Elem()).Elem()
				fill(random, item)
				v.Set(reflect.Append(v, item))
			}
		case reflect.Map:
			item := reflect.New(v.Type().Elem()).Elem()
			fill(random, item)
			v.Set(reflect.MakeMap(v.Type()))
			v.SetMapIndex(reflect.ValueOf("key"), item)
		case reflect.Interface:
			values := []any{
				"", false, 0.0, 1e-7, 1e-6, 1e21, -123456789e12, random.NormFloat64(), texts[random.IntN(len(texts))],
				map[string]any{"b": nil, "": []any{1.5, true}, "<a": map[string]any{}, "é": "\U0001F600"},
			}
			v.Set(reflect.ValueOf(values[random.IntN(len(values))]))
		case reflect.Pointer:
			v.Set(reflect.ValueOf(new(random.Float64() * float64(random.IntN(2)))))
		case reflect.String:
			v.SetString(texts[random.IntN(len(texts))])
		case reflect.Bool:
			v.SetBool(true)
		default:
			v.SetInt(random.Int64N(99))
		}
	}
}

func TestTheStoredFormAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		e := &Element{ID: Concept.first() + 1, State: Active}
		fill(random, reflect.ValueOf(e).Elem())
		got, err := appendBody(nil, e)
		e.Payload, e.ContentRef = nil, ""
		if want, _ := json.Marshal(e); err != nil || string(got) != string(want) {
			t.Fatalf("got %v\n%s\nwant\n%s", err, got, want)
		}
		want := new(Element)
		if err := json.Unmarshal(got, want); err != nil {
			t.Fatal(err)
		}
		if read, err := (&row{body: got}).decode(); err != nil {
			t.Fatal(err)
		} else if read.Governance.PayloadPurged = want.Governance.PayloadPurged; !reflect.DeepEqual(read, want) {
			t.Fatalf("%s\nwas read as %+v", got, read)
		}
		if _, err := (&row{body: got[:random.IntN(len(got))]}).decode(); err == nil {
			t.Fatalf("a part of %s was read", got)
		}
	}
}
