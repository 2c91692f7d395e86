package connectors

import (
	"slices"

	"github.com/reins/reins/internal/fault"
)

const (
	storeVersion = 1
	// maxDrafts bounds the definitions that an agent has had stored and that the person has not touched.
	maxDrafts = 50
)

// stored is the state file.
type stored struct {
	Version  int       `json:"version"`
	Settings Settings  `json:"settings"`
	Records  []*record `json:"connectors"`
	Serial   int       `json:"serial"` // the last one given to a record
}

// Settings are the person's rules for installing.
type Settings struct {
	// SkipKnownInstalls turns "ask before installing" off. Only a package from one of Trusted that the person
	// has approved for the app before, and that has not changed, then goes without the question.
	SkipKnownInstalls bool     `json:"skipKnownInstalls,omitempty"`
	Trusted           []string `json:"trusted,omitempty"` // publishers
}

// record is all that is kept of one connector.
type record struct {
	Connector Connector `json:"connector"`
	Values    Values    `json:"values,omitempty"`
	Apps      []string  `json:"apps,omitempty"` // to which the person has tied it
	Tied      string    `json:"tied,omitempty"` // its digest at that time, as an imported one changes behind our back
	// Serial changes with each change and revocation, which ends all that rested on the earlier one.
	Serial   int               `json:"serial"`
	Approved map[string]string `json:"approved,omitempty"` // by app, the digest that the person approved
	SignIn   *signedIn         `json:"signIn,omitempty"`
}

func (s *stored) find(id string) *record {
	if i := slices.IndexFunc(s.Records, func(r *record) bool { return r != nil && r.Connector.ID == id }); i >= 0 {
		return s.Records[i]
	}
	return nil
}

// unchanged returns a connector's record, unless that has been changed, revoked or removed since it had a serial.
func (s *stored) unchanged(id string, serial int) *record {
	if r := s.find(id); r != nil && r.Serial == serial {
		return r
	}
	return nil
}

func (s *stored) existing(id string) (*record, error) {
	if r := s.find(id); r != nil {
		return r, nil
	}
	return nil, fault.New(fault.NotFound, "there is no connector %s", quote(id))
}

// put stores a definition. If that changes what the connector does, its approvals are forgotten.
func (s *stored) put(d Definition) *record {
	r := s.find(d.Connector.ID)
	if r == nil {
		r = &record{}
		s.dropOldDraft()
		s.Records = append(s.Records, r)
	}
	if r.Serial == 0 || r.Connector.digest(r.Values) != d.Connector.digest(d.Values) {
		if r.Connector.server(r.Values, false).URL != d.Connector.server(d.Values, false).URL {
			r.SignIn = nil
		}
		s.renew(r)
	}
	r.Connector, r.Values = d.Connector, d.Values
	return r
}

func (s *stored) renew(r *record) {
	s.Serial++
	r.Serial, r.Approved = s.Serial, nil
}

// draft reports whether nothing of the person's is in a record.
func (r *record) draft() bool {
	return r.Connector.Source != SourceLocal && len(r.Values)+len(r.Apps)+len(r.Approved) == 0 && r.SignIn == nil
}

func (s *stored) dropOldDraft() {
	drafts := slices.DeleteFunc(slices.Clone(s.Records), func(r *record) bool { return !r.draft() })
	if len(drafts) >= maxDrafts {
		s.Records = slices.DeleteFunc(s.Records, func(r *record) bool { return r == drafts[0] })
	}
}
