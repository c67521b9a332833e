package trials

import (
	"context"
	"slices"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/internal/record"
	"tci/internal/session"
	"tci/perception"
	"tci/scenarios/sim"
)

// Simulate runs a session on a simulated robot and its camera, with the hazards that its scenario allows.
func Simulate(
	ctx context.Context, s session.Session, body robot.Body, camera perception.Source, allow []core.Hazard,
) (record.Result, error) {
	defaults := configs.Defaults()
	s.Config.Camera, s.Config.Robot, s.Config.Allow = defaults.Camera, defaults.Robot, slices.Concat(s.Config.Allow, allow)
	ours, robots := wire.Pipe(s.Clock)
	defer robots.Close()
	defer robot.Serve(robots, body, s.Clock, time.Second).Close()
	lens := perception.Lens{Name: defaults.Camera.Name, FOV: sim.FOV}
	return s.Run(ctx, camera, lens, func(context.Context) (wire.Conn, error) { return ours, nil })
}
