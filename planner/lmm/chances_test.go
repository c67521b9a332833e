package lmm

import (
	"math"
	"testing"
)

// chose is a piece whose rivals are the token itself and these.
func chose(text string, chance float64, rivals map[string]float64) piece {
	p := piece{token: token{text, math.Log(chance)}}
	p.rivals = []token{p.token}
	for text, chance := range rivals {
		p.rivals = append(p.rivals, token{text, math.Log(chance)})
	}
	return p
}

func TestChancesFollowTheTokensOfTheAnswer(t *testing.T) {
	opening, closing := chose(`{"answer": "`, 1, nil), chose(`"}`, 1, nil)
	for name, c := range map[string]struct {
		pieces []piece
		want   map[string]float64
	}{
		"tokens that fit no answer are left out, and spellings add up": {
			[]piece{opening, chose("on", 0.3, map[string]float64{"The": 0.5, "off": 0.1, " Off": 0.1}), closing},
			map[string]float64{"on": 0.6, "off": 0.4},
		},
		"answers that begin alike part later": {
			[]piece{opening, chose("door", 0.8, map[string]float64{"no": 0.2}), chose(" open", 0.75, map[string]float64{" shut": 0.25}), closing},
			map[string]float64{"door open": 0.6, "door shut": 0.2, "no door": 0.2},
		},
		"one answer begins another": {
			[]piece{opening, chose("1", 1, nil), chose(`"}`, 0.9, map[string]float64{"0": 0.1})},
			map[string]float64{"1": 0.9, "10": 0.1},
		},
		"a token spans the quote": {
			[]piece{chose(`{"answer":`, 1, nil), chose(`"on`, 0.7, map[string]float64{`"off`: 0.3}), closing},
			map[string]float64{"on": 0.7, "off": 0.3},
		},
		"a forced answer is not certain": {
			[]piece{opening, chose("on", 1e-6, map[string]float64{"The": 0.9}), closing},
			map[string]float64{"on": 0.5, "off": 0.5},
		},
	} {
		var values []string
		for value := range c.want {
			values = append(values, value)
		}
		got := (&Receipt{pieces: c.pieces}).Chances("answer", values)
		for value, want := range c.want {
			if math.Abs(got[value]-want) > 1e-9 {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		}
	}
	for name, pieces := range map[string][]piece{
		"none": nil, "no rivals": {opening, {token: token{"on", 0}}},
		"another answer": {opening, chose("dim", 1, nil)}, "cut off": {opening, chose("o", 1, nil)},
	} {
		if got := (&Receipt{pieces: pieces}).Chances("answer", []string{"on", "off"}); got != nil {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
