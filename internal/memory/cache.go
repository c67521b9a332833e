package memory

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tci/core/ledger"
	"tci/perception/recognise"
)

// The cache of features only saves time, so its failures are ignored. A file has a checksum, the picture's width and
// height, and the features.
const (
	cacheHeader = 12
	// Beyond this many files, the older half goes.
	cacheFiles = 2000
)

func (f *features) cachePath() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tci", "features", hex.EncodeToString(f.digest[:]))
}

// fetch reports whether the cache has the features, in this program's version.
func (f *features) fetch() bool {
	order := binary.BigEndian
	data, err := os.ReadFile(f.cachePath())
	if err != nil || len(data) <= cacheHeader || order.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return false
	}
	unused := func() (*image.RGBA, error) { return nil, fs.ErrInvalid }
	if _, err := new(recognise.Index).Add(recognise.Entry{Features: data[cacheHeader:], Picture: unused}); err != nil {
		return false
	}
	f.size, f.data = image.Pt(int(order.Uint32(data[4:])), int(order.Uint32(data[8:]))), data[cacheHeader:]
	return true
}

func (f *features) store() {
	order, path := binary.BigEndian, f.cachePath()
	if path == "" {
		return
	}
	body := append(order.AppendUint32(order.AppendUint32(nil, uint32(f.size.X)), uint32(f.size.Y)), f.data...)
	_ = ledger.WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(append(order.AppendUint32(nil, crc32.ChecksumIEEE(body)), body...))
		return err
	})
	prune(filepath.Dir(path), cacheFiles)
}

func prune(dir string, most int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= most {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return cmp.Compare(a.ModTime().UnixNano(), b.ModTime().UnixNano()) })
	for _, file := range files[:len(files)/2] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}
