//go:build unix

package analyze

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// A workTree is os.DirFS with a quicker Open. The os package prepares every
// file for polling and garbage collection, which takes as long as reading a document.
type workTree struct {
	dirFS
	root string // ends in a slash
}

type dirFS interface {
	fs.ReadDirFS
	fs.ReadFileFS
	fs.ReadLinkFS
	fs.StatFS
}

func newWorkTree(root string) fs.FS {
	return workTree{os.DirFS(root).(dirFS), strings.TrimSuffix(root, "/") + "/"}
}

func (w workTree) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file := &bareFile{name: w.root + name}
	var err error
	file.descriptor, err = file.call("open", func() (int, error) {
		return syscall.Open(file.name, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// A bareFile is a file descriptor. It must be closed exactly once.
type bareFile struct {
	name       string
	descriptor int
}

func (f *bareFile) Read(buffer []byte) (int, error) {
	n, err := f.call("read", func() (int, error) { return syscall.Read(f.descriptor, buffer) })
	if err == nil && n == 0 && len(buffer) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (f *bareFile) Stat() (fs.FileInfo, error) { return os.Stat(f.name) }

func (f *bareFile) Close() error { return syscall.Close(f.descriptor) }

// call repeats a system call that a signal interrupts.
func (f *bareFile) call(op string, do func() (int, error)) (int, error) {
	for {
		n, err := do()
		if err == nil {
			return n, nil
		} else if !errors.Is(err, syscall.EINTR) {
			return 0, &fs.PathError{Op: op, Path: f.name, Err: err}
		}
	}
}
