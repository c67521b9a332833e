package daemon

// Known is what a request can name.
type Known struct {
	Goals  []KnownGoal `json:"goals"`
	Tasks  []TaskFile  `json:"tasks"`
	Models []string    `json:"models"`
}

// KnownGoal is a goal that a stored panel has.
type KnownGoal struct {
	// Say has its wordings. A name in braces stands for one of Controls.
	Say      []string `json:"say"`
	Controls []string `json:"controls,omitempty"`
	Panel    string   `json:"panel"`
	Place    string   `json:"place,omitempty"`
}

// Known lists the stored goals, the task files and the models.
func (d *Daemon) Known() (Known, error) {
	panels, err := d.options.Panels()
	known := Known{Goals: []KnownGoal{}, Tasks: d.Tasks(), Models: append([]string{}, d.options.ModelNames...)}
	for _, p := range panels {
		for _, goal := range p.Goals {
			listed := KnownGoal{Say: goal.Say, Panel: p.Name, Place: p.Place}
			if goal.HasBlanks() {
				listed.Controls = p.Controls()
			}
			known.Goals = append(known.Goals, listed)
		}
	}
	return known, err
}
