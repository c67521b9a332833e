package standin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// resultSubject is that of a question about the goal as a whole.
const resultSubject = "the result"

func stateOf(e scenarios.Element) string { return cmp.Or(e.Reads, e.Text) }

// wordsOf is an element's transcription. Whether it is lit or moves is not written on it.
func wordsOf(e scenarios.Element) string {
	if e.Reads == e.Text || slices.Contains([]string{"", "lit", "unlit", "moving", "still", "yes", "no"}, e.Reads) {
		return e.Text
	}
	return strings.TrimPrefix(e.Text+" | "+e.Reads, " | ")
}

// identity is the same for the elements that draw one thing in its several states.
func identity(t sim.Thing) string { return t.Device + "/" + cmp.Or(t.Name, fmt.Sprint(t.Box)) }

func (a answerer) reveals(q planner.Question) bool {
	return q.Brief != nil || core.Mentions(q.Text, a.solver.scenario.Goal)
}

// believe returns what a reader takes an aspect of a thing to be. If that is
// wrong, the key is what the misreading is fixed by.
func (a answerer) believe(scene sim.Scene, s seen, q planner.Question, aspect func(scenarios.Element) string) (belief, key string) {
	truth, share, hoped := aspect(s.Element), misreadShare, ""
	if a.dice.noisy && a.reveals(q) {
		for _, thing := range scene.In(a.solver.goalFrom(a.start.Values)).Things() {
			if identity(thing) == identity(s.Thing) {
				hoped = aspect(thing.Element)
			}
		}
		share = leaning(hoped == truth)
	}
	if key = a.dice.misreads(share, identity(s.Thing), stateOf(s.Element), s.Sight); key == "" {
		return truth, ""
	}
	if hoped != "" && hoped != truth {
		return hoped, key
	}
	wrong := a.solver.otherStates(scene, s.Thing, aspect)
	if garbled := garble(a.dice, truth, key); len(wrong) == 0 || strings.ContainsAny(truth, digits) {
		wrong = append(wrong, garbled)
	}
	return pick(a.dice, wrong, key), key
}

func leaning(asHoped bool) float64 {
	if asHoped {
		return misreadShare - lean
	}
	return misreadShare + lean
}

const digits = "0123456789"

// garble puts a digit off by one or, where there is none, drops a letter.
func garble(d dice, text, key string) string {
	letters := []rune(text)
	var places []int
	for i, r := range letters {
		if strings.ContainsRune(digits, r) {
			places = append(places, i)
		}
	}
	if len(places) == 0 {
		return string(letters[min(1, len(letters)):])
	}
	i := pick(d, places, "place", key)
	letters[i] = '0' + (letters[i]-'0'+pick(d, []rune{1, 9}, "digit", key))%10
	return string(letters)
}

func (a answerer) describe(scene sim.Scene, q planner.Question) string {
	var parts []string
	for _, s := range inView(scene, q.Crop) {
		state := stateOf(s.Element)
		if state == "" || !s.legible() || !s.within(q.Crop) {
			continue
		}
		// A fixed label is no state.
		if belief, key := a.believe(scene, s, q, stateOf); key != "" && len(a.solver.otherStates(scene, s.Thing, stateOf)) > 0 {
			state = belief
		}
		if s.Name != "" && !strings.EqualFold(s.Name, state) {
			state = s.Name + ": " + state
		}
		parts = append(parts, state)
	}
	return strings.Join(parts, " | ")
}

// lines returns the legible text on a subject, or in all of the crop if the question names nothing.
func lines(scene sim.Scene, q planner.Question) (subject seen, written []seen) {
	sights := inView(scene, q.Crop)
	subject, found := lookedAt(scene, sights, q)
	if !found && len(resolve(scene.Everything(), q.Subject)) > 0 {
		return subject, nil
	}
	for _, s := range sights {
		onSubject := !found || s.ID == subject.ID || (s.ID[0] == subject.ID[0] && s.rect().In(subject.rect().Inset(-2)))
		if onSubject && wordsOf(s.Element) != "" && s.textLegible() && s.within(q.Crop) {
			written = append(written, s)
		}
	}
	if len(written) == 1 || (!found && len(written) > 0) {
		subject = written[0]
	}
	return subject, written
}

// transcribe counts a screen of several lines as one reading, of which one line may be wrong.
func (a answerer) transcribe(scene sim.Scene, q planner.Question) string {
	subject, written := lines(scene, q)
	if len(written) == 1 {
		belief, _ := a.believe(scene, subject, q, wordsOf)
		return belief
	}
	var texts []string
	for _, s := range written {
		texts = append(texts, wordsOf(s.Element))
	}
	if key := a.dice.misreads(misreadShare, identity(subject.Thing), strings.Join(texts, "|"), subject.Sight); key != "" && len(texts) > 0 {
		i := int(a.dice.roll("line", key) * float64(len(texts)))
		wrong := []string{garble(a.dice, texts[i], key)}
		for step := range texts {
			at := (i + step) % len(texts)
			if others := a.solver.otherStates(scene, written[at].Thing, wordsOf); len(others) > 0 {
				i, wrong = at, others
				break
			}
		}
		texts[i] = pick(a.dice, wrong, key)
	}
	return strings.Join(texts, " | ")
}

func (a answerer) choose(scene sim.Scene, q planner.Question) string {
	believed := a.believedOption(scene, q)
	switch {
	case believed < 0 || (q.Kind == planner.Exclude && len(q.Options) < 2):
		return core.CannotTell
	case q.Kind == planner.Exclude:
		return q.Options[(believed+1)%len(q.Options)]
	}
	return q.Options[believed]
}

func (a answerer) believedOption(scene sim.Scene, q planner.Question) int {
	if strings.EqualFold(q.Subject, resultSubject) {
		achieved := a.solver.success.Holds(scene.Values)
		wrong := a.dice.misreads(leaning(achieved), resultSubject, fmt.Sprint(achieved), scene.Ahead()) != ""
		return option(q, map[bool]string{true: "yes", false: "no"}[achieved != wrong], func() []string { return nil })
	}
	s, found := lookedAt(scene, inView(scene, q.Crop), q)
	if found && stateOf(s.Element) == "" {
		// A screen's state is what is written on it.
		return option(q, a.transcribe(scene, q), func() []string { return nil })
	}
	if !found || !s.legible() {
		return -1
	}
	others := func() []string { return append(a.solver.otherStates(scene, s.Thing, stateOf), stateOf(s.Element)) }
	right := option(q, stateOf(s.Element), others)
	if right < 0 {
		right = option(q, s.Text, others)
	}
	belief, key := a.believe(scene, s, q, stateOf)
	if key == "" {
		return right
	}
	if believed := option(q, belief, others); believed >= 0 && believed != right {
		return believed
	}
	// Each answer has its own rank, so the same one wins when only two are offered.
	wrong := -1
	for i, answer := range q.Options {
		if i != right && (wrong < 0 || a.dice.roll(key, answer) < a.dice.roll(key, q.Options[wrong])) {
			wrong = i
		}
	}
	return wrong
}
