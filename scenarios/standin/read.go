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

func stateOf(e scenarios.Element) string { return cmp.Or(e.Reads, e.Text) }

// wordsOf is an element's transcription. Whether it is lit or moves is not written on it.
func wordsOf(e scenarios.Element) string {
	if e.Reads == e.Text || slices.Contains([]string{"", "lit", "unlit", "moving", "still", "yes", "no"}, e.Reads) {
		return e.Text
	}
	return strings.TrimPrefix(e.Text+" | "+e.Reads, " | ")
}

// identity is the same for the elements that draw one thing in its several states.
func identity(t sim.Object) string { return t.Device + "/" + cmp.Or(t.Name, fmt.Sprint(t.Box)) }

// believe returns what a reader takes an aspect of a thing to be. For a misreading, it also returns the key from noise.misreads.
func (a answerer) believe(scene sim.Scene, s sighting, q planner.Question, aspect func(scenarios.Element) string) (belief, key string) {
	truth, share, hoped := aspect(s.Element), misreadShare, ""
	if a.noise.on && core.Mentions(q.Text, a.solver.scenario.Goal) {
		for _, thing := range scene.In(a.solver.goalFrom(a.start.Values)).Objects() {
			if identity(thing) == identity(s.Object) {
				hoped = aspect(thing.Element)
			}
		}
		share = biased(hoped == truth)
	}
	if key = a.noise.misreads(share, identity(s.Object), stateOf(s.Element), s.Projection); key == "" {
		return truth, ""
	}
	if hoped != "" && hoped != truth {
		return hoped, key
	}
	wrong := a.solver.OtherStates(scene, s.Object, aspect)
	if garbled := garble(a.noise, truth, key); len(wrong) == 0 || strings.ContainsAny(truth, digits) {
		wrong = append(wrong, garbled)
	}
	return pick(a.noise, wrong, key), key
}

// biased is the share of misreadings where the question reveals the goal.
func biased(asHoped bool) float64 {
	if asHoped {
		return misreadShare - goalBias
	}
	return misreadShare + goalBias
}

const digits = "0123456789"

// garble puts a digit off by one or, where there is none, drops a letter.
func garble(n noise, text, key string) string {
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
	i := pick(n, places, "place", key)
	letters[i] = '0' + (letters[i]-'0'+pick(n, []rune{1, 9}, "digit", key))%10
	return string(letters)
}

// readState returns the state that a reader takes a thing to be in. A fixed label is no state, and is not misread.
func (a answerer) readState(scene sim.Scene, s sighting, q planner.Question) string {
	if belief, key := a.believe(scene, s, q, stateOf); key != "" && len(a.solver.OtherStates(scene, s.Object, stateOf)) > 0 {
		return belief
	}
	return stateOf(s.Element)
}

func (a answerer) describe(scene sim.Scene, q planner.Question) string {
	var parts []string
	for _, s := range inView(scene, q.Crop) {
		if stateOf(s.Element) == "" || !s.legible() || !s.within(q.Crop) {
			continue
		}
		state := a.readState(scene, s, q)
		if s.Name != "" && !strings.EqualFold(s.Name, state) {
			state = s.Name + ": " + state
		}
		parts = append(parts, state)
	}
	return strings.Join(parts, " | ")
}

// lines returns the legible text on a subject, or in all of the crop if the question names nothing.
func lines(scene sim.Scene, q planner.Question) (subject sighting, written []sighting) {
	sightings := inView(scene, q.Crop)
	subject, found := subjectInCrop(scene, sightings, q)
	if !found && len(Resolve(scene.AllObjects(), q.Subject)) > 0 {
		return subject, nil
	}
	for _, s := range sightings {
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
	texts := core.Map(written, func(s sighting) string { return wordsOf(s.Element) })
	key := a.noise.misreads(misreadShare, identity(subject.Object), strings.Join(texts, "|"), subject.Projection)
	if key != "" && len(texts) > 0 {
		i := int(a.noise.uniform("line", key) * float64(len(texts)))
		wrong := []string{garble(a.noise, texts[i], key)}
		for step := range texts {
			at := (i + step) % len(texts)
			if others := a.solver.OtherStates(scene, written[at].Object, wordsOf); len(others) > 0 {
				i, wrong = at, others
				break
			}
		}
		texts[i] = pick(a.noise, wrong, key)
	}
	return strings.Join(texts, " | ")
}
