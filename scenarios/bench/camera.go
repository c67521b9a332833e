package main

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/g711"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/pion/rtp"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

// The time, in ticks, is drawn along the top of each frame, with a black or white block for each bit.
const (
	bits, block = 32, 32
	tick        = 100 * time.Microsecond
)

func ticks() uint32 { return uint32(time.Now().UnixNano() / int64(tick)) }

func stamp(picture *av.Picture) {
	luma, now := picture.Planes()[0], ticks()
	for y := range block {
		for x := range bits * block {
			luma.Pix[y*luma.Stride+x] = 16 + 219*byte(now>>(x/block)&1)
		}
	}
}

// age reads the stamp, in milliseconds before now.
func age(level func(x, y int) uint8) float64 {
	var drawn uint32
	for bit := range bits {
		drawn |= uint32(level(bit*block+block/2, block/2)>>7) << bit
	}
	return float64(time.Duration(int32(ticks()-drawn))*tick) / float64(time.Millisecond)
}

// scene is three seconds of a hand-held view of a keypad, whose middle key lights up for one of them.
func scene(size image.Point) (frames []*av.Picture, key core.Box) {
	dark, keys := footage.Keypad(true)
	lit, _ := footage.Keypad(true)
	draw.Draw(lit, keys[12].Inset(8), image.NewUniform(color.RGBA{R: 255, G: 170, A: 255}), image.Point{}, draw.Src)
	rest := footage.Pose{X: 640, Y: 360, Zoom: 1.1 * float64(size.X) / 1280}
	const length = 3 * footage.FPS
	for i := range length {
		// The shake runs forwards and then backwards, so that the clip loops.
		shot := footage.Shot{Pose: rest.Shake(float64(min(i, length-i))/footage.FPS, 5, 1), Noise: uint64(i + 1)}
		keypad := dark
		if i < footage.FPS {
			keypad = lit
		}
		frame := footage.Film(keypad, size, shot)
		draw.Draw(frame, image.Rect(0, 0, bits*block, block), image.Black, image.Point{}, draw.Src)
		frames = append(frames, testkit.Must(av.PictureOf(frame)))
	}
	return frames, core.BoxOf(rest.Bounds(size, keys[12]))
}

// publish plays the frames as H.264, with a beep each time round in G.711, and returns the megabits a second.
func publish(ctx context.Context, address string, frames []*av.Picture) float64 {
	video, sound := &format.H264{PayloadTyp: 96, PacketizationMode: 1}, &format.G711{MULaw: true, SampleRate: 8000, ChannelCount: 1}
	tracks := []*description.Media{
		{Type: description.MediaTypeVideo, Formats: []format.Format{video}},
		{Type: description.MediaTypeAudio, Formats: []format.Format{sound}},
	}
	client := &gortsplib.Client{Transport: new(gortsplib.TransportTCP), WriteQueueSize: 2048}
	testkit.Check(client.StartRecording(address, &description.Session{Medias: tracks}))
	defer client.Close()
	encoder, packer := testkit.Must(av.NewH264Encoder(frames[0].Size(), footage.FPS)), testkit.Must(video.CreateEncoder())
	defer encoder.Close()
	ticker, start, bytes, heard := time.NewTicker(time.Second/footage.FPS), time.Now(), 0, 0
	for i := 0; ctx.Err() == nil; i++ {
		<-ticker.C
		at := time.Since(start).Seconds()
		stamp(frames[i%len(frames)])
		unit := testkit.Must(encoder.Encode(frames[i%len(frames)]))
		var nalus h264.AnnexB
		testkit.Check(nalus.Unmarshal(unit))
		for _, packet := range testkit.Must(packer.Encode(nalus)) {
			packet.Timestamp = uint32(int64(at * 90000))
			testkit.Check(client.WritePacketRTP(tracks[0], packet))
		}
		count := min(int(at*8000)-heard, 1200)
		header := rtp.Header{Version: 2, SequenceNumber: uint16(i), Timestamp: uint32(heard)}
		testkit.Check(client.WritePacketRTP(tracks[1], &rtp.Packet{Header: header, Payload: beeping(heard, count)}))
		bytes, heard = bytes+len(unit), heard+count
	}
	return float64(bytes) * 8 / 1e6 / time.Since(start).Seconds()
}

func beeping(from, count int) []byte {
	var pcm []byte
	for n := from; n < from+count; n++ {
		level := 300 * rand.NormFloat64()
		if n%24000 < 2400 {
			level += 5000 * math.Sin(2*math.Pi*2500*float64(n)/8000)
		}
		pcm = append(pcm, byte(int16(level)>>8), byte(int16(level)))
	}
	return testkit.Must(g711.Mulaw(pcm).Marshal())
}
