package core

import (
	"context"
	"errors"
	"testing"
)

func TestTogetherEndsBothAtTheFirstError(t *testing.T) {
	broken := errors.New("broken")
	err := WallClock{}.Together(t.Context(), func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}, func(context.Context) error { return broken })
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
