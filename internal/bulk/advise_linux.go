package bulk

import "syscall"

func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice: a kernel may have none
}
