package formats

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// A space before each line break keeps a file off the quick path.
func TestPlainLinesReadLikeAnyOthers(t *testing.T) {
	odd := []string{"", "0", "10", "-", "-0", "-3", "2.5", "007", "1e2", "x", "# 1", "1 1", "999999999999999", "12345678901234567"}
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		text := "9 4\n"
		for range 4 {
			fields := []any{1 + random.IntN(9), 1 + random.IntN(9), random.IntN(200) - 100}
			if random.IntN(4) == 0 {
				fields[random.IntN(3)] = odd[random.IntN(len(odd))]
			}
			text += fmt.Sprintln(fields...)
		}
		got, gotErr := Read("f", []byte(text), ReadOptions{Format: MQLib})
		want, wantErr := Read("f", []byte(strings.ReplaceAll(text, "\n", " \n")), ReadOptions{Format: MQLib})
		if !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Fatalf("%q: got %+v and %v, want %+v and %v", text, got, gotErr, want, wantErr)
		}
		if gotErr == nil {
			accepted++
		}
	}
	if accepted < 1000 || accepted > 2500 {
		t.Errorf("%d files are accepted, which tests too little of either outcome", accepted)
	}
}
