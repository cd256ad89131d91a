package store

// Candidates counts the rows, up to most, that scanning a Filter would take from
// its index. It decodes none, and so is quick. For a principal from whom
// something may be hidden it says zero, since the count would include those.
func (v *View) Candidates(f Filter, most int) (n int, err error) {
	if err := f.resolve(v.Schema()); err != nil || !v.seesAll || f.Kind == 0 {
		return 0, err
	}
	from, key, args, _ := f.plan(v.space)
	args = append(append([]any{v.space, v.horizon()}, args...), int64(max(f.After, f.Kind.first())), int64((f.Kind + 1).first()), most)
	_, err = v.conn.row("SELECT count(*) FROM (SELECT 1 FROM "+from+" AND "+key+" > ? AND "+key+" < ? LIMIT ?)", args, &n)
	return n, err
}
