//go:build !unix

package analyze

import (
	"io/fs"
	"os"
)

func newWorkTree(root string) fs.FS { return os.DirFS(root) }
