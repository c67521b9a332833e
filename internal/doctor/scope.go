package doctor

import "strings"

// Scope says what the parts that work can do between them.
func (d *Doctor) Scope(models Abilities, labels, panels bool) {
	d.begin("runs", "what can be asked for")
	aims := models.Points || labels
	var can []string
	if models.Plans && aims {
		can = append(can, "open goals")
	}
	if aims {
		can = append(can, "task files")
	}
	if panels {
		can = append(can, "the goals and tasks of stored panels")
	}
	f := Finding{
		Check: "goals", Status: unless(models.Plans && aims, Warn), Detail: strings.Join(can, ", "),
		Fix:   "for open goals, name a model that points and plans, such as ollama:qwen3-vl:4b-instruct",
		Facts: facts{"open_goals": models.Plans && aims, "tasks": aims, "stored_panels": panels},
	}
	if len(can) == 0 {
		f.Status, f.Detail, f.Fix = Fail, "nothing here can find a control", "name a model that points, or teach a panel, or "+getLabels
	}
	d.add(f)
}
