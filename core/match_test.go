package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextsThatSayAPhrase(t *testing.T) {
	for phrase, texts := range map[string][]string{
		"select size":                  {"Select Size", "SELECT\nSIZE", "Select | Size"},
		"Medium":                       {"Size:10oz(Medium)"},
		"Your drink is being prepared": {"Yourdrink isbeing prepared"},
		"roaster's blend":              {"Roaster’s Blend"},
		"0:20":                         {"0:20 | Start", "00:20", "0 : 20"},
		"加热":                           {"正在加热中"},
		"咖啡":                           {"无糖咖啡"},
		"22": {
			"22°C", "22℃", "22ºC", "22C", "22.0", "+22", "２２", "Set to 22.", "Temp22", "Zone 1: 22", "Cool - 22", "- 22 +", "No. 22", "No 22",
			"No signal 22°C", "22%", "22min", "Fan off\n22", "温度22度", "Heat to22",
		},
		"-18":   {"-18°C", "−18", "–18 °C", "‑18", "－18", "- 18", "Freezer: - 18", "Freezer-18", "4°C -18°C", "4°C-18°C"},
		"22.5":  {"22,5", "22.50°", "22 .5"},
		"0.5":   {".5 l"},
		"1200":  {"1,200 rpm"},
		"1/2":   {"½ load"},
		"E22":   {"E22", "E 22", "e-22"},
		"Error": {"Error 22"},
		"ready": {
			"Your drink is ready", "No errors, ready", "No errors\nReady", "Yes | No | Ready", "Ready\nNot connected", "Ready. Do not open",
			"Ready to brew", "Ready | Off", "Not ready\nReady", "Coffee without milk ready", "Ready in tray 2", "Not hot but ready",
		},
		"Heating":        {"Heating at 180°C", "Please wait, heating", "Heating 5 min", "Heating in 2 zones"},
		"latte":          {"Non-fat latte", "Latte no sugar", "Fast latte"},
		"Eco":            {"Set to Eco"},
		"Eco+":           {"Eco +"},
		"prêt":           {"PRET", "Café prêt"},
		"Not ready":      {"Not ready", "Printer not ready"},
		"pas ouvrir":     {"Ne pas ouvrir"},
		"Ready in 5 min": {"Ready in 5 min"},
		"未就绪":            {"设备未就绪"},
		"off":            {"Heating: off"},
	} {
		for _, text := range texts {
			if !Says(text, phrase) {
				t.Errorf("%q does not say %q", text, phrase)
			}
		}
	}
}

func TestTextsThatDoNotMentionAPhrase(t *testing.T) {
	for phrase, texts := range map[string][]string{
		"End": {"Free vend activated", "Ending"}, "Cooking": {"Cooling"}, "locked": {"Unlocked"}, "": {"anything"},
		"0:20": {"10:20", "0.20"}, "20": {"0:20", "10-20"}, "12": {"1 2", "1\n2", "1/2", "1.2"},
		"22": {
			"-22", "−22", "–22", "—22", "- 22", "Set: - 22", "Set − 22", "22,5", "22.5", "E22", "E-22", "E 22", "Err22", "Error: 22", ".22", "0,22",
			"122", "22½", "22:00", "22,000", "22.000", "22B",
		},
		"2": {"B2", "P2", "1/2", "2/3", "2 1/2", "½"}, "B": {"B2"}, "-18": {"18°C", "+18", "10-18"},
		"Floor 1": {"Floor -1", "Floor-1", "Floor 1.5"},
		"22°C":    {"22°F"}, "22%": {"22°"}, "Eco+": {"Eco", "Eco-"}, "15 min": {"1,5 min"},
	} {
		for _, text := range texts {
			if Mentions(text, phrase) || Says(text, phrase) || Is(text, phrase) {
				t.Errorf("%q holds %q", text, phrase)
			}
		}
	}
}

func TestANegatedOrPostponedPhraseIsMentionedButNotSaid(t *testing.T) {
	for phrase, texts := range map[string][]string{
		"ready": {
			"Not ready", "Not yet ready", "Notyet ready", "It isn't ready", "isn’t quite ready", "Not\nready", "Not yet | ready", "No longer ready",
			"Ready in 5 min", "Ready in5min", "Ready\nin 5 min", "Ready in\n0:30", "Ready in about five minutes", "Ready in 5", "Ready at 12:30",
			"Ready in: 5 min", "Ready in a moment", "Almost ready", "Getting ready", "Will be ready", "Ready soon", "Wait until ready", "Ready: no",
			"Ready when lit", "5 min to ready", "NOT-READY",
		},
		"Start": {
			"Cannot start", "Can't start", "Unable to start", "Failed to start", "Start failed", "Start not possible", "Start\nnot possible",
			"Start nicht möglich", "Press OK to start", "Close door to start", "Delayed start", "Do not start", "Start in 2 h",
		},
		"Heating": {"Heating off", "Heating: OFF", "Heating is off", "Heating stopped", "No heating"}, "locked": {"Un-locked"},
		"milk": {"without milk"}, "22": {"Not 22", "Not yet 22", "22°C in 5 min"},
		"bereit": {"Nicht bereit", "Noch nicht bereit", "Bereit in 5 Min.", "In 5 Min. bereit", "Fast bereit", "Gleich bereit"},
		"prêt":   {"Pas prêt", "n'est pas encore prêt", "Prêt dans 5 min", "Bientôt prêt"},
		"listo":  {"No está listo", "Listo en 5 minutos", "Casi listo"}, "pronto": {"Non è pronto", "Pronto tra 5 minuti", "Não está pronto"},
		"klaar": {"Nog niet klaar", "Klaar over 5 minuten"}, "gotowy": {"Nie jest gotowy"}, "готов": {"Не готов", "Готов через 5 мин"},
		"就绪": {"未就绪", "尚未准备就绪", "5分钟后就绪", "即将就绪"}, "启动": {"无法启动", "不能启动", "启动失败"},
	} {
		for _, text := range texts {
			if Says(text, phrase) || !Mentions(text, phrase) {
				t.Errorf("%q and %q: Says is %t, and Mentions %t", text, phrase, Says(text, phrase), Mentions(text, phrase))
			}
		}
	}
}

