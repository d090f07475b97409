package bound

import (
	"github.com/quboc/quboc/backends/internal/search/propagate"
	"github.com/quboc/quboc/backends/internal/search/store"
)

func (m *Model) findPermutations(*store.Store)                {}
func (m *Model) findConflicts()                               {}
func (m *Model) findProgram(*store.Store, *propagate.Network) {}
