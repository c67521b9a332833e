package sim

import (
	"context"
	"testing"
	"time"
)

func TestTwoThingsTogetherTakeTheLongerOnesTime(t *testing.T) {
	for _, times := range [][2]time.Duration{{3, 5}, {5, 3}} {
		clock := NewClock()
		began := clock.Now()
		taking := func(d time.Duration) func(context.Context) error {
			return func(ctx context.Context) error { return clock.Sleep(ctx, d) }
		}
		err := clock.Together(t.Context(), taking(times[0]), taking(times[1]))
		if clock.Advance(1); err != nil || clock.Now().Sub(began) != 6 {
			t.Errorf("%v took %s: %v", times, clock.Now().Sub(began), err)
		}
	}
}
