// Package spell finds the word that a misspelt one was meant to be.
package spell

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxEdits = 3
	// Longer texts are not typed by hand, and comparing them takes quadratic time.
	maxLetters = 200
)

// Nearest returns the candidate that is closest to word, if one is close: about one letter in three
// may be wrong. Case is ignored, and two swapped neighbours count as one slip. Of equally close
// candidates the first wins.
func Nearest(word string, candidates []string) (string, bool) {
	letters := []rune(strings.ToLower(word))
	if len(letters) > maxLetters {
		return "", false
	}
	best, fewest := "", maxEdits+1
	for _, candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		allowed := min(max(len(letters), len(other))/3, fewest-1)
		if len(letters) > len(other)+allowed || len(other) > len(letters)+allowed {
			continue
		}
		if fewest > 1 && isOneSwap(letters, other) {
			best, fewest = candidate, 1
		} else if edits := levenshtein.ComputeDistance(string(letters), string(other)); edits <= allowed {
			best, fewest = candidate, edits
		}
	}
	return best, fewest <= maxEdits
}

// isOneSwap reports whether exchanging two different neighbours turns a into b.
func isOneSwap(a, b []rune) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && slices.Equal(a[i+2:], b[i+2:])
		}
	}
	return false
}
