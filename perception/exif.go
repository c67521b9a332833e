package perception

import (
	"bytes"
	"encoding/binary"
	"image"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// exifOf returns the EXIF block of a JPEG, PNG or WebP file, or nil. OpenCV reads only some of them.
func exifOf(data []byte, kind string) []byte {
	big, little := binary.BigEndian, binary.LittleEndian
	for at := map[string]int{"jpeg": 2, "png": 8, "webp": 12}[kind]; at > 0 && at+8 < len(data); {
		var name string
		var start, end, next int
		switch kind {
		case "jpeg":
			name, start, end = string(data[at:at+2])+string(data[at+4:at+8]), at+4, at+2+int(big.Uint16(data[at+2:]))
			if next = end; data[at+1] == 0xff {
				start, end, next = at, at, at+1 // A marker may be padded.
			}
		case "png":
			name, start, end = string(data[at+4:at+8]), at+8, at+8+int(big.Uint32(data[at:]))
			next = end + 4
		default:
			name, start, end = string(data[at:at+4]), at+8, at+8+int(little.Uint32(data[at+4:]))
			next = end + end%2
		}
		const startOfScan = "\xff\xda"
		if end < start || end > len(data) || name[:2] == startOfScan {
			break
		}
		if name == "\xff\xe1Exif" || name == "eXIf" || name == "EXIF" {
			return bytes.TrimPrefix(data[start:end], []byte("Exif\x00\x00"))
		}
		at = next
	}
	return nil
}

// orientationIn returns EXIF's orientation, from 1 for upright to 8.
func orientationIn(exif []byte) int {
	const tag, entrySize = 0x112, 12
	if len(exif) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(uint64(order.Uint32(exif[4:])), uint64(len(exif)-2)):]
	entries := directory[2:]
	for n := order.Uint16(directory); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == tag && value >= 1 && value <= 8 {
			return value
		}
	}
	return 1
}

// upright undoes an orientation, which is a mirroring and then some quarter turns.
func upright(photo *image.RGBA, orientation int) *image.RGBA {
	if mirrored := [9]bool{2: true, 4: true, 5: true, 7: true}; mirrored[orientation] {
		var s pix.Scope
		defer s.Close()
		flipped := s.New()
		gocv.Flip(*s.View(photo), flipped, 1)
		photo = pix.Image(flipped)
	}
	return pix.Turn(photo, [9]int{3: 2, 4: 2, 5: 3, 6: 1, 7: 1, 8: 3}[orientation])
}
