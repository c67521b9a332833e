package lmm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"tci/core/textfile"
)

const (
	manualPoll = 100 * time.Millisecond
	// A reply that is not JSON is accepted once it has stayed the same for this long, so that its writer gets a repair request.
	manualSettle = 3 * time.Second
)

// manual hands each request to whoever watches a folder.
type manual struct{ dir string }

func (m *manual) probe(context.Context) error { return os.MkdirAll(m.dir, 0o700) }

func (m *manual) ask(ctx context.Context, request Request) (string, error) {
	folder, err := m.post(request)
	if err != nil {
		return "", err
	}
	ticker := time.NewTicker(manualPoll)
	defer ticker.Stop()
	var last []byte
	since := time.Now()
	for {
		reply := readReply(filepath.Join(folder, "reply.json"))
		if !bytes.Equal(reply, last) {
			last, since = reply, time.Now()
		}
		if json.Valid(reply) || (!halfWritten(reply) && time.Since(since) > manualSettle) {
			return string(reply), nil
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-ticker.C:
		}
	}
}

// post makes the request's folder appear whole. Its number is above all that
// exist, so that no old reply is taken for a new one.
func (m *manual) post(request Request) (string, error) {
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(m.dir, ".draft-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	text := fmt.Sprintf("%s\n\nWrite the reply to reply.json in this folder. Its JSON schema:\n%s\n", request.Prompt, request.Schema)
	err = os.WriteFile(filepath.Join(draft, "request.txt"), []byte(text), 0o600)
	for i, picture := range request.Pictures {
		name := fmt.Sprintf("picture-%0*d.jpg", len(strconv.Itoa(len(request.Pictures))), i+1)
		err = errors.Join(err, os.WriteFile(filepath.Join(draft, name), picture, 0o600))
	}
	if request.Sound != nil {
		err = errors.Join(err, os.WriteFile(filepath.Join(draft, "sound.wav"), request.Sound, 0o600))
	}
	if err != nil {
		return "", err
	}
	for {
		folder := filepath.Join(m.dir, fmt.Sprintf("%04d", m.highest()+1))
		// Another run may share the folder, and take the number first.
		if err := os.Rename(draft, folder); !errors.Is(err, os.ErrExist) {
			return folder, err
		}
	}
}

func (m *manual) highest() int {
	entries, _ := os.ReadDir(m.dir)
	highest := 0
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			highest = max(highest, number)
		}
	}
	return highest
}

// readReply returns nothing while there is no file.
func readReply(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxReplyBytes+1))
	return bytes.TrimSpace(textfile.Decode(data))
}

// halfWritten reports whether the text is the beginning of some JSON.
func halfWritten(reply []byte) bool {
	if len(reply) > maxReplyBytes {
		return false
	}
	var value any
	err := json.NewDecoder(bytes.NewReader(reply)).Decode(&value)
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
