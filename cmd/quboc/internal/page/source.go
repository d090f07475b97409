package page

import (
	"slices"
	"strings"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/internal/syntax"
	"github.com/quboc/quboc/lang"
)

// How much of the source, and of what is wrong with it, is shown.
const (
	mostInstances      = 6 // of one statement
	mostStatementLines = 4
	mostListingBytes   = 12_000
	mostListingLines   = 200
)

// The classes of findings.
const (
	broken  = "broken"
	missed  = "missed"
	sampled = "sampled" // broken by some samples, but perhaps not by the one that is shown
)

// findings are remarks of one kind, each beside the statement that it is about.
type findings struct {
	Title, Class string
	Statements   []*statement
	More         int // remarks on statements that found no room
}

type statement struct {
	position lang.Position
	Lines    []line
	Notes    []note
	More     int
}

type note struct{ Subject, Detail string }

// line is a line of the source, with the word that starts a statement set apart.
type line struct {
	Number               int
	Keyword, Rest, Class string
}

type listing struct {
	Lines []line
	Note  string
}

func breachFindings(title, class, source string, breaches []compiler.Breach) findings {
	f := findings{Title: title, Class: class}
	for _, breach := range breaches {
		f.add(source, breach.Position, note{clip(draw.Instance(breach), mostLine/2), draw.Safe(clip(breach.Detail, mostLine/2))})
	}
	return f
}

func (f *findings) add(source string, position lang.Position, n note) {
	at := slices.IndexFunc(f.Statements, func(s *statement) bool { return s.position == position })
	if at < 0 {
		if at = len(f.Statements); at == mostListed {
			f.More++
			return
		}
		f.Statements = append(f.Statements, &statement{position: position, Lines: statementLines(source, position.Line)})
	}
	if s := f.Statements[at]; len(s.Notes) < mostInstances {
		s.Notes = append(s.Notes, n)
	} else {
		s.More++
	}
}

// statementLines returns a line, and the indented ones that continue it.
func statementLines(source string, first int) []line {
	var lines []line
	number := 0
	for text := range strings.SplitSeq(source, "\n") {
		number++
		indented := strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
		if number > first && (lines == nil || !indented || len(lines) == mostStatementLines) {
			break
		}
		if number >= first {
			lines = append(lines, lineOf(number, text))
		}
	}
	return lines
}

func lineOf(number int, text string) line {
	text = draw.SafeLines(clip(text, mostLine))
	if strings.HasPrefix(strings.TrimSpace(text), "#") {
		return line{Number: number, Rest: text, Class: "comment"}
	}
	if word, _, _ := strings.Cut(text, " "); slices.Contains(syntax.ReservedWords, word) {
		return line{Number: number, Keyword: word, Rest: text[len(word):]}
	}
	return line{Number: number, Rest: text}
}

// listingOf returns the start of the source, with the lines of the findings marked.
func listingOf(source string, all []findings) listing {
	classes := map[int]string{}
	for _, f := range all {
		for _, s := range f.Statements {
			for _, l := range s.Lines {
				classes[l.Number] = f.Class
			}
		}
	}
	var shown listing
	count, size := 0, 0
	for text := range strings.Lines(source) {
		if count++; count > mostListingLines || size > mostListingBytes {
			continue
		}
		l := lineOf(count, strings.TrimSuffix(text, "\n"))
		if class, marked := classes[count]; marked {
			l.Class = class
		}
		shown.Lines, size = append(shown.Lines, l), size+len(l.Rest)
	}
	shown.Note = abridged(count, len(shown.Lines), "lines")
	return shown
}
