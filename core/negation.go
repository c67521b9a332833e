package core

import (
	"regexp"
	"slices"
	"strings"
)

// The patterns in this file run on a normalised form of the text beside a phrase. That form has the words, each after a
// space, with "," for a pause, "|" for a line's end, "-" for a hyphen, "#" for a number and "#:#" for a clock.

// anyOf is a pattern for the phrases of a list, whose spaces text recognition may have dropped.
func anyOf(list string) string {
	var patterns []string
	for phrase := range strings.SplitSeq(list, ",") {
		patterns = append(patterns, strings.Join(Words(phrase), " ?"))
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

var (
	// negators deny the rest of their clause, and the word before them too: "Start not possible".
	negators = anyOf(`not, not yet, is not, cannot, can't, isn't, aren't, wasn't, won't, hasn't, couldn't, never, no longer, nicht, noch nicht,
		pas, pas encore, n'est pas, n'est plus, jamais, niet, nog niet, não, aún no, todavía no, non ancora, inte, ikke, nie jest, není,
		не, ещё не, δεν, değil, 未, 尚未, 还未, 还没, 无法, 無法, 不能, 不可, できません, していません`)
	// leadingNegators deny only what follows: "Latte, no sugar" is still a latte.
	leadingNegators = anyOf(`no, non, ne, nie, nem, ej, kein, keine, keinen, keiner, aucun, aucune, geen, nessun, nessuna, ningún, ninguna,
		nunca, brak, нет, нельзя, none, nothing, neither, don't, do not, doesn't, didn't, unable, failed to, impossible, imposible, impossibile,
		impossível, невозможно, 不, 没, 沒, 勿, 禁止`)
	// postponers put off the rest of their clause.
	postponers = anyOf(`almost, nearly, soon, will, will be, until, till, when, once, if, before, about to, going to, trying to, wait for,
		waiting for, waiting to, awaiting, preparing to, bald, gleich, beinahe, wenn, sobald, warte auf, warten auf, bientôt, presque, sera,
		en attente, casi, estará, cuando, esperando, quasi, sarà, quando, in attesa, quase, bijna, straks, prawie, wkrótce, nästan, snart,
		почти, скоро, будет, 即将, 即將, 将要, 快要, 马上, 稍后, 等待`)
	// modifiers deny or put off the next word alone.
	modifiers = anyOf(`without, ohne, sans, sin, senza, sem, zonder, bez, без, getting, becoming, delay, delayed, scheduled, pending,
		无, 無, 非, 待, 将`)
	// failures deny the word before them.
	failures = anyOf(`failed, failure, error, cancelled, canceled, aborted, stopped, paused, interrupted, disabled, deactivated, inactive,
		denied, blocked, unavailable, impossible, unsuccessful, pending, delayed, postponed, soon, shortly, later, not possible, not allowed,
		not available, nicht möglich, fehlgeschlagen, abgebrochen, deaktiviert, unmöglich, gesperrt, in Kürze, échoué, annulé, désactivé,
		indisponible, bientôt, non disponible, no disponible, no permitido, no es posible, imposible, fallido, cancelado, desactivado, en breve,
		non disponibile, non riuscito, non possibile, impossibile, fallito, annullato, tra poco, a breve, falhou, em breve, mislukt,
		geannuleerd, niemożliwy, невозможен, отменён, 失败, 失敗, 已取消, 已停止, 已关闭`)
	// refusals deny the word before them if they end the clause: "Heating: off".
	refusals     = anyOf(`no, off, false, none, nein, aus, non, nee, uit, nie, нет, выкл, apagado, spento, desligado, éteint, 否, 关, 关闭`)
	copulas      = anyOf(`is, are, was, has, has been, still, ist, wurde, noch, est, a, está, è, nog`)
	instructions = anyOf(`press, push, tap, touch, hold, insert, close, swipe, turn, scan`)

	timeUnits = anyOf(`s, sec, secs, second, seconds, m, mn, min, mins, minute, minutes, h, hr, hrs, hour, hours, day, days, moment, moments,
		Sek, Sekunde, Sekunden, Minuten, Std, Stunde, Stunden, seconde, secondes, heure, heures, seg, segundos, minuto, minutos, hora, horas,
		secondi, minuti, ora, ore, seconden, minuut, uur, minut, minuty, minuter, sekund, с, сек, секунд, мин, минут, минуты, ч, 秒, 分, 分钟, 小时`)
	hence   = anyOf(`in, within, after, nach, dans, après, en, dentro de, tra, fra, em, over, za, om, через`)
	atTime  = anyOf(`at, by, um, ab, à, a las, alle, às, om, o, в`)
	delayed = `(?:` + hence + `(?: \|)?(?: [^ |]+){0,3} (?:` + timeUnits + `|#:#)|` + atTime + ` #(?::#| [ap]m| uhr| h))`

	inClause     = `(?: [^ ,|-]+(?: [^ ,|]+)*)?`
	anyNegator   = regexp.MustCompile(` (?:` + negators + `|` + leadingNegators + `) `)
	negatedAhead = regexp.MustCompile(` (?:(?:` + negators + `|` + leadingNegators + `)(?:` + inClause + `| -)|` + negators + `(?: be)? \|) $`)
	putOffAhead  = regexp.MustCompile(` (?:` + strings.Join([]string{
		`(?:` + postponers + `|` + delayed + `|` + timeUnits + ` (?:后|後|bis|to))` + inClause,
		`(?:almost|nearly|will be) \|`,
		modifiers,
		`(?:un|de|dis|pre) -`,
		instructions + inClause + ` to`,
	}, "|") + `) $`)
	// "Fast" is German for almost, and English for quick.
	almostGerman = regexp.MustCompile(`^ fast (?:fertig|bereit|voll|leer|geschafft|abgeschlossen) `)
	deniedBehind = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?: ` + copulas + `)? (?:` + negators + `|` + failures + `|when|once|if)`,
		`(?: [,|])? ` + delayed,
		` in(?: ,)? # [,|]`,
		`(?: [,|])? (?:` + failures + `|not yet|noch nicht|pas encore) \|`,
		`(?: ,| ` + copulas + `)? ` + refusals + ` [,|]`,
	}, "|") + `) `)
	numberDeniedBehind = regexp.MustCompile(`^(?: [^ ,|]+)?(?: ` + delayed + `| not reached| nicht erreicht) `)
	abbreviations      = regexp.MustCompile(`^(?:` + timeUnits + `|ca|approx|env)$`)
)

