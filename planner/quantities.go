package planner

import (
	"slices"
	"strings"

	"tci/core"
)

// quantity is an amount that a goal asks for. Times are in seconds. The unit is "" where none is given.
type quantity struct {
	value float64
	unit  string
}

// tableOf maps each word of each row to the row's key.
func tableOf[T comparable](rows map[T]string) map[string]T {
	table := map[string]T{}
	for value, row := range rows {
		for _, word := range core.Words(row) {
			table[word] = value
		}
	}
	return table
}

// A number word that is missing here does no harm: its goal gets one quantity fewer, and so matches no goal that has that quantity.
var numberWords = tableOf(map[float64]string{
	0: "zero null zéro cero 零", 1: "one once first eins erste ersten premier uno primero primo",
	2: "two twice double zwei zweite zweiten deux dos due twee 二 两",
	3: "three thrice third drei dritte dritten trois tres tre drie 三", 4: "four fourth vier quatre cuatro quattro 四",
	5: "five fifth fünf cinq cinco cinque vijf 五", 6: "six sixth sechs seis sei zes 六", 7: "seven seventh sieben sept siete sette zeven 七",
	8: "eight eighth acht huit ocho otto 八", 9: "nine ninth neun neuf nueve nove negen 九",
	10: "ten tenth zehn dix diez dieci dez tien 十",
	11: "eleven eleventh elf onze undici", 12: "twelve twelfth dozen zwölf douze doce dodici twaalf", 13: "thirteen thirteenth",
	14: "fourteen fourteenth", 15: "fifteen fifteenth fünfzehn quinze quince quindici vijftien", 16: "sixteen sixteenth",
	17: "seventeen seventeenth", 18: "eighteen eighteenth", 19: "nineteen nineteenth",
	20: "twenty twentieth zwanzig vingt veinte venti vinte twintig",
	30: "thirty thirtieth dreißig trente treinta trenta trinta dertig", 40: "forty vierzig quarante cuarenta quaranta veertig",
	50: "fifty fünfzig cinquante cincuenta cinquanta vijftig", 60: "sixty sechzig soixante sesenta sessanta zestig",
	70: "seventy siebzig", 80: "eighty achtzig", 90: "ninety neunzig noventa novanta", 100: "hundred hundert cent cien cento honderd 百",
	1000: "thousand tausend mille mil 千", 0.5: "half halbe halben demi demie media mezzo mezza meia 半", 0.25: "quarter viertel quart",
})

var unitWords = tableOf(map[quantity]string{
	{1, "s"}:     "s sec secs second seconds sek sekunde sekunden seconde secondes seconden segundo segundos secondo secondi sekund секунд 秒",
	{60, "s"}:    "m mn min mins minute minutes minuten minuto minutos minuti minuut minut minuty минут минуты 分",
	{3600, "s"}:  "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur час часа 时",
	{86400, "s"}: "day days tag tage jour jours 天",
	{1, "C"}:     "c celsius centigrade", {1, "F"}: "f fahrenheit", {1, "%"}: "percent prozent", {1, "W"}: "w watt watts", {1000, "W"}: "kw",
	{1, "ml"}: "ml millilitres milliliters", {10, "ml"}: "cl", {1000, "ml"}: "l litre litres liter liters", {1, "oz"}: "oz ounce ounces",
	{1, "g"}: "g gram grams", {1000, "g"}: "kg kilo kilos", {1, "lb"}: "lb lbs pound pounds", {1, "mm"}: "mm", {10, "mm"}: "cm",
	{1, "in"}: "inch inches", {1, "am"}: "am", {1, "pm"}: "pm",
})

var (
	// These mean 1 only before a unit: "a minute".
	articles = strings.Fields("a an eine einen einer un une una um uma een 一")
	// After these, "one" is a pronoun: "the left one".
	determiners = strings.Fields("the that this which other left right top bottom upper lower middle big small large red green blue same")
	// These may stand between a number and its unit: "half an hour", "70 degrees Fahrenheit".
	links   = strings.Fields("a an of more degree degrees deg grad 小 个")
	minuses = strings.Fields("minus negative moins menos meno 负")
)

