package store

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"strings"
)

// Digest is a SHA-256 of all that the Space had recorded by Seq: every version
// of every element, every commit, and its governance. In the present it covers
// the Extensions' state too. It reads the whole Space.
func (v *View) Digest() (string, error) {
	if err := v.Require(PermitReadAudit); err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, query := range []string{
		"SELECT seq, body FROM controls WHERE space = ?1 AND seq <= ?2 ORDER BY seq",
		"SELECT body FROM commits WHERE space = ?1 AND seq <= ?2 ORDER BY seq",
		"SELECT id, payload FROM elements WHERE space = ?1 AND created <= ?2 AND payload IS NOT NULL ORDER BY id",
		`SELECT h.id, h.seq, h.body FROM history h CROSS JOIN elements e USING (id) WHERE space = ?1 AND h.seq <= ?2
			UNION ALL SELECT id, seq, body FROM elements WHERE space = ?1 AND seq <= ?2 ORDER BY 1, 2`,
	} {
		if err := v.hashRows(sum, query, v.space, v.seq); err != nil {
			return "", err
		}
	}
	for _, x := range v.session.store.options.Extensions {
		for _, table := range x.Digest {
			if v.past {
				break
			}
			if err := v.hashTable(sum, table); err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), nil
}

func (v *View) hashTable(sum io.Writer, table string) error {
	var order sql.NullString
	if _, err := v.conn.row("SELECT group_concat(cid + 1) FROM pragma_table_info(?)", []any{table}, &order); err != nil || !order.Valid {
		return err // a store opened read-only may predate the table
	}
	return v.hashRows(sum, `SELECT * FROM "`+strings.ReplaceAll(table, `"`, `""`)+`" ORDER BY `+order.String)
}

func (v *View) hashRows(sum io.Writer, query string, args ...any) error {
	var cells []any
	err := v.Query(query, func(rows *sql.Rows) error {
		if cells == nil {
			columns, err := rows.Columns()
			if err != nil {
				return err
			}
			for range columns {
				cells = append(cells, new(sql.NullString))
			}
		}
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		for _, cell := range cells {
			text := cell.(*sql.NullString)
			fmt.Fprintf(sum, "%t %d:%s", text.Valid, len(text.String), text.String)
		}
		return interrupted(v.ctx)
	}, args...)
	fmt.Fprintln(sum)
	return err
}