// denied reports whether the words round tokens[start:end] negate or postpone them.
func denied(tokens []token, start, end int) bool {
	reach, behind := 8, deniedBehind
	if tokens[start].number && end-start <= 2 {
		// Displays put a number beside anything, as in "No signal 22°C".
		reach, behind = 1, numberDeniedBehind
		if start > 0 && slices.Contains([]string{"yet", "at", "encore"}, tokens[start-1].text) {
			reach = 3
		}
	}
	before := normalised(tokens, max(0, start-reach), start) + separator(tokens, start) + " "
	after := normalised(tokens, end, min(len(tokens), end+8)) + separator(tokens, min(len(tokens), end+8)) + " "
	// "Pas ouvrir" is not undone by the "ne" before it.
	holdsNegation := anyNegator.MatchString(normalised(tokens, start, end) + " ")
	return !holdsNegation && negatedAhead.MatchString(before) || putOffAhead.MatchString(before) || behind.MatchString(after) ||
		start > 0 && almostGerman.MatchString(" "+tokens[start-1].text+" "+tokens[start].text+" ")
}

func normalised(tokens []token, start, end int) string {
	var text strings.Builder
	for i := start; i < end; i++ {
		word := tokens[i].text
		switch {
		case tokens[i].number && strings.Contains(word, ":"):
			word = "#:#"
		case tokens[i].number:
			word = "#"
		case word == "no" && i+1 < len(tokens) && tokens[i+1].number:
			word = "number"
		}
		text.WriteString(separator(tokens, i) + " " + word)
	}
	return text.String()
}

// separator is the normalised form of what stands before token i. The end of the text counts as the end of a line.
func separator(tokens []token, i int) string {
	if i == len(tokens) || strings.Contains(tokens[i].gap, "\n") {
		return " |"
	}
	gap := tokens[i].gap
	if i > 0 && abbreviations.MatchString(tokens[i-1].text) {
		gap = strings.TrimPrefix(gap, ".")
	}
	switch {
	case gap == "-":
		return " -"
	case strings.ContainsAny(gap, ".,;:!?-()•·。、") || slices.Contains([]string{"but", "aber", "mais", "pero"}, tokens[i].text):
		return " ,"
	}
	return ""
}
