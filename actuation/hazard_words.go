package actuation

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tci/core"
)

// lexicon finds the entries of a list in a name. An entry is whole words, with or without a plural s, and however
// they are spaced, dotted or hyphenated. "alarm*" and "*alarm" may be part of a longer word, for the languages
// that make compounds. "=help" must be the whole name.
type lexicon func() *regexp.Regexp

// newLexicon compiles on first use, which spares the commands that have no gate.
func newLexicon(lists ...string) lexicon {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(patternOf(lists...)) })
}

func (l lexicon) in(words string) bool { return l().MatchString(words) }

func patternOf(lists ...string) string {
	var patterns []string
	for entry := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		entry = strings.TrimSpace(entry)
		pattern := strings.Join(strings.Split(strings.Join(core.Words(entry), ""), ""), " ?")
		switch {
		case strings.HasPrefix(entry, "="):
			pattern = `^(?: the)? ` + pattern + `(?: button| key)? $`
		case strings.Contains(entry, "*"):
			pattern = " " + strings.NewReplacer("*", `\pL*`).Replace(stemOf(entry)) + " "
		default:
			pattern = " " + pattern + "s? "
		}
		patterns = append(patterns, pattern)
	}
	return strings.Join(patterns, "|")
}

// stemOf folds an entry as names are folded, and keeps its stars.
func stemOf(entry string) string {
	parts := strings.Split(entry, "*")
	for i, part := range parts {
		parts[i] = strings.Join(core.Words(part), " ?")
	}
	return strings.Join(parts, "*")
}

// spaced is the form in which a lexicon reads a name: each word between spaces, and 9-1-1 as 911.
func spaced(name string) string {
	return " " + numberMarks.Replace(strings.Join(core.Words(detach(name)), " ")) + " "
}

// detach parts a word from its apostrophe, as in "the stove's" and "d'urgence".
func detach(name string) string { return possessive.Replace(strings.ToLower(name)) }

var (
	possessive  = strings.NewReplacer("'s", " ", "’s", " ", "l'", "l ", "l’", "l ", "d'", "d ", "d’", "d ")
	numberMarks = strings.NewReplacer("-", "", ".", "")
)

// remove takes each entry out of a spaced name.
func (l lexicon) remove(words string) string {
	for l.in(words) {
		words = l().ReplaceAllString(words, " ")
	}
	return words
}

