// Package examples holds the example models and their data, which `quboc examples` writes out.
package examples

import "embed"

// Files holds each model as NAME.qubo. Its first comment says what it is, and has a line that starts
// with "# quboc run", which names its data files.
//
//go:embed *.qubo *.cnf *.col *.csv *.json *.tsp
var Files embed.FS
