package planner

import (
	"slices"
	"strings"

	"tci/core"
)

// axis is a choice that a goal makes with one word, such as on or off. poles maps each such word to the side that it takes.
type axis struct {
	poles map[string]string
	// implied is the pole that a goal may leave unsaid: "light the lamp" means on.
	implied string
}

var axes = []axis{
	{tableOf(map[string]string{
		"on": "on start enable activate resume unmute einschalten anschalten anmachen starten aktivieren allume allumer démarre " +
			"démarrer active activer enciende encender activa accendi accendere liga ligar aan aanzetten włącz включи включить 开 启",
		"off": "off stop disable deactivate cancel pause mute kill shut extinguish dark darken out aus ausschalten abschalten ausmachen " +
			"stoppen deaktivieren éteins éteindre éteignez arrête arrêter désactive apaga apagar apague desactiva spegni spegnere " +
			"desliga desligar uit uitzetten wyłącz выключи выключить 关 停",
	}), "on"},
	{tableOf(map[string]string{
		"up": "up raise increase higher warmer hotter brighter brighten louder faster plus more hoch höher wärmer heller lauter " +
			"monte augmente sube alza aumenta 上 升 增",
		"down": "down lower decrease reduce cooler colder dim dimmer darker quieter slower less runter niedriger kälter dunkler leiser " +
			"baisse diminue descends baja abbassa diminuisci 下 降 减",
	}), "up"},
	{tableOf(map[string]string{
		"open":  "open öffne öffnen ouvre ouvrir abre abrir apri",
		"close": "close closed schließe schließen ferme fermer cierra cerrar chiudi",
	}), ""},
	{tableOf(map[string]string{
		"lock":   "lock locked arm armed sperren verrouille",
		"unlock": "unlock unlocked disarm disarmed entsperren déverrouille",
	}), ""},
	{tableOf(map[string]string{
		"left":  "left links linke linken gauche izquierda sinistra 左",
		"right": "right rechts rechte rechten droite derecha destra 右",
	}), ""},
	{tableOf(map[string]string{
		"hot":  "hot heat heating warm heiß chaud caliente caldo 热",
		"cold": "cold cool cooling iced chilled kalt froid frío freddo 冷",
	}), "hot"},
	{tableOf(map[string]string{
		"least": "small low weak mild minimum lowest klein petit pequeño piccolo", "middle": "medium mittel moyen mediano medio",
		"most": "large big high strong maximum max highest groß grand grande",
	}), ""},
	{tableOf(map[string]string{
		"not": "not dont never no without nicht kein keine ohne pas sans sin senza non niet zonder не без 不 别 无",
	}), ""},
}

var (
	switchingVerbs = strings.Fields("turn switch put power flick back")
	placeOpeners   = strings.Fields("the a my this that its floor level")
)

// polesIn returns, sorted, the poles that a goal takes.
func (a axis) polesIn(goal string) (poles []string) {
	words := core.Words(goal)
	for i, word := range words {
		// In "the light on the wall", "on" is a preposition.
		afterVerb := i > 0 && slices.Contains(switchingVerbs, words[i-1])
		place := word == "on" && slices.Contains(placeOpeners, wordAt(words, i+1)) && !afterVerb
		if pole := a.poles[word]; pole != "" && !place {
			poles = append(poles, pole)
		}
	}
	slices.Sort(poles)
	return slices.Compact(poles)
}

// agree reports whether two goals take the same side. A goal that takes both sides must match word for
// word, since "light on, fan off" has the same words as "fan on, light off".
func (a axis) agree(goal, other string) bool {
	these, those := a.polesIn(goal), a.polesIn(other)
	if len(these) > 1 || len(those) > 1 {
		return core.Is(goal, other)
	}
	unsaid := func(pole string) bool { return pole == a.implied }
	return slices.Equal(slices.DeleteFunc(these, unsaid), slices.DeleteFunc(those, unsaid))
}

var opposites = strings.Fields("on off start stop open close lock unlock up down raise lower enable disable mute unmute arm disarm")

// Opposite words the reverse of an English goal, for a person to correct. It is "" if no word of the goal has an opposite.
func Opposite(goal string) string {
	words := strings.Fields(goal)
	for i, word := range words {
		if at := slices.Index(opposites, strings.ToLower(word)); at >= 0 {
			words[i] = opposites[at^1]
			return strings.Join(words, " ")
		}
	}
	return ""
}
