//go:build unix

package asset

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wheel(t *testing.T, member string, data []byte) []byte {
	var out bytes.Buffer
	files := zip.NewWriter(&out)
	file, err := files.Create(member)
	if err == nil {
		_, err = file.Write(data)
	}
	if err := errors.Join(err, files.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func tarball(t *testing.T, member string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	files := tar.NewWriter(zipped)
	for _, name := range []string{"package/README", member} {
		err := files.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		if _, failed := files.Write(content); errors.Join(err, failed) != nil {
			t.Fatal(err, failed)
		}
	}
	if err := errors.Join(files.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// standIns makes an empty folder all of PATH.
func standIns(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("ORRERY_CACHE", t.TempDir())
	return dir
}

// standIn makes a program that notes its arguments, and leaves archive in the folder that follows flag.
func standIn(t *testing.T, dir, program, flag, name string, archive []byte) {
	path := filepath.Join(dir, program)
	write(t, path+".archive", archive)
	write(t, path, []byte(`#!/bin/sh
echo "$@" > "$0.args"
while [ "$1" != `+flag+` ]; do shift; done
/bin/cp "$0.archive" "$2/`+name+`"
`))
}

func viaClients() Asset {
	return thing(Pip("thing==1", "3.13", "win_amd64", "thing/thing.bin", pin), Npm("thing@1", "package/thing.bin", pin))
}

func TestPipDownloadsAWheelAndRunsNothing(t *testing.T) {
	for program, start := range map[string]string{"pip3": "download", "python3": "-m pip download"} {
		dir := standIns(t)
		standIn(t, dir, program, "--dest", "thing-1.whl", wheel(t, "thing/thing.bin", content))
		if found, log := mustGet(t, viaClients()); found.From != "pip" || log != "Fetching the thing (pip)\n" {
			t.Errorf("%+v, log %q", found, log)
		}
		args, _ := os.ReadFile(filepath.Join(dir, program+".args"))
		for _, want := range []string{start + " thing==1", "--only-binary=:all:", "--no-deps", "--platform win_amd64", "--disable-pip-version-check"} {
			if !strings.Contains(string(args), want) {
				t.Errorf("%s %s lacks %s", program, args, want)
			}
		}
	}
}

func TestNpmServesWherePipFails(t *testing.T) {
	for name, archive := range map[string][]byte{
		"wrong content": wheel(t, "thing/thing.bin", []byte("other")),
		"no member":     wheel(t, "thing/other.bin", content),
		"not a wheel":   []byte("rubbish"),
	} {
		dir := standIns(t)
		standIn(t, dir, "pip", "--dest", "thing-1.whl", archive)
		standIn(t, dir, "npm", "--pack-destination", "thing-1.tgz", tarball(t, "package/thing.bin"))
		if found, log := mustGet(t, viaClients()); found.From != "npm" || !strings.Contains(log, "(pip): failed") {
			t.Errorf("%s: %+v, log %q", name, found, log)
		}
		args, _ := os.ReadFile(filepath.Join(dir, "npm.args"))
		if !strings.Contains(string(args), "--ignore-scripts --no-update-notifier") {
			t.Errorf("npm %s", args)
		}
	}
}

func TestWhenAllFailEachCauseIsGivenWithAHowTo(t *testing.T) {
	address, _ := serve(t, func(_ int32, w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) })
	write(t, filepath.Join(standIns(t), "pip"), []byte("#!/bin/sh\necho 'WARNING: Retrying'; echo 'ERROR: no index' >&2; exit 1\n"))
	a := viaClients()
	a.Sources = append(a.Sources, URL(address, "", pin))
	mustFail(t, a, "pip: exit status 1: ERROR: no index", "npm: no npm on PATH", "404 Not Found", "Ask nicely.")
	mustFail(t, thing(), "no download for this platform", "Ask nicely.")
}
