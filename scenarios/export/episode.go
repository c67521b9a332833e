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
	// id comes from what the record holds, and scene is the same for runs in one simulated world.
	id, scene, dir string
	goal           string
	deviceType     string
	device         *device
	held           bool

	verdict core.Verdict
	// outcome is success, failure or unknown, by the word of outcomeBy.
	outcome, outcomeBy, note string
	// disputed is true if a person or the simulator contradicts a verdict whose readings are all that there is.
	disputed bool
	// cropped is true if its frames are grey but for a part, which would give any answer away or hide it.
	cropped bool
	// truth is nil of a field run.
	truth *groundtruth.Truth

	// checks show that the goal is achieved, and otherChecks would too.
	checks, otherChecks []core.Check
	// shots are the camera's, in order, and staged the simulator's whole frames of what did not happen.
	shots, staged []*shot
	byFile        map[string]*shot
	steps         []*step
	looks         []look
	// lost counts the frames that are named, and missing or damaged.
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
	// Either is nil if the record lacks it.
	before, after *shot
	marks         marks

	// The rest is of an action on a control. aim is where, in before, and ground is the frame that it was found in.
	aim     *core.Point
	ground  *shot
	act     *groundtruth.Act
	control string
	// results are the shots up to the next such action.
	results []*shot
	// own is its clip, or nil, and choices the actions that it is held against.
	own     []frame
	choices []choice
	// right is true if it is known to be a step towards the goal.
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

// look is a move of the camera that proves the goal, or shows nothing of it.
type look struct {
	view   core.View
	clip   []frame
	proves bool
}

// shot is a picture, with what is known of the moment.
type shot struct {
	episode *episode
	file    string
	size    image.Point
	things  []thing
	// whole is true if things lists all that there is, in view or not.
	whole    bool
	achieved bool
	// described is a reader's own account of it.
	described, describedBy string
	// looks are found when they are first needed.
	looks *looks
}

// frame is a shot in a clip or a picture, perhaps with a ring round the place that is operated.
type frame struct {
	*shot
	ring *core.Point
}

func (e *episode) achieved() bool { return e.outcome == success }

// source is whose word the states in its frames are.
func (e *episode) source() string {
	if e.truth != nil {
		return bySimulator
	}
	return byModel
}

func (e *episode) operations() []*step {
	return where(e.steps, func(s *step) bool { return s.kind == kindUI })
}

// last returns the action on a control that achieved the goal, or nil.
func (e *episode) last() *step {
	operations := e.operations()
	if !e.achieved() || e.goal == "" || len(operations) == 0 || operations[len(operations)-1].marks.Error || operations[len(operations)-1].marks.Optional {
		return nil
	}
	return operations[len(operations)-1]
}

// reel is the episode as a clip, up to the start of a step or, given nil, to the end.
func (e *episode) reel(until *step) (clip []frame) {
	add := func(frames ...frame) {
		for _, f := range frames {
			if f.shot != nil && (len(clip) == 0 || clip[len(clip)-1] != f) {
				clip = append(clip, f)
			}
		}
	}
	add(frame{shot: e.shots[0]})
	for _, s := range e.steps {
		if add(frame{shot: s.before}); s == until {
			break
		}
		if s.own != nil {
			add(s.own[1 : len(s.own)-1]...)
		}
		add(frame{shot: s.after})
	}
	return clip
}

func (s *shot) thing(name string) (thing, bool) {
	if i := slices.IndexFunc(s.things, func(t thing) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return s.things[i], true
	}
	return thing{}, false
}

// states are the things whose state the picture shows.
func (s *shot) states() []thing {
	return where(s.things, func(t thing) bool { return t.Clear && t.Value != "" })
}

// shows returns a thing if the picture shows its state.
func (s *shot) shows(name string) (thing, bool) {
	t, found := s.thing(name)
	return t, found && t.Clear && t.Value != ""
}

// couldBe reports whether this picture could have been taken at another's moment.
func (s *shot) couldBe(other *shot) bool {
	return other != nil && !slices.ContainsFunc(s.things, func(t thing) bool {
		there, found := other.thing(t.Name)
		return t.Clear && ((!found && other.whole) || (found && t.differs(there)))
	})
}

// unlike reports whether both pictures show some thing, and in different states.
func (s *shot) unlike(other *shot) bool {
	return slices.ContainsFunc(s.states(), func(t thing) bool {
		there, shown := other.shows(t.Name)
		return shown && t.differs(there)
	})
}
