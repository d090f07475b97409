package data

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "Name,Pay,Senior\nChloé,1250.5,TRUE\n\"Okafor, Ben\",-3,FALSE\n"
	const result = `[[Name:"Chloé" Pay:1250.5 Senior:1] [Name:"Okafor, Ben" Pay:-3 Senior:0]]`
	const tabs = "Name\tPay\tSenior\nChloé\t1250.5\tTrue\nOkafor, Ben\t-3\tfalse\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	if err != nil {
		t.Fatal(err)
	}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	var cases []readCase
	for name, content := range map[string]string{
		"clean":                  clean,
		"BOM and CRLF":           "\uFEFF" + with("\n", "\r\n"),
		"Windows-1252":           with("é", "\xe9"),
		"decomposed accent":      with("é", "e\u0301"),
		"tabs":                   tabs,
		"UTF-16":                 utf16,
		"semicolons":             "Name;Pay;Senior\nChloé;1250,5;TRUE\nOkafor, Ben;-3;FALSE",
		"thousands points":       "Name;Pay;Senior\nChloé;1.250,50 €;TRUE\nOkafor, Ben;-3 €;FALSE",
		"sep line":               "sep=|\nName|Pay|Senior\nChloé|1250.5|1\nOkafor, Ben|-3|0\n",
		"quoted decimal comma":   with("1250.5", `"1250,5"`),
		"thousands commas":       with("1250.5", `"$1,250.50"`, "-3", "($3.00)"),
		"thousands spaces":       with("1250.5", "1\u202F250.5", "-3", "\u22123"),
		"wide digits":            with("1250.5", "１２５０．５", "-3", "3-"),
		"title":                  "Staff\n" + clean,
		"padded title":           "Staff of 2024,,\n,,\n" + clean,
		"notes above":            "Exported by,Ana\nYear,2024\n\n" + clean,
		"comment":                "# pay, in euros, by name\n" + clean,
		"empty rows and columns": ",,,,\n,Name,Pay,,Senior\n\n,Chloé,1250.5,,TRUE\n  \n,\"Okafor, Ben\",-3,,FALSE\n,,,,\n",
		"spaces":                 " Name , Pay,Senior \nChloé\u00A0, 1250.5 ,TRUE\n \"Okafor, Ben\" ,-3, FALSE\n",
		"trailing separator":     with("\n", ",\n"),
		"total":                  clean + "Total,1247.5,\n",
	} {
		cases = append(cases, readCase{name, "a.csv", content, undeclared, result})
	}
	runCases(t, cases)
}

