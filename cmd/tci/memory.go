package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"tci/configs"
)

// memoryFlags say which panels a run uses. They override the config.
type memoryFlags struct {
	dir, place string
	noLearning bool
}

func (f *memoryFlags) add(flags *pflag.FlagSet, byDefault string) {
	flags.StringVar(&f.dir, "panels", "",
		"the `DIR` of stored panels, which also gets what verified runs show; or off (default: "+byDefault+")")
	flags.StringVar(&f.place, "place", "", "the `NAME` of where the robot is, which tells apart panels that look alike")
	flags.BoolVar(&f.noLearning, "no-learning", false, "use the panels, and store nothing in them")
}

func (f *memoryFlags) apply(c *configs.Config) {
	c.Panels, c.Place = cmp.Or(f.dir, c.Panels), cmp.Or(f.place, c.Place)
}

// simulate ignores the config's panels, so that no simulated device gets among a robot's own panels.
func (f *memoryFlags) simulate(c *configs.Config) {
	c.Panels, c.Place = cmp.Or(f.dir, configs.PanelsOff), f.place
}