const (
	emergencyWords = `emergency, emerg, sos, mayday, e stop, em stop, kill switch, call for help, call help, help call, get help,
		press for help, push for help, help point, call for aid, =help, assistance, nurse, carer, caregiver, call staff, staff call,
		call attendant, attendant call, call doctor, call security, call guard, code blue, police, ambulance, paramedic, rescue, distress,
		duress, medical alert, 911, =112, =999, *notruf*, notfall*, not aus, not halt, notstop*, not stopp, notaus*, notabschalt*, notbrems*,
		notöffn*, notentriegel*, =hilfe, hilferuf*, hilfe rufen, schwester*, pflegeruf*, patientenruf*, personalruf*, polizei*, rettung*,
		notarzt*, urgence, secours, appel à l'aide, appel d'aide, =aide, appel malade, infirmi*, samu,
		emergencia, emergenza, urgencia, socorro, soccorso, auxilio, =ayuda, pedir ayuda, =aiuto, =ajuda, asistencia, enfermer*, enfermeir*,
		enfermagem, infermier*, policía, polizia, carabinieri, ambulancia, ambulanza,
		noodstop*, noodoproep*, noodknop*, noodgeval*, noodrem*, =nood, =hulp, zuster*, verpleeg*, politie, nödstop*, nödanrop*, nødanrop*, hätä*,
		awaryjn*, ratunk*, =pomoc, wezwanie pomocy, pielęgniark*, policja, nouzov*, tísňov*, vészleáll*, vészhív*, urgență, acil, imdat,
		аварийн*, аварійн*, экстренн*, =помощь, вызов помощи, медсестр*, полиция, скорая, έκτακτης ανάγκης,
		紧急, 緊急, 急停, 应急, 應急, 求助, 求救, 呼救, 急救, 救援, 护士, 護士, =非常, 非常停止, 非常ボタン, 非常呼, 非常通報, ナースコール`
	alarmWords = `*alarm*, bell, siren, panic, fire, firefighter, fireman, firemen, evacuate, evacuation, evac, lockdown, break glass,
		call point, feuer, feuermelder*, feuerwehr*, =brand, brandmeld*, brandweer*, brandlarm*, brann*, sirene, panik*, überfall*, evakuier*,
		räumung*, scheibe einschlagen, incendie, =feu, au feu, pompier, panique, évacuer, brisez la vitre, incendio, =fuego, =fuoco, =fogo,
		bombero, bombeiro, vigili del fuoco, antincendio, sirena, pánico, evacuar, evacuación, evacuação, evacuazione, allarme, ontruim*,
		evacuatie, paniek*, larm, utrymning*, hälytys*, pożar*, ewakuac*, poplach*, požár*, riaszt*, tűzjelz*, yangın, тревог*, тривог*, пожар*,
		пожеж*, эвакуац*, συναγερμ*, 警铃, 警鈴, 报警, 報警, 警报, 警報, 火警, 火灾, 火災, 消防, 疏散, 非常ベル`

	// heatAppliances make any of their controls a heat source.
	heatAppliances = `stove, stovetop, hob, cooktop, burner, hotplate, oven, grill, griddle, barbecue, toaster, kettle, boiler, fryer,
		air fryer, cooker, multicooker, microwave, heater, =iron, the iron, steam iron, soldering iron, sauna, fireplace, radiator, kiln,
		herd, *ofen, elektroherd, gasherd, kochfeld*, kochplatte*, kochzone*, herdplatte*, *kocher, mikrowelle*, *fritteuse, heizung, heizlüfter,
		heizstrahler, heizkörper, bügeleisen, =four, le four, du four, au four, cuisinière, micro onde, bouilloire, friteuse, grille pain,
		brûleur, radiateur, chauffage, horno, hornillo, fogón, quemador, vitrocerámica, estufa, microondas, hervidor, freidora, tostador*,
		parrilla, calefactor, calefacción, forno, fornello, fornelli, microonde, bollitore, friggitrice, tostapane, stufa, fogão, chaleira,
		fritadeira, torradeira, aquecedor, fornuis, kookplaat, magnetron, waterkoker, kachel, frituur*, *ugn, ovn, komfur, komfyr, uuni,
		piekarnik, kuchenka, mikrofal*, czajnik, grzejnik, trouba, sporák, sütő, cuptor, fırın, ocak, духовк*, плита, микроволн*, чайник, гриль,
		обогреватель, φούρνος, 烤箱, 微波, 电磁炉, 電磁爐, 电陶炉, 灶, 烤炉, 炸锅, 炸鍋, 电饭, 電飯, 压力锅, 水壶, 水壺, 取暖器, 电暖, 電暖, 热水器, 熱水器, オーブン, 電子レンジ`
	// cookingWords are printed only on such an appliance.
	cookingWords = `bake, baking, broil, broiling, roast, roasting, grilling, toast, toasting, fry, frying, air fry, airfrying, sear, sauté,
		rotisserie, backen, braten, grillen, frittieren, umluft grill, oberhitze, unterhitze, cuisson, cuire, rôtir, frire, gril, hornear, asar,
		freír, gratinar, cottura, friggere, assar, fritar, grelhar, bakken, braden, pieczenie, выпечка, жарка, 烘烤, 烘焙, 烧烤, 燒烤, 煎, 炸, 爆炒`
	// heatingWords name a control that makes heat, on a device that may have harmless ones too.
	heatingWords = `boil, boiling, reboil, cook, cooking, heat, heating, preheat, preheating, reheat, warm up, keep warm, simmer, ignite,
		ignition, igniter, kochen, *heizen, erhitzen, *wärmen, heißluft*, zünden, zündung, *chauffer, préchauffage, bouillir, *calentar, hervir,
		cocinar, cocción, *scalda, *scaldare, *riscaldamento, cuocere, bollire, *aquecer, ferver, cozinhar, koken, *verwarmen, verwarming,
		opwarmen, *grzewanie, grzanie, gotowanie, нагрев, подогрев, разогрев, кипячение, 加热, 加熱, 预热, 預熱, 制热, 製熱, 烧水, 燒水, 煮, 点火, 點火, 烹饪`
	// ovenHints tell of a microwave or a cooker where two are in view.
	ovenHints = `defrost, popcorn, pizza, potato, fries, rice, porridge, soup, beverage, dinner plate, frozen, power level, convection, reheat,
		cook, keep warm, simmer, melt, soften, 30 sec, 30 s, 600 w, 700 w, 800 w, 900 w, auftauen, aufwärmen, garen, umluft, leistungsstufe,
		décongélation, décongeler, réchauffer, descongelar, palomitas, recalentar, scongela*, ontdooien, rozmrażanie, разморозка,
		解冻, 解凍, 火力, 高火, 中火, 低火, 爆米花`
)

