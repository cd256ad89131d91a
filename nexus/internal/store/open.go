package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/orrery/orrery/internal/private"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

const (
	// FileName is the database's name in a store's folder.
	FileName = "nexus.db"
	// FormatVersion is the layout that this build writes, and the newest it reads.
	FormatVersion = 2
	// DefaultSpace is the Space that every new store has.
	DefaultSpace = "kip:space:default"
	// Owner is the principal that owns the default Space.
	Owner = "kip:principal:owner"

	applicationID = 0x4f724e78 // "OrNx"
	connections   = 4
)

//go:embed tables.sql
var tables string

// Options says which store to open, and how.
type Options struct {
	Dir      string // made if need be; empty keeps the store in memory
	ReadOnly bool   // the store must exist, and every write is refused
	// NoSync acknowledges a write before it has reached the disk. It then
	// survives the death of the process, but perhaps not a power cut.
	NoSync bool
	// Packages are activated in the default Space of a new store, in place of
	// Orrery's own. An existing store keeps the packages that it has.
	Packages   []*schema.Package
	Extensions []Extension
	// Patience is how long to wait for another process to let go of the store.
	// Zero means ten seconds.
	Patience time.Duration
}

// Store is an open Nexus. It is safe for concurrent use, also by several
// processes.
type Store struct {
	options Options
	pool    *pool
	writer  chan struct{}
	decoded decoded

	mu       sync.Mutex
	controls map[string]*control            // by stored form
	schemas  map[string]*schema.Environment // by package references and digests
}

// Open opens a store, or creates it.
func Open(ctx context.Context, options Options) (*Store, error) {
	uri, err := locate(options)
	if err != nil {
		return nil, err
	}
	s, err := connect(uri, options)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		_ = s.Close() // the first error is the one to tell
		if options.Dir != "" {
			e := *kiperr.From(err)
			e.Message = options.Dir + ": " + e.Message
			return nil, &e
		}
		return nil, err
	}
	return s, nil
}

// memories numbers the stores in memory. They need names so that a fork can be
// copied into one.
var memories atomic.Int64

// locate returns the SQLite URI of a store, and makes its folder.
func locate(o Options) (string, error) {
	if o.Dir == "" {
		if o.ReadOnly {
			return "", kiperr.New(kiperr.ArtifactUnavailable, "a read-only store needs a folder")
		}
		return fmt.Sprintf("file:orrery-nexus-%d?mode=memory&cache=shared", memories.Add(1)), nil
	}
	path, err := filepath.Abs(filepath.Join(o.Dir, FileName))
	mode := "rwc"
	switch {
	case err != nil:
	case o.ReadOnly:
		mode = "ro"
		if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return "", kiperr.New(kiperr.ArtifactUnavailable, "%s holds no store", o.Dir).WithHint("check the folder's name")
		}
		if sealed(path) {
			mode += "&immutable=1"
		}
	default:
		err = createPrivately(path)
	}
	if err != nil {
		return "", kiperr.New(kiperr.ArtifactUnavailable, "cannot open the store: %w", err)
	}
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=" + mode}
	return u.String(), nil
}

// createPrivately makes a database's folder and its empty file, if they are missing, for their
// owner alone. SQLite would let everyone read the file, and gives its log the same permissions.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Only a new file is opened, since closing one drops the locks that this process holds on it.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return restrict(filepath.Dir(path))
}

// restrict makes a store's files private, and their folder too unless the user keeps other things in it.
func restrict(dir string) error {
	entries, err := os.ReadDir(dir)
	shared := false
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), FileName) {
			err = errors.Join(err, private.Restrict(filepath.Join(dir, entry.Name())))
		} else {
			shared = true
		}
	}
	if err != nil || shared {
		return err
	}
	return private.Restrict(dir)
}

