package nets

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	beamWidth = 24
	// Rarer characters than this are not followed.
	leastCharacter = 1e-4
)

// paths holds the total probability of the alignments that give one prefix, split by whether they end in a blank.
type paths struct{ inBlank, inCharacter float64 }

func (p paths) total() float64 { return p.inBlank + p.inCharacter }

// beamSearch is CTC's prefix search. It returns the likeliest texts, each with its probability over all alignments. Class 0 is the blank.
func beamSearch(columns [][]float64, classes []string) map[string]float64 {
	beam := map[string]paths{"": {inBlank: 1}}
	for _, column := range columns {
		next := map[string]paths{}
		add := func(prefix string, inBlank, inCharacter float64) {
			next[prefix] = paths{next[prefix].inBlank + inBlank, next[prefix].inCharacter + inCharacter}
		}
		for _, prefix := range likeliestPrefixes(beam) {
			ways := beam[prefix]
			add(prefix, ways.total()*column[0], 0)
			for i, character := range classes {
				switch {
				case i == 0 || column[i] < leastCharacter:
				case strings.HasSuffix(prefix, character):
					// A character is doubled only across a blank.
					add(prefix, 0, ways.inCharacter*column[i])
					add(prefix+character, 0, ways.inBlank*column[i])
				default:
					add(prefix+character, 0, ways.total()*column[i])
				}
			}
		}
		beam = next
	}
	texts := map[string]float64{}
	for _, text := range likeliestPrefixes(beam) {
		texts[text] = beam[text].total()
	}
	return texts
}

func likeliestPrefixes(beam map[string]paths) []string {
	prefixes := slices.SortedFunc(maps.Keys(beam), func(a, b string) int {
		return cmp.Or(cmp.Compare(beam[b].total(), beam[a].total()), cmp.Compare(a, b))
	})
	return prefixes[:min(len(prefixes), beamWidth)]
}
