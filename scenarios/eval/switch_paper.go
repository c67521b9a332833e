package eval

import "tci/core/ledger"

// paperTable is one of the two tables of SWITCH (arXiv 2511.17649), with its
// zero-shot results on the open split, in percent.
type paperTable struct {
	title, key string
	folders    []string
	rows       []paperRow
}

type paperRow struct {
	model   string
	figures []float64
}

// average is the paper's Task Avg: the unweighted mean over the table's folders.
func (r paperRow) average() float64 {
	sum := 0.0
	for _, value := range r.figures {
		sum += value
	}
	return ledger.Rounded(sum / float64(len(r.figures)))
}

var paperTables = []paperTable{{
	"Image-only questions", "image_avg",
	[]string{
		"vqa_state/img2txt", "ui_grounding/img2txt", "action/img2txt", "final_state/img2txt", "final_state/img2img",
		"verification_action/img2txt", "verification_state/img2txt", "verification_state/img2img",
	},
	[]paperRow{
		{"Claude Sonnet 4", []float64{57.89, 62.16, 67.74, 68.42, 54.74, 73.33, 87.50, 43.75}},
		{"Gemini 2.5 Flash", []float64{68.42, 83.78, 75.27, 75.79, 44.21, 80.00, 62.50, 37.50}},
		{"Gemini 2.5 Pro", []float64{66.67, 86.49, 73.12, 72.63, 40.00, 60.00, 75.00, 18.75}},
		{"Gemma3-4B", []float64{46.49, 43.24, 50.54, 68.42, 22.11, 53.33, 43.75, 18.75}},
		{"Qwen3-VL-8B-Instruct", []float64{68.42, 78.38, 66.67, 68.42, 31.58, 66.67, 68.75, 25.00}},
		{"Qwen3-VL-235B-Instruct", []float64{70.18, 78.38, 65.59, 70.53, 30.53, 66.67, 81.25, 50.00}},
	},
}, {
	"Questions with video", "video_avg",
	[]string{
		"vqa_task/video2txt", "action/video2txt", "action/img2video", "action/video2video", "final_state/video2txt", "final_state/video2img",
		"verification_action/video2txt", "verification_action/img2video", "verification_action/video2video",
		"verification_state/video2txt", "verification_state/video2img",
	},
	[]paperRow{
		{"Gemini 2.5 Flash", []float64{73.17, 63.44, 54.84, 46.24, 64.21, 48.42, 66.67, 40.00, 46.67, 68.75, 43.75}},
		{"Gemini 2.5 Pro", []float64{70.73, 66.67, 62.37, 52.69, 63.16, 51.58, 66.67, 40.00, 60.00, 75.00, 62.50}},
		{"Qwen3-VL-8B-Instruct", []float64{48.78, 54.84, 41.94, 22.58, 60.00, 58.95, 66.67, 40.00, 26.67, 50.00, 43.75}},
		{"Qwen3-VL-235B-Instruct", []float64{56.10, 61.29, 48.39, 25.81, 65.26, 63.16, 53.33, 26.67, 26.67, 68.75, 56.25}},
	},
}}

// The paper's short names of the tasks and forms.
var shortNames = map[string]string{
	"vqa_state": "1a", "vqa_task": "1b", "ui_grounding": "2", "action": "3", "final_state": "4",
	"verification_action": "5a", "verification_state": "5b",
	"img2txt": "IT", "img2img": "II", "img2video": "IV", "video2txt": "VT", "video2img": "VI", "video2video": "VV",
}

const shortNamesKey = "Tasks: 1a state recognition, 1b goal reasoning, 2 UI comprehension, 3 action, 4 final state, " +
	"5a verification plan, 5b expected state. Forms give the question's medium and then the options': I image, V video, T text."
