package lmm_test

import (
	"encoding/json"
	"errors"
	"image"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"tci/core/pix"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

// examine costs one new picture, since its further questions find that in the server's cache.
func examine(t *testing.T, name, url, word string) (model *lmm.Model, asked lmm.Request) {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 64, 32))
	(&font.Drawer{Dst: picture, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(15, 20)}).DrawString(word)
	model, asked = testkit.Must(lmm.New(lmm.Options{Name: name, URL: url, LocalOnly: true, Timeout: 10 * time.Minute})), request
	if err := model.Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	asked.Pictures = [][]byte{testkit.Must(pix.JPEG(pix.Resize(picture, image.Pt(512, 256))))}
	asked.Weigh, asked.Receipt = true, &lmm.Receipt{}
	reply, err := model.Ask(t.Context(), asked)
	chances, tokens := asked.Receipt.Chances("word", []string{"START", "STOP"}), asked.Receipt.Tokens
	t.Log(name, chances, tokens)
	if !json.Valid([]byte(reply)) || !strings.Contains(reply, word) || chances[word] <= 0.5 || tokens.Input < 64 || tokens.Output == 0 {
		t.Fatalf("%s read %s as %q, %v", name, word, reply, err)
	}
	short := asked
	short.MaxTokens = 3
	if reply, err := model.Ask(t.Context(), short); err != nil || !asked.Receipt.CutOff {
		t.Errorf("%s, with 3 tokens: %q, %v", name, reply, err)
	}
	t.Log(name, "again", asked.Receipt.Tokens)
	silence := "RIFF\x24\x7d\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\x3e\x00\x00\x00\x7d\x00\x00\x02\x00\x10\x00" +
		"data\x00\x7d\x00\x00" + strings.Repeat("\x00", 32000)
	listening := lmm.Request{Prompt: "What is said?", Sound: []byte(silence), MaxTokens: 5}
	if reply, err := model.Ask(t.Context(), listening); !errors.Is(err, lmm.ErrDeaf) {
		t.Errorf("%s, with a sound: %q, %v", name, reply, err)
	}
	return model, asked
}

func TestARealModelReadsThroughBothOfOllamasDoors(t *testing.T) {
	name, url := testkit.Need(t, "TCI_TEST_MODEL"), testkit.Need(t, "TCI_TEST_MODEL_URL")
	examine(t, strings.Replace(name, "ollama:", "openai:", 1), url, "STOP")
	model, asked := examine(t, name, url, "START")
	asked.Pictures, asked.Prompt = nil, strings.Repeat("start stop ", 9000)
	_, err := model.Ask(t.Context(), asked)
	failsWith(t, err, "does not fit its context")
}

func TestARealModelReadsThroughLlamaServer(t *testing.T) {
	dir, address := testkit.Need(t, "TCI_TEST_GGUF"), testkit.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	testkit.Start(t, "llama-server", "-m", filepath.Join(dir, "model.gguf"), "--mmproj", filepath.Join(dir, "mmproj.gguf"),
		"--host", host, "--port", port, "--ctx-size", "512", "--parallel", "1", "--no-warmup", "--offline")
	testkit.Eventually(t, "llama-server", func() bool {
		response, err := http.Get("http://" + address + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	model, asked := examine(t, "openai:smolvlm", "http://"+address, "STOP")
	if asked.MaxTokens = 3; testkit.Must(model.Ask(t.Context(), asked)) == "" || asked.Receipt.Tokens.Cached < 64 {
		t.Errorf("the picture was not found in the cache: %+v", asked.Receipt.Tokens)
	}
	asked.Pictures = slices.Repeat(asked.Pictures, 9)
	_, err := model.Ask(t.Context(), asked)
	failsWith(t, err, "does not fit its context")
}
