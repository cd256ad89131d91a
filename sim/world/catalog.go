package world

// Offer is one line of the action catalog.
type Offer struct {
	Action      string `json:"action"`
	Description string `json:"description"`
	Available   bool   `json:"available"`
	Reason      string `json:"reason,omitempty"` // why not
	ForMind     bool   `json:"for_mind"`         // a mind may propose it
}

// Catalog lists every action, with the reason for each that is unavailable now.
func (r *Runtime[S]) Catalog() []Offer {
	offers := make([]Offer, len(r.domain.Actions))
	for i := range offers {
		a := &r.domain.Actions[i]
		reason := a.unavailable(r.state)
		offers[i] = Offer{a.Name, a.Description, reason == "", reason, a.By&ByMind != 0}
	}
	return offers
}
