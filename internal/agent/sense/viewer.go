package sense

import (
	"context"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
)

// Viewer supplies frames. A method returns false if it has no frame to give.
type Viewer interface {
	Now() time.Time
	// Viewpoint numbers the present pose, and ViewpointOf the pose from which Look would take a view.
	Viewpoint() int
	ViewpointOf(view core.View) int
	// Look takes a frame from a view. If exact, it must be from that very heading.
	Look(ctx context.Context, view core.View, exact bool) (nav.Shot, bool, error)
	// Shift takes a frame from a further viewpoint of a view.
	Shift(ctx context.Context, view core.View, hint Hint) (nav.Shot, bool, error)
	// Film takes the frame that follows the last after a gap, from the same place.
	Film(ctx context.Context, gap time.Duration) (nav.Shot, bool, error)
	// Await waits at a view, and reports whether events ended that.
	Await(ctx context.Context, view core.View, wait nav.Wait) (woke, ok bool, err error)
	BeepedSince(since time.Time) bool
	// Leave ends a round of looking, back where it began.
	Leave(ctx context.Context) error
	// FeedWatchdog announces that the next answer may take some time.
	FeedWatchdog(phase time.Duration)
}

// Hint helps a Viewer to choose a further viewpoint.
type Hint struct {
	Check core.Check
	// Seen is the subject from the view itself. Its box is zero if nothing placed it.
	Seen aim.Sighting
	// Illegible is true of a subject that was placed, and could not be read.
	Illegible bool
	// Used has the viewpoints that need not be visited again.
	Used map[int]bool
}
