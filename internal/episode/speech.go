package episode

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"tci/core"
	"tci/core/av"
	"tci/internal/record"
	"tci/perception/video/sampling"
	"tci/planner"
	"tci/planner/lmm"
)

const maxGoalSeconds = 60

// loadSpeech returns a file's sound as WAV. It refuses silence, since models imagine words in it.
func loadSpeech(ctx context.Context, path string) ([]byte, error) {
	const header, quiet = 44, 100 // Bytes, and 50 dB below full scale.
	clip, err := sampling.Read(ctx, path, sampling.Options{})
	switch {
	case err != nil:
		return nil, err
	case clip.Sound == nil:
		return nil, fmt.Errorf("%s has no sound in it", path)
	case len(clip.Sound)-header > 2*av.SoundRate*maxGoalSeconds:
		return nil, fmt.Errorf("%s is over the limit of %d seconds for a spoken goal", path, maxGoalSeconds)
	}
	for samples := clip.Sound[header:]; len(samples) >= 2; samples = samples[2:] {
		if sample := int16(binary.LittleEndian.Uint16(samples)); sample > quiet || sample < -quiet {
			return clip.Sound, nil
		}
	}
	return nil, fmt.Errorf("%s is silent; check the microphone", path)
}

// hearGoal has the first model that hears write the goal down. The words are
// shown and recorded here, before a camera or robot is opened.
func (e *Episode) hearGoal(ctx context.Context, parts *Answerers) error {
	wav, err := loadSpeech(ctx, e.GoalSound)
	if err != nil {
		return err
	}
	e.watch(parts)
	var deaf, down error
	for _, model := range parts.Models {
		words, err := planner.Hear(ctx, model, wav)
		_, unusable := errors.AsType[core.UnusableError](err)
		switch {
		case errors.Is(err, lmm.ErrDeaf):
			deaf = err
		case unusable:
			down = err
		case err != nil:
			return err
		default:
			return e.takeWords(words, model.Name)
		}
	}
	const fix = "--goal-sound needs a model that hears, such as a gemini: model; or give the goal in words"
	switch {
	case down != nil:
		return down
	case deaf != nil:
		return errors.New(deaf.Error() + "; " + fix) // Not wrapped: the usage is at fault, and not the model.
	}
	return errors.New(fix)
}

func (e *Episode) takeWords(words, model string) error {
	if err := e.Log().Add(record.Heard{File: e.GoalSound, Words: words, Source: model}); err != nil {
		return err
	}
	if len(core.Words(words)) == 0 {
		return fmt.Errorf("%s heard no words in %s; record it again, or give the goal in words", model, e.GoalSound)
	}
	e.Printer.Say("heard", fmt.Sprintf("%q, by %s", words, model))
	return e.SetGoal(words, "")
}
