package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quboc/quboc/backends/exact"
	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/compiler/check"
)

func ExampleModel() {
	model, err := compiler.Compile("pick.qubo", `
		binary a, b, c
		minimize -9*a - 8*b - 7*c
		constraint one weight 8: a + b + c == 1`, compiler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := check.Model(context.Background(), model, exact.Solve)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, *report.Weights[0].Needed)
	fmt.Println(report.Reason)
	fmt.Println(report.Advice)
	// Output:
	// unfaithful 8
	// A ground state breaks the constraint one. Its energy is -9, the same as that of the best solution.
	// Raising the weight of one to 9 mends it.
}
