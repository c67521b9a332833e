package actuation

import "tci/core"

// Forbids reports whether a command is on a control that may not be operated, whatever else Check would say of it.
func (g *Gate) Forbids(c core.Command) bool { return g.options.Limits.forbidden(c, g.dialled) != nil }
