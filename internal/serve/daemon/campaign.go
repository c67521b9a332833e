package daemon

import "context"

// Campaign is how far a campaign of trials has come. During a campaign, the daemon takes no other orders.
type Campaign struct {
	Name  string `json:"name"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
	// Phase is starting, reset, running, truth, paused or finished.
	Phase string `json:"phase"`
	// Goal and Condition are the present trial's.
	Goal      string `json:"goal,omitempty"`
	Condition string `json:"condition,omitempty"`
	// Blind is true if a person gives the truth. The daemon then shows no verdict, and nothing that tells the condition.
	Blind      bool            `json:"blind"`
	Conditions []CampaignCount `json:"conditions,omitempty"`
}

// CampaignCount is one condition's trials so far, and how many of them were achieved and verified.
type CampaignCount struct {
	Name      string `json:"name"`
	Trials    int    `json:"trials"`
	Successes int    `json:"successes"`
}

// Report publishes a campaign's progress.
func (d *Daemon) Report(c Campaign) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.campaign = &c
}

// Blind reports whether verdicts are being kept from the person.
func (d *Daemon) Blind() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.blind()
}

// blind is called with the lock held.
func (d *Daemon) blind() bool { return d.campaign != nil && d.campaign.Blind }

// published returns a request as the status and the events show it. A blind campaign hides all of the outcome but its warning.
// The lock is held.
func (d *Daemon) published(r *Request) *Request {
	r = withoutResult(r)
	if r != nil && d.blind() {
		r.Outcome = Outcome{Warning: r.Warning}
	}
	return r
}

// Choose asks a person something between two of a campaign's trials, and returns one of the choices.
func (d *Daemon) Choose(ctx context.Context, text string, choices []string) (string, error) {
	answer, err := d.askPerson(ctx, "", &Question{Kind: "ask", Text: text, Choices: choices})
	if err != nil {
		return "", err
	}
	return *answer.Text, nil
}
