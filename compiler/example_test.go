package compiler_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/auto"
	"github.com/quboc/quboc/compiler"
)

const knapsack = `
param value[n]
param weight[n]
binary take[n]
constraint fits: dot(weight, take) <= 10
maximize dot(value, take)`

// Compile a model with parameters, solve it, and read the answer in the model's own terms.
func Example() {
	params := map[string]any{"value": []int{6, 5, 4}, "weight": []int{7, 5, 5}}
	model, err := compiler.Compile("knapsack.qubo", knapsack, compiler.Options{Params: params})
	if err != nil {
		log.Fatal(err)
	}
	result, err := auto.Solve(context.Background(), model.Problem, backends.Options{})
	if err != nil {
		log.Fatal(err)
	}
	solution, err := model.Judge(result.Best[0].Bits)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, solution.Objective, solution.Values.Get("take"))
	// Output: optimal 9 [0, 1, 1]
}

// Expand a model, and take its QUBO as a gonum matrix.
func Example_matrix() {
	model, err := compiler.Compile("pick.qubo", "binary x[3] constraint one: onehot(x)", compiler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	q, err := model.Problem.Expand()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v, offset %v\n%v\n", q.Labels(), q.Offset(), mat.Formatted(q.Matrix()))
	// Output:
	// [x[0] x[1] x[2]], offset 1
	// ⎡-1   2   2⎤
	// ⎢ 0  -1   2⎥
	// ⎣ 0   0  -1⎦
}
