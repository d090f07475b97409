// Package textfile reads text in the encodings that editors and spreadsheets save it in.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// ErrBinary is the error for content that is not text.
var ErrBinary = errors.New("this is not a text file")

const (
	byteOrderMark = "\uFEFF"
	dosEndOfFile  = "\x1a"
	sampleSize    = 4096 // the bytes that decide whether a file without a byte order mark is UTF-16
)

var (
	littleEndian = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// Decode returns a file's text as UTF-8, with "\n" for every line break and no byte order mark.
// It reads UTF-8 and UTF-16, each with or without the mark; anything else is taken for Windows-1252.
func Decode(content []byte) (string, error) {
	from := utf16Encoding(content)
	if from != nil && len(content)%2 != 0 {
		return "", errors.New("the file is UTF-16 text that ends in half a character")
	}
	if from == nil {
		content = bytes.TrimPrefix(content, []byte(byteOrderMark))
		if !utf8.Valid(content) {
			from = charmap.Windows1252
		}
	}
	if from != nil {
		var err error
		if content, err = from.NewDecoder().Bytes(content); err != nil {
			return "", fmt.Errorf("decoding the text: %w", err)
		}
	}
	text := strings.TrimSuffix(strings.TrimPrefix(string(content), byteOrderMark), dosEndOfFile)
	if isBinary(text) {
		return "", ErrBinary
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// utf16Encoding returns the content's kind of UTF-16, or nil. Without a byte order mark, the digits,
// spaces and punctuation give it away: their zero bytes fall on one side of each pair.
func utf16Encoding(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}):
		return littleEndian
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}):
		return bigEndian
	case len(content)%2 != 0:
		return nil
	}
	sample := content[:min(len(content), sampleSize)]
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch enough := len(sample) / 16; {
	case zeros[1] > max(enough, 4*zeros[0]):
		return littleEndian
	case zeros[0] > max(enough, 4*zeros[1]):
		return bigEndian
	}
	return nil
}

// isBinary reports whether there is a zero byte, or more control characters at the start than stray into text.
func isBinary(text string) bool {
	sample := text[:min(len(text), sampleSize)]
	controls := 0
	for i := range len(sample) {
		if b := sample[i]; b < '\t' || '\r' < b && b < ' ' {
			controls++
		}
	}
	return controls > 1+len(sample)/32 || strings.Contains(text, "\x00")
}
