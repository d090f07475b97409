package lang_test

import (
	"errors"
	"fmt"

	"github.com/quboc/quboc/lang"
)

func ExampleFormat() {
	tidy, err := lang.Format("pick.qubo", []byte("binary x[ 3 ] constraint two:sum(x)==2"))
	if err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%s", tidy)
	// Output:
	// binary x[3]
	// constraint two: sum(x) == 2
}

func ExampleDiagnostic() {
	_, err := lang.Format("pick.qubo", []byte("binary x[3]\nconstraint two: sum(x) = 2"))
	if d, ok := errors.AsType[*lang.Diagnostic](err); ok {
		fmt.Println("line", d.Position.Line)
		fmt.Println(d)
	}
	// Output:
	// line 2
	// pick.qubo:2:24: "=" does not compare
	//   constraint two: sum(x) = 2
	//                          ^
	//   hint: write "=="
}
