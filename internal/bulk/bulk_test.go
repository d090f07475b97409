package bulk

import (
	"slices"
	"testing"
)

func TestMakeGivesZerosAroundThePageSize(t *testing.T) {
	const perPage = hugePage / 8
	for _, length := range []int{0, 1, perPage - 1, perPage, 2*perPage + 1, 5 * perPage} {
		if items := Make[float64](length); !slices.Equal(items, make([]float64, length)) || cap(items) != length {
			t.Errorf("Make(%d) gives %d items, with room for %d", length, len(items), cap(items))
		}
	}
}
