package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"tci/core"
	"tci/core/pix"
	"tci/internal/agent/nav"
	"tci/internal/session"
)

// attend gives the loop the person at the keyboard.
func (e *episode) attend(s *session.Session) {
	if e.attendant != nil {
		e.attendant(s)
		return
	}
	keyboard := e.printer.Keyboard(os.Stdin)
	if s.Ask == nil && keyboard.Terminal {
		s.Ask = keyboard.Ask
	}
	if !e.confirm {
		return
	}
	s.Confirm = func(ctx context.Context, p nav.Proposal) bool {
		const columns = 64
		box := p.Box.Rect()
		e.printer.Show(pix.Within(pix.Crop(p.Picture, box.Inset(-max(box.Dx(), box.Dy())).Intersect(p.Picture.Rect)), columns))
		e.printer.Say("target", filepath.Join(e.record.Dir, p.File))
		return keyboard.Agrees(ctx, p.Action.String()+"?")
	}
}

// recallUnfinished tells of a run that was killed. None is ever resumed.
func (e *episode) recallUnfinished() error {
	earlier, found := e.record.Before()
	// A retract may have been cut off too, and a second does no harm.
	if e.armOut = earlier.Last.Verb.UI() || earlier.Last.Verb == core.Retract; !found {
		return nil
	}
	text := fmt.Sprintf("the run in %s has no verdict, and is not resumed; its last command was %s", earlier.Dir, earlier.Last)
	if !earlier.Answered {
		text += ", which may or may not have run"
	}
	if e.printer.Say("note", text); earlier.Heat {
		e.printer.Say("WARNING", "that run may have left a heat source on; go and check it")
	}
	return e.log().Add(earlier)
}
