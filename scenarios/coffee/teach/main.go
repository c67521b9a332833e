// Command teach stores the VizLens coffee machine as a panel: teach DATA/coffee-machine PANELS.
package main

import (
	"log"
	"os"

	"tci/scenarios/coffee"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: teach DATA/coffee-machine PANELS")
	}
	if err := coffee.Teach(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
