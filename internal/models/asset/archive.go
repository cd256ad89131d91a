package asset

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

// maxMember bounds what is unpacked before its checksum is known.
const maxMember = 1 << 30

// extract copies one member of a wheel, zip or gzipped tar file to dest. No name
// in the archive is ever used as a path.
func extract(archive, member, dest string) error {
	if ext := filepath.Ext(archive); ext == ".whl" || ext == ".zip" {
		return extractZip(archive, member, dest)
	}
	return extractTar(archive, member, dest)
}

func extractZip(archive, member, dest string) error {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	content, err := files.Open(member)
	if err != nil {
		return err
	}
	defer content.Close()
	return save(content, dest)
}

func extractTar(archive, member, dest string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("it holds no %s", member)
		}
		if err != nil {
			return err
		}
		if path.Clean(header.Name) == member {
			return save(files, dest)
		}
	}
}

func save(content io.Reader, dest string) error {
	file, err := os.Create(dest)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(content, maxMember))
	return errors.Join(err, file.Close())
}