// sealed reports that a database is closed and lies in a folder that cannot be
// written, where SQLite could not make the files that it shares with writers.
func sealed(path string) bool {
	if _, err := os.Stat(path + "-wal"); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".probe-")
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name()) // it is empty, and of no use to anyone
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func connect(uri string, options Options) (*Store, error) {
	if options.Patience == 0 {
		options.Patience = 10 * time.Second
	}
	size := connections
	if options.Dir == "" {
		size = 1
	}
	durability := "FULL"
	if options.NoSync {
		durability = "NORMAL"
	}
	uri += fmt.Sprintf("&_pragma=busy_timeout(%d)&_pragma=synchronous(%s)", options.Patience.Milliseconds(), durability) +
		"&_pragma=secure_delete(ON)&_pragma=cache_size(-16384)"
	p, err := newPool(uri, size)
	if err != nil {
		return nil, err
	}
	return &Store{
		options: options, pool: p, writer: make(chan struct{}, 1),
		controls: map[string]*control{}, schemas: map[string]*schema.Environment{},
	}, nil
}

func (s *Store) start(ctx context.Context) error {
	err := s.pool.with(ctx, func(c *conn) error {
		version, err := checkFormat(c)
		switch {
		case err != nil:
			return err
		case s.options.ReadOnly && version == 0:
			return kiperr.New(kiperr.ArtifactUnavailable, "the store was never set up")
		case s.options.ReadOnly:
			return nil
		}
		if err := s.useLog(c); err != nil {
			return err
		}
		if version == FormatVersion {
			// With nothing to set up, opening need not wait for another writer.
			if ready, err := s.checkExtensions(c); ready || err != nil {
				return err
			}
		}
		return c.transact("BEGIN IMMEDIATE", func() error { return s.setUp(c) })
	})
	if err != nil || s.options.ReadOnly {
		return err
	}
	// Finish a purge that was cut short. If the disk is still full the store must
	// open all the same; the next purge or Scrub says what is left.
	if err := s.Scrub(ctx); !slices.Contains([]kiperr.Code{kiperr.ResourceExhausted, kiperr.SerializationConflict}, kiperr.CodeOf(err)) {
		return err
	}
	return nil
}

// checkFormat refuses a database that this build must not touch, and returns
// its format's version, or 0 if it is still empty.
func checkFormat(c *conn) (version int, err error) {
	var application, objects int
	const query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if _, err := c.row(query, nil, &application, &version, &objects); err != nil {
		return 0, err
	}
	switch {
	case objects == 0:
		return 0, nil
	case application != applicationID:
		return 0, kiperr.New(kiperr.ArtifactParseError, "%s is a database of some other program", FileName).WithHint("choose another folder")
	case version > FormatVersion:
		return 0, kiperr.New(kiperr.UnsupportedProtocolVersion, "the store has format version %d, and this build reads up to version %d", version, FormatVersion).
			WithHint("open it with a newer Orrery")
	}
	return version, nil
}

// useLog turns on the write-ahead log. SQLite does not wait its turn for that,
// so two processes that create one store together must.
func (s *Store) useLog(c *conn) error {
	const pause = 10 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		err := c.run("PRAGMA journal_mode = WAL")
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || waited >= s.options.Patience {
			return err
		}
		c.failed = nil
		time.Sleep(pause)
	}
}

func (s *Store) setUp(c *conn) error {
	version, err := checkFormat(c)
	if err != nil {
		return err
	}
	switch version {
	case 0:
		if err := c.run(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d", tables, applicationID, FormatVersion)); err != nil {
			return err
		}
		if err := s.addSpace(c, DefaultSpace, Owner, s.options.Packages); err != nil {
			return err
		}
	case 1: // it has the same tables, but kept the digests of what it had purged
		if err := dropDigests(c); err != nil {
			return err
		}
		if err := c.run("PRAGMA user_version = 2"); err != nil {
			return err
		}
	}
	for _, x := range s.options.Extensions {
		if x.Schema != "" {
			if err := c.run(x.Schema); err != nil {
				return err
			}
		}
		if err := c.run("INSERT OR REPLACE INTO extensions VALUES (?, ?)", x.Name, hash(0, x.Schema)); err != nil {
			return err
		}
	}
	_, err = s.checkExtensions(c)
	return err
}

// Close waits for the reads and writes in progress, and closes the store.
func (s *Store) Close() error { return s.pool.close() }

// exclusively lends a connection to one writer at a time.
func (s *Store) exclusively(ctx context.Context, use func(*conn) error) error {
	if s.options.ReadOnly {
		return kiperr.New(kiperr.ReadonlyViolation, "the store is open for reading only")
	}
	if err := acquire(ctx, s.writer); err != nil {
		return err
	}
	defer func() { <-s.writer }()
	return s.pool.with(ctx, use)
}
