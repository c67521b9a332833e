SHELL := /bin/bash
export PATH := $(CURDIR)/.tools/go/bin:$(CURDIR)/.tools/bin:$(PATH)
VENV := .tools/venv/bin
PYTHON_KIT := actuation/robot/python
ROS_KIT := actuation/robot/ros2
TRAINING_PYTHON := .tools/training/bin/python

.PHONY: race demo physics field-study build install uninstall package package-arm64 test lint model fuzz bench soak

## demo: run the whole loop in the simulator. ARGS go to `tci demo`.
demo: build
	@bin/tci demo $(ARGS)

## physics: serve a robot with physics, for tci run to drive. ARGS go to `python -m tci_robot.physics`.
physics: build
	@scripts/setup physics
	@$(VENV)/python -m tci_robot.physics $(ARGS)

## field-study: teach the physics robot in Chromium, and run a campaign on it. ARGS go to the test, such as -study DIR.
field-study:
	@scripts/setup test
	PATH="$(CURDIR)/$(VENV):$$PATH" go test -tags physics -count=1 -timeout 1h -v -run Physics ./cmd/tci $(ARGS)

## build: make bin/tci.
build:
	@scripts/setup build
	@test -x bin/tci || echo "Building. The first build takes a few minutes."
	@go build -ldflags=-s -o bin/tci ./cmd/tci

## install: put tci, its completions, the daemon's unit and the manual under PREFIX (/usr/local).
BINARY ?= bin/tci
install: build
	@scripts/install "$(BINARY)"

uninstall:
	@scripts/install --remove

## package: make a Debian package in dist. package-arm64 makes one for arm64 on another kind of machine.
package: build
	@scripts/setup package
	@scripts/package "$(BINARY)"

package-arm64:
	@scripts/setup package
	@scripts/arm64 build
	@scripts/package bin/arm64/tci

# The linters and the tests share one build. The model makers' clients are most of it, and compile sooner when left PLAIN.
# UNWATCHED do sums on pixels, which -race slows tenfold. None may hand data over through sync.
PLAIN := github.com/openai github.com/anthropics google.golang.org go.opentelemetry.io go.opencensus.io github.com/google/s2a-go
UNWATCHED := tci/perception/nets tci/perception/lamps tci/perception/looks tci/perception/internal/plane \
	tci/scenarios/planted compress/flate image/jpeg golang.org/x/image/vector
test lint race: export GOFLAGS += $(PLAIN:%='-gcflags=%/...=-N -l -dwarf=false') $(UNWATCHED:%=-gcflags=%=-race=false)

# PATIENT packages' tests never wait on the real clock, so they can have the time that the others leave idle.
# RACED are the loop, the robot's link, the daemon and the camera. Racing all takes twice the CPU.
PATIENT := core/pix|internal/(memory|serve/paneledit|serve/show|report|review)|perception/(nets|labels|lamps|looks|recognise|video)|scenarios/(eval|export|rollout|sim|standin|trials)|verify
RACED := actuation(/robot|/wire)?|core/av|internal/(agent|agent/nav|serve/api|serve/daemon|record)|perception|perception/internal/rtsp
# WAITING are the Python tests that mostly wait for the simulator, and so run beside the others.
WAITING := $(PYTHON_KIT)/tests/test_bags.py $(PYTHON_KIT)/tests/test_client.py $(PYTHON_KIT)/tests/test_mcp.py
GO_TEST := go test -vet=off -ldflags=-w -count=1 -p 1 -timeout 40m $(ARGS)

## race: every Go test under the race detector.
race:
	@GOFLAGS= scripts/setup test
	$(GO_TEST) -race ./...

## test: the linters, then every test. Packages that run real servers go one at a time.
test: lint
	(nice -n 19 go build -race ./scenarios/sim; nice -n 19 $(GO_TEST) $$(go list ./... | grep -E '^tci/($(PATIENT))$$')) & \
		$(GO_TEST) $$(go list ./... | grep -vE '^tci/($(PATIENT)|$(RACED))$$'); status=$$?; \
		$(GO_TEST) -race $$(go list ./... | grep -E '^tci/($(RACED))$$') || status=1; wait $$! && exit $$status
	scripts/ros-test & ros=$$!; $(VENV)/pytest -q $(WAITING) & waiting=$$!; \
		$(VENV)/pytest -q $(PYTHON_KIT) $(WAITING:%=--ignore=%) && $(VENV)/pytest -q $(ROS_KIT) && $(TRAINING_PYTHON) -m pytest -q training; \
		status=$$?; wait $$ros || status=1; wait $$waiting && exit $$status

lint:
	@GOFLAGS= scripts/setup test
	@unformatted=$$(gofumpt -l $$(go list -f '{{.Dir}}' ./...)) && test -z "$$unformatted" || \
		{ echo "gofumpt would change: $$unformatted"; exit 1; }
	go mod tidy -diff
	go vet ./...
	golangci-lint run
	$(VENV)/ruff check $(PYTHON_KIT) $(ROS_KIT) training scenarios/handheld
	$(VENV)/ruff format --check $(PYTHON_KIT) $(ROS_KIT) training
	$(VENV)/mypy --config-file $(ROS_KIT)/setup.cfg $(PYTHON_KIT)/tci_robot $(ROS_KIT)/tci_ros2
	$(VENV)/mypy --config-file training/pyproject.toml --cache-dir .mypy_cache/training --python-executable $(TRAINING_PYTHON) training/tci_training

## model: set up the local model and the label reader.
model:
	@scripts/setup model
	@scripts/get-models

## bench: a stop's time to the robot, a step's own time, reading a stored panel, speed beside OpenCV, the memory of a large
## evaluation, then that of perception for SOAK. The tag counts OpenCV's matrices.
SOAK ?= 20m
bench: build
	@scripts/setup test
	go test ./internal/agent -v -run '^$$' -bench Stop -benchtime 1000x -timeout 30m
	go test ./internal/agent -run '^$$' -bench Step -benchtime 10x
	go test ./internal/memory -run '^$$' -bench . -benchtime 40x
	go test ./perception/labels -run '^$$' -bench . -benchtime 1x
	go run ./scenarios/bench
	go run ./scenarios/bench -eval bin/tci
	go run ./scenarios/handheld/make -speed -tci bin/tci bin/video-bench
	go run -tags matprofile ./scenarios/bench -soak $(SOAK)

## ros: the ROS 2 kit on the physics robot, in the rooms of SEEDS, and the speed of its video bridge.
.PHONY: ros
ros:
	@scripts/setup test
	scripts/ros-test --standins -m 'slow or bench' -s $(ARGS)

## soak: run tci serve for SOAK while its camera, broker and model server are killed. It needs the label reader, and ARGS may name the model.
soak: build
	@scripts/setup test
	go run ./scenarios/soak -length $(SOAK) $(ARGS)

## fuzz: run each fuzz target for FUZZTIME.
FUZZTIME ?= 20s
fuzz:
	@scripts/setup build
	@for file in $$(grep -rl '^func Fuzz' --include='*_test.go' --exclude-dir=.tools .); do \
		for target in $$(grep -o '^func Fuzz[A-Za-z]*' $$file | cut -c6-); do \
			go test $$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) || exit; \
		done; \
	done