func TestIs(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"READY!", "ready"}: true, {"22°C", "22"}: true, {"5 min", "5"}: true, {"Not\nready", "not ready"}: true,
		{"Ready to brew", "ready"}: false, {"Set 22", "22"}: false, {"22 23", "22"}: false, {"22 failed", "22"}: false, {"", ""}: false,
	} {
		if Is(pair[0], pair[1]) != want {
			t.Errorf("%q: not %t", pair, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string][]float64{
		"−18°C": {-18}, "22,5": {22.5}, "-.5": {-0.5}, "1:30": {90}, "1:00:05": {3605}, "1½": {1.5}, "1,200": {1200}, "No.5": {5},
		"E22": nil, "2B": nil, "Ready": nil, "10-20": {10, 20}, "22/24": {22, 24}, "4°C | -18°C": {4, -18}, "P1 40°": {40}, "1h30": {1, 30},
	} {
		if got := Numbers(text); !slices.Equal(got, want) {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestSameName(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{`the "Start" button`, "start"}: true, {"the display", "Display"}: true, {"Temp +", "the Temp + key"}: true, {"▲", "▲"}: true,
		{"Floor −1", "floor -1"}: true, {"Floor - 1", "floor -1"}: true, {"1,5 min", "1.5min"}: true,
		{"On/Off", "on-off"}: true, {"B-1", "B1"}: true,
		{"Temp +", "Temp -"}: false, {"the floor lamp", "the lamp"}: false, {"▲", "▼"}: false, {"the button", "the key"}: false,
		{"Floor -1", "Floor 1"}: false, {"1,5 min", "15 min"}: false, {"1/2", "12"}: false, {"1 2", "12"}: false, {"00", "0"}: false,
		{"+30s", "30s"}: false, {"+", "-"}: false, {"10", "I/O"}: false,
	} {
		if SameName(pair[0], pair[1]) != want {
			t.Errorf("%q: not %t", pair, want)
		}
	}
}

func TestLooksLikeNumber(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"I0", "10"}: true, {"1O", "10"}: true, {"I", "1"}: true, {"BI", "B1"}: true, {"-I", "-1"}: true,
		{"I/O", "10"}: false, {"IO", "10"}: false, {"I/0", "10"}: false, {"O", "0"}: false, {"II", "11"}: false, {"-I", "1"}: false,
	} {
		if LooksLikeNumber(pair[0], pair[1]) != want {
			t.Errorf("%q: not %t", pair, want)
		}
	}
}

func TestAPhraseIsFoundAmongOtherLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		phrase := rapid.StringMatching(`[A-Za-z0-9]{1,8}( [A-Za-z0-9]{1,8}){0,3}`).Draw(t, "phrase")
		if text := "Menu | " + strings.ToUpper(phrase) + " | Back | " + rapid.String().Draw(t, "after"); !Says(text, phrase) {
			t.Fatalf("%q is not found in %q", phrase, text)
		}
	})
}

func TestAShownNumberSaysItsOwnValueAndNoOther(t *testing.T) {
	tenths := rapid.IntRange(-300, 300)
	rapid.Check(t, func(t *rapid.T) {
		shown, wanted := float64(tenths.Draw(t, "shown"))/10, float64(tenths.Draw(t, "wanted"))/10
		marks := strings.NewReplacer(
			"-", rapid.SampledFrom([]string{"-", "−", "–", "‐", "－"}).Draw(t, "minus"), ".", rapid.SampledFrom([]string{".", ","}).Draw(t, "point"))
		form := rapid.SampledFrom([]string{"%s", "Set %s°C", "Temp:%s", "Eco\n%s kg"}).Draw(t, "form")
		text := fmt.Sprintf(form, marks.Replace(fmt.Sprint(shown)))
		if !slices.Equal(Numbers(text), []float64{shown}) {
			t.Fatalf("%q shows %v", text, Numbers(text))
		}
		for _, value := range []float64{shown, wanted, 0 - shown, float64(int(shown))} {
			if Says(text, fmt.Sprint(value)) != (value == shown) {
				t.Fatalf("%q and %v", text, value)
			}
		}
	})
}

func FuzzMatching(f *testing.F) {
	for _, text := range []string{"Not yet ready", "-.5 1 1/2 E-22", "未就绪|0 : 20", "\xff−", "1..2,3:4/5-6"} {
		f.Add(text, "ready")
	}
	f.Fuzz(func(t *testing.T, text, phrase string) {
		if (Says(text, phrase) || Is(text, phrase)) && !Mentions(text, phrase) {
			t.Errorf("%q says %q without mentioning it", text, phrase)
		}
		if len(Words(text)) > 0 && (!Says(text, text) || !Is(text, text) || !SameName(text, text)) {
			t.Errorf("%q does not say itself", text)
		}
		if len(Numbers(text)) > len(text) {
			t.Errorf("%q shows %v", text, Numbers(text))
		}
	})
}
