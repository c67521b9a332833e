package planner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

// confident is the label reader's confidence above which a misreading is rare.
const confident = 0.8

// name is the printed text that a target's words ask for.
type name struct {
	// spellings are the words as given, then without "the", "button" and so on.
	spellings []string
	quoted    bool
}

var (
	quotation = regexp.MustCompile(`["“„«]([^"“”»]+)["”“»]|(?:^|\s)['‘](.+?)['’](?:$|[\s.,])`)
	fillers   = []string{"the", "button", "key", "keypad", "switch", "for", "floor", "labelled", "labeled", "marked", "named"}
)

func nameIn(target string) name {
	if match := quotation.FindStringSubmatch(target); match != nil {
		return name{spellings: []string{spelling(match[1] + match[2])}, quoted: true}
	}
	words := slices.DeleteFunc(strings.Fields(target), func(word string) bool {
		return slices.Contains(fillers, strings.ToLower(word))
	})
	return name{spellings: []string{spelling(target), spelling(strings.Join(words, " "))}}
}

// SameName reports whether two sets of words name one thing, as `the "Start" button` and `start` do.
func SameName(a, b string) bool {
	bare := func(text string) string {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(text))
		return spelling(strings.Join(slices.DeleteFunc(words, func(word string) bool {
			return slices.Contains([]string{"the", "button", "key"}, strings.ToLower(word))
		}), " "))
	}
	return strings.EqualFold(a, b) || (bare(a) != "" && bare(a) == bare(b))
}

// sign is a plus or minus that tells one key from another, as in -1 or Temp +.
var sign = regexp.MustCompile(`^\s*[-+]|[-+]\s*$`)

// spelling drops case, spaces and punctuation.
func spelling(text string) string {
	text = strings.NewReplacer("−", "-", "–", "-").Replace(text)
	return strings.TrimSpace(sign.FindString(text)) + strings.Join(core.Words(text), "")
}

func (n name) is(key core.Label) bool {
	return key.Confidence >= confident && slices.Contains(n.spellings, spelling(key.Text))
}

// underGlare reports whether the key shows most of one end of the name, with
// glare where the rest could be.
func (n name) underGlare(key core.Label) bool {
	const leastLetters, leastShare = 4, 0.6
	seen := spelling(key.Text)
	letters := len([]rune(seen))
	return key.Glare && key.Confidence >= confident && slices.ContainsFunc(n.spellings, func(whole string) bool {
		return letters >= leastLetters && float64(letters) >= leastShare*float64(len([]rune(whole))) &&
			(strings.HasSuffix(whole, seen) || strings.HasPrefix(whole, seen))
	})
}

// couldBe is the benefit of the doubt that a model's point gets.
func (n name) couldBe(key core.Label) bool {
	seen := spelling(key.Text)
	return key.Confidence < confident || n.is(key) ||
		(key.Glare && slices.ContainsFunc(n.spellings, func(whole string) bool { return strings.Contains(whole, seen) }))
}

// keysOf joins the lines of each label that runs over several. A key's box is
// its outline, where it has one.
func keysOf(labels []core.Label) []core.Label {
	var keys []core.Label
	for _, line := range labels {
		i := slices.IndexFunc(keys, func(key core.Label) bool { return continues(key, line) })
		if i < 0 {
			keys = append(keys, line)
			continue
		}
		keys[i].Text += " " + line.Text
		keys[i].Box = core.BoxOf(keys[i].Box.Rect().Union(line.Box.Rect()))
		keys[i].Confidence = min(keys[i].Confidence, line.Confidence)
	}
	for i, key := range keys {
		if outlined(key) {
			keys[i].Box = key.Outline
		}
	}
	return keys
}

func outlined(key core.Label) bool { return key.Outline != core.Box{} }

func continues(key, line core.Label) bool {
	if outlined(key) || outlined(line) {
		return key.Outline == line.Outline
	}
	above, below := key.Box.Rect(), line.Box.Rect()
	offCentre := key.Box.Centre()[0] - line.Box.Centre()[0]
	return below.Min.Y > above.Min.Y && 5*(below.Min.Y-above.Max.Y) < below.Dy() && max(offCentre, -offCentre) < below.Dy()
}

// findKey takes the surest kind of match that there is, and only if it is the
// one of its kind. A key beats the same words in a heading or on a display.
func findKey(keys []core.Label, wanted name) Grounding {
	for _, matches := range []func(core.Label) bool{
		func(key core.Label) bool { return wanted.is(key) && outlined(key) },
		wanted.is,
		wanted.underGlare,
	} {
		found := slices.DeleteFunc(slices.Clone(keys), func(key core.Label) bool { return !matches(key) })
		if len(found) == 1 {
			return Grounding{Found: true, Box: found[0].Box, Source: SourceLabels}
		}
		if len(found) > 1 {
			return Grounding{Source: SourceLabels, Note: fmt.Sprintf("%d labels say that", len(found))}
		}
	}
	return Grounding{Source: SourceLabels, Note: "no label says that"}
}

func keyAt(keys []core.Label, point core.Point) (core.Label, bool) {
	i := slices.IndexFunc(keys, func(key core.Label) bool { return key.Box.Contains(point) })
	if i < 0 {
		return core.Label{}, false
	}
	return keys[i], true
}
