package ledger

import (
	"cmp"
	"fmt"
)

// Shard is the part Number, counted from 1, of a run that is split into Of parts. The zero Shard is the whole run.
type Shard struct{ Number, Of int }

// ParseShard reads --shard, which may be empty.
func ParseShard(text string) (s Shard, err error) {
	if text == "" {
		return s, nil
	}
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Number, &s.Of); err != nil || s.Of < 1 || s.Number < 0 || s.Number > s.Of {
		return Shard{}, fmt.Errorf("--shard is %q; write it like 2/8", text)
	}
	s.Number = cmp.Or(s.Number, s.Of) // Job arrays count from 0 or from 1.
	return s, nil
}

// Has reports whether the item at an index from 0 is this shard's.
func (s Shard) Has(index int) bool { return s.Of == 0 || (index+1-s.Number)%s.Of == 0 }

// Journal names the shard's file, so that shards can share a folder.
func (s Shard) Journal() string {
	if s.Of == 0 {
		return "results.jsonl"
	}
	return fmt.Sprintf("results-%d-of-%d.jsonl", s.Number, s.Of)
}
