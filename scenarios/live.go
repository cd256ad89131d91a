package scenarios

// readLive checks the keys of the section "live". Its values are package channels' to read.
func (s *Scenario) readLive(n *node) error {
	s.Contacts = n.file
	value := textInto(new(string))
	service := func(n *node) error { return n.fields(map[string]func(*node) error{"url": value}) }
	return n.fields(map[string]func(*node) error{
		"telegram": service,
		"discord":  service,
		"contacts": func(n *node) error {
			return n.each(func(contact *node) error {
				return contact.fields(map[string]func(*node) error{"name": value, "telegram": value, "discord": value, "prefer": value})
			})
		},
	})
}
