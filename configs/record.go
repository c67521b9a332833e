package configs

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The values of record.pictures.
const (
	AllPictures   = "all"
	PanelPictures = "panel"
)

// Record says where runs are kept, and for how long. A cap of zero means no cap.
type Record struct {
	Dir     string        `yaml:"dir"`
	MaxSize Size          `yaml:"max_size"`
	MaxAge  time.Duration `yaml:"max_age"`
	// MinFree is the room on the disk below which no new motion starts.
	MinFree  Size   `yaml:"min_free"`
	Pictures string `yaml:"pictures"`
	// Video keeps what a live camera saw during each run.
	Video bool `yaml:"video"`
}

// Size is an amount of disk with its unit, such as 20GB.
type Size string

var bytesForm = regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) ?([kmgt])(i?)b?$`)

// Bytes returns -1 for an invalid size. A number with no unit is invalid, since a cap that was meant in GB would delete every run.
func (s Size) Bytes() int64 {
	text := strings.ToLower(strings.TrimSpace(string(s)))
	if text == "" || text == "0" {
		return 0
	}
	match := bytesForm.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	amount, _ := strconv.ParseFloat(match[1], 64) // The pattern has checked it.
	base := 1000.0
	if match[3] == "i" {
		base = 1024
	}
	for range strings.Index("kmgt", match[2]) + 1 {
		amount *= base
	}
	return int64(amount)
}

func (c *checker) record(r Record) {
	c.Need(r.Dir != "", "record.dir", "is empty; name a folder, such as runs")
	c.Need(r.MaxSize.Bytes() >= 0, "record.max_size", "is %q; give a size with its unit, such as 20GB", r.MaxSize)
	c.Need(r.MinFree.Bytes() >= 0, "record.min_free", "is %q; give a size with its unit, such as 100MB", r.MinFree)
	// "30m" is 30 minutes, but may have been meant as months.
	c.Need(r.MaxAge == 0 || r.MaxAge >= time.Hour, "record.max_age", "is %s; use an hour or more, such as 30d", r.MaxAge)
	c.OneOf(r.Pictures, "record.pictures", []string{AllPictures, PanelPictures})
	c.Need(!r.Video || r.Pictures != PanelPictures, "record.video",
		"would keep whole frames, which record.pictures: panel forbids; leave out one")
}
