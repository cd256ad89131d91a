package store

// Exceeds reports whether scanning a Filter would take more than most rows from
// its index. It decodes none, and so is quick. For a principal from whom
// something may be hidden it says no, since the answer would count those too.
func (v *View) Exceeds(f Filter, most int) (bool, error) {
	if err := f.resolve(v.Schema()); err != nil || !v.seesAll || f.Kind == 0 {
		return false, err
	}
	after, end := max(f.After, f.Kind.first()), (f.Kind + 1).first()
	var last int64
	_, err := v.conn.row("SELECT id FROM elements WHERE id < ? ORDER BY id DESC LIMIT 1", []any{int64(end)}, &last)
	if err != nil || last-int64(after) <= int64(most) {
		return false, err
	}
	from, key, args, _ := f.plan(v.space)
	args = append(append([]any{v.space, v.horizon()}, args...), int64(after), int64(end), most)
	return v.conn.row("SELECT 1 FROM "+from+" AND "+key+" > ? AND "+key+" < ? LIMIT 1 OFFSET ?", args, new(int))
}
