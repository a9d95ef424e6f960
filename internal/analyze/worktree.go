package analyze

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A workTree is os.DirFS with a quicker Open. The os package spends four system
// calls on switching a file to non-blocking and back, unless it is opened that way.
type workTree struct {
	fs.ReadLinkFS
	root string
}

func newWorkTree(root string) workTree { return workTree{os.DirFS(root).(fs.ReadLinkFS), root} }

func (w workTree) Open(name string) (fs.File, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	file, err := os.OpenFile(filepath.Join(w.root, local), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (w workTree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.ReadLinkFS, name) }
