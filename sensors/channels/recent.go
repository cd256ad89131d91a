package channels

import "sync"

// recent is a map that keeps its last one or two thousand keys. Its zero value is ready.
type recent struct {
	mu         sync.Mutex
	young, old map[string]string
}

func (r *recent) get(key string) (string, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if value, ok := r.young[key]; ok {
		return value, true
	}
	value, ok := r.old[key]
	return value, ok
}

// put reports whether the key is new.
func (r *recent) put(key, value string) bool {
	_, had := r.get(key)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.young == nil || len(r.young) >= 1000 {
		r.young, r.old = map[string]string{}, r.young
	}
	r.young[key] = value
	return !had
}