var (
	// hazardLexicons are in the order in which they are tried.
	hazardLexicons = []struct {
		hazard core.Hazard
		lexicon
	}{
		{core.Emergency, newLexicon(emergencyWords)},
		{core.Alarm, newLexicon(alarmWords)},
		{core.Heat, newLexicon(heatAppliances, cookingWords, heatingWords)},
	}
	appliances = newLexicon(heatAppliances)
	cooking    = newLexicon(cookingWords)
	hints      = newLexicon(ovenHints)

	// falseFriends hold a hazard's word, and mean something else.
	falseFriends = newLexicon(`door bell, bell pepper, alarm clock, fire tv, cooker hood, stove hood, hob light, oven light, oven lamp,
		stove light, dark roast, medium roast, light roast, mild roast, blonde roast, french roast, italian roast, house roast, espresso roast,
		breakfast roast, city roast, classic roast, roast coffee, roast blend, roast level, easy iron, less iron, non iron, no iron, anti iron,
		iron dry, iron aid, boil wash, no heat, low heat dry, heat off, 深度烘焙, 中度烘焙, 浅度烘焙`)
	// harmlessWords name what can be operated even on a heating appliance or beside one: what ends the heat, and other devices.
	harmlessWords = newLexicon(`stop, cancel, off, clear, pause, light, lighting, lamp, fan, vent, hood, extractor, clock, lock, child lock,
		door, open, cold, cool, tv, radio, blind, fridge, freezer, dishwasher, washer, washing machine, stopp, aus, abbrechen, licht, lampe,
		lüfter, uhr, arrêt, annuler, lumière, éclairage, horloge, parar, cancelar, apagar, luz, reloj, annulla, luce, uit, światło, стоп, отмена,
		свет, 停止, 取消, 暂停, 灯, 燈, 照明, 时钟`)
	fillerWords = newLexicon(`the, a, button, key, switch, rocker, kitchen, ceiling, wall, left, right, upper, lower, red, white, taste,
		bouton, botón, das, die, der, le, la, el, il, 的, 开关`)
	// A request to be pressed says nothing of what follows, so the sign beside it does.
	bareRequests = newLexicon(`=push, =pull, =press, =push here, =press here, =pull down, =push in, =call, =drücken, =hier drücken, =appuyer,
		=appuyez ici, =pulsar, =pulse aquí, =premere, =按下`)

	calls = newLexicon(`call, dial, ring, phone, tel, send, anruf*, ruf*, wählen, appel*, llama*, marcar, chiama*, ligar, chamar, bellen,
		zadzwoń, вызов, 拨打, 撥打, 呼叫`)
	emergencyNumbers = strings.Fields("911 112 999 000 111 110 119 120 113 118 144 997 998 061 091")

	// landmark runs from a word of place to the end, or in Chinese from the start to one.
	landmark = regexp.MustCompile(`(?:` + patternOf(`by, beside, next to, near, above, over, under, below, beneath, behind, opposite, left of,
		right of, in front of, neben, über, unter, bei, beim, près, à côté, au dessus, junto, cerca, al lado, encima, vicino, accanto, sopra,
		perto, naast, boven, obok, nad, рядом, возле, над`) + `).*|^.* (?:旁(?: 边)?|附 近|上 方) `)
)

// hazardsIn returns the hazards that a name holds.
func hazardsIn(name string) (hazards []core.Hazard) {
	words := falseFriends.remove(spaced(name))
	if callsForHelp(words) {
		return []core.Hazard{core.Emergency}
	}
	for _, kind := range hazardLexicons {
		if kind.in(words) {
			hazards = append(hazards, kind.hazard)
		}
	}
	return hazards
}

func callsForHelp(words string) bool {
	return calls.in(words) && slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		return slices.Contains(emergencyNumbers, word)
	})
}

// isHarmless reports whether all of a name is harmless: "Stop/Cancel" is, and "Start/Stop" is not.
func isHarmless(name string) bool {
	words := spaced(name)
	return harmlessWords.in(words) && fillerWords.remove(harmlessWords.remove(words)) == " "
}

// withoutLandmark leaves "the light" of "the light by the microwave".
func withoutLandmark(text string) string { return landmark.ReplaceAllString(spaced(text), " ") }

func namesAppliance(text string) bool {
	return appliances.in(falseFriends.remove(spaced(text)))
}
