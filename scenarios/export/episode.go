package export

import (
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// episode is one run.
type episode struct {
	// id is a digest of the record. scene is the same for all runs in one simulated world.
	id, scene, dir string
	goal           string
	deviceType     string
	device         *device
	held           bool

	verdict core.Verdict
	// outcome is success, failure or unknown, and outcomeBy is its source.
	outcome, outcomeBy, note string
	// disputed is true if a person or the simulator contradicts the verdict of a run whose own readings are the only truth.
	disputed bool
	// cropped is true if the record kept only the panel in each frame. The crop would give an answer away, or hide it.
	cropped bool
	// truth is nil for a field run, which is any record that has no simulator's truth beside it.
	truth *groundtruth.Truth

	// checks show that the goal is achieved, and otherChecks would too.
	checks, otherChecks []core.Check
	// shots are the camera's pictures, in order. staged are the simulator's drawings of the results of actions.
	shots, staged []*shot
	byFile        map[string]*shot
	steps         []*step
	cameraMoves   []cameraMove
	// lost counts the frames that the record names, but that are missing or damaged.
	lost int
}

// The kinds of action.
const (
	kindUI           = "ui"
	kindProcedural   = "procedural"
	kindVerification = "verification"
)

// step is an action on a control, or all the moves between two frames.
type step struct {
	kind    string
	t       float64
	actions []core.Action
	status  core.Status
	// before and after are nil if the record lacks the frame.
	before, after *shot
	marks         marks

	// The other fields are set for an action on a control. aim is the pixel in before, and ground the shot that the control was found in.
	aim     *core.Point
	ground  *shot
	act     *groundtruth.Act
	control string
	// results are the shots up to the next action on a control.
	results []*shot
	// own is the step's clip, or nil. choices are the actions that could have been taken, its own among them.
	own     []frame
	choices []choice
	// right is true if the action is known to bring the goal nearer.
	right bool
}

func (s *step) action() core.Action { return s.actions[0] }

// choice is an action that was taken, or could have been.
type choice struct {
	action  core.Action
	control string
	helps   bool
	clip    []frame
}

// cameraMove is a clip that either ends on proof of the goal, or shows nothing of the goal.
type cameraMove struct {
	view   core.View
	clip   []frame
	proves bool
}

// shot is a picture, with what is known of the moment.
type shot struct {
	episode *episode
	file    string
	size    image.Point
	objects []object
	// whole is true if objects lists all that there are, in view or not. Only the simulator knows that.
	whole    bool
	achieved bool
	// described is a reader's own account of the picture.
	described, describedBy string
	// descriptor is computed when it is first needed.
	descriptor *descriptor
}

// frame is a shot in a clip or a picture, perhaps with a ring round the place that is operated.
type frame struct {
	*shot
	ring *core.Point
}

func (e *episode) achieved() bool { return e.outcome == success }

// source says who vouches for the states in the episode's frames.
func (e *episode) source() string {
	if e.truth != nil {
		return bySimulator
	}
	return byModel
}

func (e *episode) operations() []*step {
	return core.Filter(e.steps, func(s *step) bool { return s.kind == kindUI })
}

// last returns the action on a control that achieved the goal, or nil.
func (e *episode) last() *step {
	operations := e.operations()
	if !e.achieved() || e.goal == "" || len(operations) == 0 {
		return nil
	}
	if last := operations[len(operations)-1]; !last.marks.Error && !last.marks.Optional {
		return last
	}
	return nil
}

// clipUntil returns the episode's frames up to the start of a step or, given nil, to the end.
func (e *episode) clipUntil(until *step) (clip []frame) {
	add := func(frames ...frame) {
		for _, f := range frames {
			if f.shot != nil && (len(clip) == 0 || clip[len(clip)-1] != f) {
				clip = append(clip, f)
			}
		}
	}
	add(frame{shot: e.shots[0]})
	for _, s := range e.steps {
		add(frame{shot: s.before})
		if s == until {
			break
		}
		if s.own != nil {
			add(s.own[1 : len(s.own)-1]...)
		}
		add(frame{shot: s.after})
	}
	return clip
}

func (s *shot) object(name string) (object, bool) {
	if i := slices.IndexFunc(s.objects, func(t object) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return s.objects[i], true
	}
	return object{}, false
}

// states returns the objects whose state the picture shows.
func (s *shot) states() []object {
	return core.Filter(s.objects, func(t object) bool { return t.Clear && t.Value != "" })
}

// shows returns an object, and whether the picture shows its state.
func (s *shot) shows(name string) (object, bool) {
	t, found := s.object(name)
	return t, found && t.Clear && t.Value != ""
}

// couldBe reports whether this picture could have been taken at another's moment.
func (s *shot) couldBe(other *shot) bool {
	return other != nil && !slices.ContainsFunc(s.objects, func(t object) bool {
		there, found := other.object(t.Name)
		return t.Clear && ((!found && other.whole) || (found && t.differs(there)))
	})
}

// unlike reports whether both pictures show some object, and in different states.
func (s *shot) unlike(other *shot) bool {
	return slices.ContainsFunc(s.states(), func(t object) bool {
		there, shown := other.shows(t.Name)
		return shown && t.differs(there)
	})
}
