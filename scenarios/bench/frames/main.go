// Command frames is the far end of the ROS bridge's benchmark. For each frame of an RTSP camera it prints the number
// that is drawn along its top, when it could be used, and when tci takes it to have been captured.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"go.uber.org/zap"

	"tci/core"
	"tci/perception"
)

// The number is this many squares, white for a one, with the lowest bit first.
const bits, side = 16, 32

func main() {
	options := perception.CameraOptions{URL: os.Args[1], Timeout: 5 * time.Second, Clock: core.WallClock{}, Log: zap.NewNop()}
	camera, err := perception.OpenCamera(options)
	if err != nil {
		log.Fatal(err)
	}
	for after := time.Now(); ; {
		frame, err := camera.Next(context.Background(), after)
		if err != nil {
			time.Sleep(100 * time.Millisecond) // The bridge has yet to connect.
			continue
		}
		now, number := time.Now(), 0
		for bit := range bits {
			number |= int(frame.Image.RGBAAt(bit*side+side/2, side/2).G>>7) << bit
		}
		fmt.Println(number, now.UnixNano(), frame.Captured.UnixNano())
		after = frame.Captured
	}
}