var tableCases = []readCase{
	{"header in any case", "a.csv:max_shifts", "Name,MAX  Shifts\nA,5\nB,4", vector, "[5 4]"},
	{"colliding headers", "a.csv:x", "X,x,y\n1,2,3", vector, `error: a.csv, row 1: the headers of columns 1 and 2, "X" and "x"`},
	{"collision not asked for", "a.csv:y", "X,x,y\n1,2,3", vector, "[3]"},
	{"unknown column", "a.csv:wieght", "weight,x\n1,2", vector, `error: did you mean "weight"?`},
	{"empty cell", "a.csv:b", "a,b\n1,\n2\n3,4", vector, "[? ? 4]"},
	{"no rows", "a.csv", "Name,Day\n", undeclared, "[]"},
	{"quotes", "a.csv:a", "a,b\n\"x \"\"y\"\"\nz\",1\n5\" nail,2", vector, `["x \"y\"\nz" "5\" nail"]`},
	{"open quote", "a.csv", "a,b\n1,\"2\n3,4", undeclared, "error: a.csv, row 2, column 2: the quote"},
	{"bare decimal comma", "a.csv:mu", "t,mu\nA,0,18\nB,0,16", vector, `error: row 2, column 3: "18" lies beyond the header in row 1`},
	{"semicolons in a cell", "a.csv:b", "a,b\nx,p;q\ny,r;s", vector, `["p;q" "r;s"]`},
	{"a company called Total", "a.csv:b", "a,b\nBP,1\nEni,2\nTotal,7", vector, "[1 2 7]"},
	{"Total beside zeros", "a.csv:b", "a,b,c\nBP,1,0\nEni,2,0\nTotal,7,0", vector, "[1 2 7]"},
	{"Total is one sum by chance", "a.csv:b", "a,b,c\nBP,1,0\nEni,2,1\nTotal,7,1", vector, "[1 2 7]"},
	{"Total beside text", "a.csv:b", "a,b,c\nBP,1,UK\nEni,2,IT\nTotal,3,FR", vector, "[1 2 3]"},
	{"total over a gap", "a.csv:b", "a,b\nBP,1\nEni,\nOMV,2\nTOTAL:,3", vector, "[1 ? 2]"},
	{"mostly empty", "a.csv", strings.Repeat("a,", 2000) + strings.Repeat("\n1", 2000), undeclared, "error: nearly all its cells are empty"},

	{"percent", "a.csv:b", "a,b\nx,18%\ny,-0.5 %", vector, "[0.18 -0.005]"},
	{"no number", "a.csv:b", "a,b\nx,1.2.3\ny,--4\nz,12e3456", vector, `["1.2.3" "--4" "12e3456"]`},
	{"point in CSV", "a.csv:b", "a,b\n\"1,2\",1.234", vector, "[1.234]"},
	{"comma with semicolons", "a.csv:b", "a;b\nx;1,234", vector, "[1.234]"},
	{"point with semicolons", "a.csv:b", "a;b\nx;1.234", vector, `error: row 2, column b: "1.234" may be 1.234 or 1234`},
	{"comma in CSV", "a.csv:b", "a,b\nx,\"1,234\"", vector, `error: "1,234" may be 1234 or 1.234`},
	{"settled by the column", "a.csv:b", "a,b\nx,\"1,234\"\ny,\"1,000,000\"", vector, "[1234 1000000]"},
	{"settled by another column", "a.csv:b", "a;b\n0,5;1.234", vector, "[1234]"},
	{"decimal points with semicolons", "a.csv:b", "a;b\n0.5;1.234", vector, "[1.234]"},
	{"one column of decimal commas", "a.csv:mu", "mu\n0,18\n3\n-1,5", vector, "[0.18 3 -1.5]"},
	{"pairs under a title", "a.csv", "Edges\n0,1\n1,2", matrix, "[[0 1] [1 2]]"},
	{"pairs or decimals", "a.csv", "Edges\n0,1\n1,2", vector, "error: may separate two columns or be decimal marks"},

	{"one cell", "a.csv", "50\n", undeclared, "50"},
	{"one cell under a header", "a.csv:capacity", "capacity,n\n50,3\n", undeclared, "50"},
	{"one column", "a.csv", "w\n1\n2", vector, "[1 2]"},
	{"one column as a matrix", "a.csv", "1\n2", matrix, "[[1] [2]]"},
	{"one column under a title", "a.csv:w", "Weights\n\nw\n1\n2", vector, "[1 2]"},
	{"gaps in one column", "a.csv", "w\n\n1\n2\n\n3\n\"\"\n", vector, "[? 1 2 ? 3 ?]"},
	{"double spacing", "a.csv", "w\r\r\n1\r\r\n2\r\r\n", vector, "[1 2]"},
	{"one row", "a.csv", "1,2,3", vector, "[1 2 3]"},
	{"one row with a header", "a.csv", "B,A\n1,2", over("A", "B"), "[B:1 A:2]"},
	{"one record", "a.csv", "Name,Day\nAna,Mon", vector, `[[Name:"Ana" Day:"Mon"]]`},
	{"ragged", "a.csv", "1,2,3\n4\n5,6", vector, "[[1 2 3] [4] [5 6]]"},
	{"short row of a matrix", "a.csv", "1,2\n3", matrix, "[[1 2] [3 ?]]"},
	{"empty corner", "a.csv", ",Day,Night\nMon,1,2", undeclared, "[Mon:[Day:1 Night:2]]"},
	{"pandas numbers", "a.csv", ",0,1\n0,5,6\n1,7,8", matrix, "[0:[0:5 1:6] 1:[0:7 1:8]]"},
	{"pandas series", "a.csv", ",0\nA,5\nB,6", vector, "[A:5 B:6]"},
	{"years", "a.csv", ",2023,2024\nA,5,6", matrix, "[A:[2023:5 2024:6]]"},
	{"R without a corner", "a.tsv", "x\ty\nA\t1\t2\nB\t3\t4", matrix, "[A:[x:1 y:2] B:[x:3 y:4]]"},
	{"hole in the corner", "a.csv", ",9,4\n7,1,2\n5,3,4", matrix, "[[? 9 4] [7 1 2] [5 3 4]]"},
	{"no diagonal", "a.csv", ",1,2\n1,,3\n2,3,", matrix, "[[? 1 2] [1 ? 3] [2 3 ?]]"},
	{"NaN in the first row", "a.csv", "1,NaN\n2,3", matrix, `[[1 "NaN"] [2 3]]`},
	{"column without a header", "a.csv", "a,,c\n1,2,3", matrix, "error: a.csv, column 2: this column has cells but no header"},

	{"names and values", "a.csv", "t,mu\nB,2\nA,1", over("A", "B"), "[B:2 A:1]"},
	{"names without a header", "a.csv", "B,2\nA,1", over("A", "B"), "[B:2 A:1]"},
	{"names in a later column", "a.csv:mu", "kind,mu,t\nx,2,b\ny,1,a", over("A", "B"), "[B:2 A:1]"},
	{"names after an index", "a.csv", ",t,mu\n0,B,2\n1,A,1", over("A", "B"), "[B:2 A:1]"},
	{"names that another column permutes", "a.csv:x", "mentor,name,x\nB,A,1\nA,B,2", over("A", "B"), "[A:1 B:2]"},
	{"numbers as names", "a.csv:x", "x,id\n1,042\n2,007", over("007", "042"), "[042:1 007:2]"},
	{"ranks or names", "a.csv:x", "x,rank\n5,2\n6,1", over("1", "2"), "error: may be the names of the rows or data"},
	{"other names", "a.csv:mu", "t,mu\nX,2\nY,1", over("A", "B"), "[X:2 Y:1]"},
	{"no names", "a.csv:mu", "sd,mu\n5,2\n6,1", over("A", "B"), "[2 1]"},
	{"repeated name", "a.csv:mu", "t,mu\nA,2\nA,1", over("A", "B"), `error: row 3, column t: "A" already names row 2`},
	{"labelled square", "a.csv", "t,b,a\nB,1,2\nA,3,4", square("A", "B"), "[B:[B:1 A:2] A:[B:3 A:4]]"},
	{"square labelled on top", "a.csv", "B,A\n1,2\n3,4", square("A", "B"), "[B:[B:1 A:2] A:[B:3 A:4]]"},
	{"bare square", "a.csv", "1,2\n2,1", square("1", "2"), "[[1 2] [2 1]]"},
}

func over(names ...string) Want { return Want{Dimensions: 1, Rows: names} }

func square(names ...string) Want { return Want{Dimensions: 2, Rows: names, Columns: names} }

func TestTables(t *testing.T) { runCases(t, tableCases) }
