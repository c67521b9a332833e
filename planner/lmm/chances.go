package lmm

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
)

// maxRivals is the most alternatives to a token that Ollama, vLLM and OpenAI will list.
const maxRivals = 20

type token struct {
	text    string
	logprob float64
}

// piece is a token of the reply, with the likeliest tokens that could have stood in its place.
type piece struct {
	token
	rivals []token
}

// Chances shares a probability of 1 among the values that a string field of the
// reply could have had. It is nil if the server gave no probabilities, or the
// field holds none of the values.
//
// Only the path that the model took is known, so a rival token that begins
// several values is shared equally among them.
func (r *Receipt) Chances(field string, values []string) map[string]float64 {
	var text strings.Builder
	for _, p := range r.pieces {
		text.WriteString(p.text)
	}
	// The field's last occurrence counts, since a model may have drafted its reply while thinking.
	found := regexp.MustCompile(`"`+regexp.QuoteMeta(field)+`"\s*:\s*"`).FindAllStringIndex(text.String(), -1)
	if found == nil {
		return nil
	}
	start, end := found[len(found)-1][1], 0
	chances, open, left := map[string]float64{}, slices.Clone(values), 1.0
	for _, value := range values {
		chances[value] = 0
	}
	for _, p := range r.pieces {
		before := text.String()[:end]
		end += len(p.text)
		if end <= start {
			continue
		}
		fitting := func(t token) []string {
			whole := before + t.text
			if len(whole) <= start || whole[:start] != text.String()[:start] {
				return nil
			}
			return slices.DeleteFunc(slices.Clone(open), func(value string) bool { return !begins(value, whole[start:]) })
		}
		kept := fitting(p.token)
		if len(kept) == 0 || len(p.rivals) == 0 {
			return nil
		}
		taken, others := p.weigh(open, kept, fitting)
		for value, share := range others {
			chances[value] += left * share
		}
		open, left = kept, left*taken
		if len(open) == 1 {
			chances[open[0]] += left
			return chances
		}
	}
	return nil
}

// weigh splits a probability of 1 between the token that was taken and the values that rival tokens lead to.
// Servers give probabilities from before the schema was applied, so tokens that fit no value are left out.
func (p piece) weigh(open, kept []string, fitting func(token) []string) (taken float64, others map[string]float64) {
	others = map[string]float64{}
	least := p.logprob
	for _, rival := range p.rivals {
		least = min(least, rival.logprob)
		if rival.text == p.text {
			continue
		}
		values := fitting(rival)
		for _, value := range values {
			others[value] += odds(rival.logprob-p.logprob) / float64(len(values))
		}
	}
	total := 1.0
	for _, value := range open {
		// A value that no listed token leads to gets the probability of the least likely listed token, which is the most
		// that it can have had. Otherwise a reply that the schema forced on the model would look certain.
		if others[value] == 0 && !slices.Contains(kept, value) {
			others[value] = odds(least - p.logprob)
		}
		total += others[value]
	}
	for value := range others {
		others[value] /= total
	}
	return 1 / total, others
}

// odds stays finite, since OpenAI gives -9999 for a very unlikely token.
func odds(difference float64) float64 { return math.Exp(min(difference, 100)) }

// begins reports whether the text after a JSON string's opening quote could be the value's.
func begins(value, text string) bool {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A string always encodes.
	value = strings.ToLower(strings.TrimSpace(quoted.String()[1:]))
	text = strings.ToLower(strings.TrimLeft(text, " "))
	return text != "" && (strings.HasPrefix(value, text) || strings.HasPrefix(text, value))
}
