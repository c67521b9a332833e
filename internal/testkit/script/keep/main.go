// Command keep prints the replies in a run's record as a script.
//
//	go run ./internal/testkit/script/keep RUN > internal/testkit/script/SCENARIO.jsonl
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"

	"tci/internal/record"
	"tci/internal/testkit"
	"tci/internal/testkit/script"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name one run's folder")
	}
	for _, event := range testkit.Must(record.Read(os.Args[1])) {
		call, ok := testkit.Must(event.Decode()).(*record.Call)
		if !ok {
			continue
		}
		picture := testkit.Must(os.ReadFile(filepath.Join(os.Args[1], call.Pictures[0])))
		line := testkit.Must(script.Request(call.Kind, call.Prompt, picture))
		line.Reply, line.Seconds = call.Reply, math.Round(call.Seconds*10)/10
		if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
			log.Fatal(err)
		}
	}
}