// quantitiesIn returns a goal's amounts in order. "1:30" and "a minute and a half" are both 90 s.
func quantitiesIn(goal string) (all []quantity) {
	words := core.Words(strings.ReplaceAll(goal, "%", " percent "))
	lastEnd, lastScale := 0, 0.0
	for i := 0; i < len(words); i++ {
		q, end := numberAt(words, i)
		if end == i {
			continue
		}
		scale := 1.0
		if unit, after := unitAt(words, end); after > end && q.unit == "" {
			q.unit, scale, end = unit.unit, unit.value, after
		}
		afterTime := len(all) > 0 && all[len(all)-1].unit == "s"
		joined := afterTime && slices.Contains([]string{"", "and", "and a"}, strings.Join(words[lastEnd:i], " "))
		switch {
		case joined && q.unit == "s":
			all[len(all)-1].value += q.value * scale
		case joined && q.unit == "" && q.value == 0.5:
			all[len(all)-1].value += q.value * lastScale
		default:
			all = append(all, quantity{q.value * scale, q.unit})
		}
		i, lastEnd, lastScale = end-1, end, scale
	}
	return all
}

func unitAt(words []string, i int) (unit quantity, end int) {
	for end = i; end < len(words); end++ {
		if unit, found := unitWords[words[end]]; found {
			return unit, end + 1
		}
		if !slices.Contains(links, words[end]) {
			break
		}
	}
	return quantity{}, i
}

// numberAt reads the number that starts at a word. Its end is i if none does.
func numberAt(words []string, i int) (q quantity, end int) {
	word, previous := words[i], ""
	if i > 0 {
		previous = words[i-1]
	}
	_, beforeUnit := unitWords[wordAt(words, i+1)]
	digits := core.Numbers(word)
	switch {
	case len(digits) > 0 && strings.Contains(word, ":"):
		q, end = quantity{digits[0], "s"}, i+1
	case len(digits) > 1:
		q, end = quantity{unit: word}, i+1 // A range or a date.
	case len(digits) == 1:
		q, end = quantity{value: digits[0]}, i+1
		if _, isUnit := unitWords[previous]; len(previous) == 1 && previous > "a" && previous <= "z" && !isUnit {
			q.unit = "code " + previous // B2 is not 2.
		}
	case slices.Contains(articles, word) && beforeUnit:
		q, end = quantity{value: 1}, i+1
	case word == "second":
		q, end = quantity{value: 2}, i+1
	case word == "one" && slices.Contains(determiners, previous), word == "once" && previous == "at":
		return q, i
	default:
		q.value, end = spelledAt(words, i)
	}
	if end > i && strings.HasPrefix(strings.Join(words[end:], " "), "and a half") {
		q.value, end = q.value+0.5, end+3
	}
	if slices.Contains(minuses, previous) {
		q.value = -q.value
	}
	return q, end
}

// spelledAt adds up a run of number words, such as "two hundred and twenty five" or 二十五.
func spelledAt(words []string, i int) (total float64, end int) {
	for end = i; end < len(words); end++ {
		value, found := numberWords[words[end]]
		_, numberFollows := numberWords[wordAt(words, end+1)]
		switch {
		case words[end] == "and" && total >= 100 && numberFollows:
		case !found:
			return total, end
		case total > 0 && total < value && (value == 10 || value >= 100):
			total *= value
		case end > i && (total < 10 || value >= total):
			return total, end
		default:
			total += value
		}
	}
	return total, end
}

func wordAt(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

// sameQuantity lets "22" stand for "22 °C", and never for a time.
func sameQuantity(a, b quantity) bool {
	implied := func(bare, other quantity) bool {
		return bare.unit == "" && slices.Contains([]string{"C", "%", "W"}, other.unit)
	}
	return a.value == b.value && (a.unit == b.unit || implied(a, b) || implied(b, a))
}
