package episode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tci/core/av"
)

// bagTool is the Python kit's command for bags.
const bagTool = "tci-bag"

// IsBag is true of a ROS 2 bag's folder, and of any file in one.
func IsBag(path string) bool {
	if filepath.Base(path) == "metadata.yaml" || filepath.Ext(path) == ".zstd" {
		path = filepath.Dir(path)
	}
	_, err := os.Stat(filepath.Join(path, "metadata.yaml"))
	return err == nil || av.IsBag(path)
}

// RunBag has the kit write the bag's image topic as a video with the same times, and replays that.
func (v *Video) RunBag(ctx context.Context, topic string) error {
	bag, err := filepath.Abs(v.Path)
	if err != nil {
		return err
	}
	// A robot's /tmp is often in memory, and the records' disk has the room.
	dir, err := os.MkdirTemp(v.Record.Dir, "bag-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	done := v.Printer.Busy("reading " + v.Path)
	v.Path = filepath.Join(dir, filepath.Base(bag)+".mp4")
	said, err := exec.CommandContext(ctx, bagTool, "video", "--topic="+topic, "--out="+v.Path, bag).Output()
	done()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		words := strings.TrimPrefix(strings.TrimSpace(string(failed.Stderr)), "error: ")
		return cmp.Or(context.Cause(ctx), errors.New(cmp.Or(words, bagTool+" ended with "+err.Error())))
	} else if err != nil {
		const fix = "install it with `pip install './actuation/robot/python[bags]'`"
		return fmt.Errorf("a bag is read by the Python kit's %s (%w); %s", bagTool, err, fix)
	}
	v.Printer.Say("bag", strings.TrimSpace(string(said)))
	return v.Run(ctx)
}
