package panel

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
)

// maxCoordinate is the longest side of a photo that can be loaded.
const maxCoordinate = 32000

// parser turns what is written into a panel, and keeps the first fault.
type parser struct {
	yamlfile.Checker
	// present returns an error that says why a picture's file cannot be used, if it cannot.
	present func(file string) error
	screens []string
}

// parse reads the text of a panel.yaml. The path is for errors.
func parse(path string, data []byte, present func(file string) error) (*Panel, error) {
	var written writtenPanel
	file, err := yamlfile.Decode(path, data, &written)
	// A newer format may have keys that this one lacks. An error about the version helps more than one about those keys.
	if err != nil || written.Version != version {
		err = cmp.Or(checkVersion(path, data), err)
	}
	if err != nil {
		return nil, err
	}
	r := &parser{Checker: yamlfile.Checker{File: file}, present: present}
	r.Need(file.Has("version"), "version", "is missing; start the file with `version: %d`", version)
	p := &Panel{Place: written.Place, Notes: written.Notes, Forbidden: r.texts("forbidden", written.Forbidden)}
	p.Screens = items("screens", written.Screens, r.screen)
	things := names{}
	p.Things = items("things", written.Things, func(key string, t Thing) Thing {
		r.name(key+".name", t.Name, things)
		return Thing{t.Name, items(key+".looks", t.Looks, r.look)}
	})
	p.Transitions = items("transitions", written.Transitions, r.transition)
	p.Goals = items("goals", written.Goals, r.goal)
	if r.Err != nil {
		return nil, r.Err
	}
	return p, nil
}

func checkVersion(path string, data []byte) error {
	var written struct {
		yamlfile.Foreign
		Version int `yaml:"version"`
	}
	file, err := yamlfile.Decode(path, data, &written)
	if err != nil {
		return err
	}
	return file.CheckVersion(written.Version, version)
}

func items[A, B any](list string, written []A, read func(key string, item A) B) (all []B) {
	for i, item := range written {
		all = append(all, read(yamlfile.Item(list, i), item))
	}
	return all
}

// names is a set of names that are taken, in lower case.
type names map[string]bool

func (r *parser) name(key, name string, taken names) {
	r.Need(name != "", key, "is empty; give a name")
	r.Need(!taken[strings.ToLower(name)], key, "repeats the name %q, and case does not count; rename or remove one", name)
	taken[strings.ToLower(name)] = true
}

func (r *parser) texts(list string, texts []string) []string {
	return items(list, texts, func(key, text string) string {
		r.Need(text != "", key, "is empty; remove it")
		return text
	})
}

func (r *parser) box(key string, b core.Box) core.Box {
	r.Need(min(b[0], b[1]) >= 0 && b[0] < b[2] && b[1] < b[3] && max(b[2], b[3]) <= maxCoordinate, key,
		"is %v; give [x1, y1, x2, y2] in pixels of the picture, with the top left corner first", b)
	return b
}

func (r *parser) picture(key, file string) {
	err := r.present(file)
	r.Need(err == nil, key, "is %q, which %v", file, err)
}

func (r *parser) regions(list string, pairs yamlfile.Pairs[core.Box], taken names) []core.Region {
	return core.Map(pairs, func(pair yamlfile.Pair[core.Box]) core.Region {
		r.name(list+"."+pair.Name, pair.Name, taken)
		return core.Region{Name: pair.Name, Box: r.box(list+"."+pair.Name, pair.Value)}
	})
}

func (r *parser) screen(key string, w writtenScreen) Screen {
	taken := names{}
	for _, name := range r.screens {
		taken[strings.ToLower(name)] = true
	}
	r.name(key+".name", w.Name, taken)
	r.screens = append(r.screens, w.Name)
	// A key may share its name with a lamp. Lamps and displays may not share one, since their readings go into one list.
	values := names{}
	s := Screen{
		Name: w.Name, Picture: w.Picture, Says: r.texts(key+".says", w.Says), Controls: r.regions(key+".controls", w.Controls, names{}),
		Lamps: r.regions(key+".lamps", w.Lamps, values), Displays: r.regions(key+".displays", w.Displays, values),
		Varies: items(key+".varies", w.Varies, r.box),
	}
	if s.Picture != "" {
		r.picture(key+".picture", s.Picture)
	}
	r.Need(s.Picture != "" || len(s.Parts())+len(s.Varies) == 0, key, "has boxes but no picture; add `picture: FILE`")
	return s
}

func (r *parser) look(key string, look Look) Look {
	r.picture(key+".picture", look.Picture)
	r.box(key+".box", look.Box)
	return look
}

func (r *parser) transition(key string, w writtenTransition) Transition {
	for _, end := range [][2]string{{".on", w.On}, {".to", w.To}} {
		if end[1] != "" && !slices.Contains(r.screens, end[1]) {
			r.Need(len(r.screens) > 0, key+end[0], "is %q, but there are no screens; remove it", end[1])
			r.Need(false, key+end[0], "is %q, which is not among the screens; %s", end[1], yamlfile.Suggest(end[1], r.screens))
		}
	}
	step, err := w.Read(r.File, key)
	r.Err = cmp.Or(r.Err, err)
	return Transition{On: w.On, To: w.To, Step: step}
}

func (r *parser) goal(key string, w writtenGoal) Goal {
	r.Need(len(w.Say) > 0, key+".say", "is empty; give the goal in words")
	r.Need(len(w.Steps) == 0 || len(w.Routes) == 0, key+".steps", "and routes are both set; make the steps one of the routes")
	checks, err := planner.ReadChecks(r.File, key+".checks", w.Checks)
	r.Err = cmp.Or(r.Err, err)
	goal := Goal{Say: r.texts(key+".say", w.Say), Checks: checks, Routes: items(key+".routes", w.Routes, r.route)}
	if len(w.Steps) > 0 {
		goal.Routes = []Route{r.route(key, writtenRoute{Steps: w.Steps})}
	}
	return goal
}

func (r *parser) route(key string, w writtenRoute) Route {
	route := Route{Steps: items(key+".steps", w.Steps, r.transition)}
	if len(w.When) > 0 {
		route.When = map[string]string{}
	}
	for _, pair := range w.When {
		route.When[pair.Name] = pair.Value
		if IsPicture(pair.Value) {
			r.picture(key+".when."+pair.Name, pair.Value)
		}
	}
	return route
}
