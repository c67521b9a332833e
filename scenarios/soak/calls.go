package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
)

const (
	// fov is the simulator's camera's.
	fov = 70
	// The task clears the display first, so that it works after any earlier task, however that one ended.
	task = `{"goal": "Set one minute", "steps": [{"press": "Stop"}, {"press": "+1 min"}], ` +
		`"checks": [{"look_at": "the display", "says": "1:00", "view": {"back_up": 0.3}}]}`
)

func (l *lab) fetch(ctx context.Context, method, path, body string) ([]byte, error) {
	request := testkit.Must(http.NewRequestWithContext(ctx, method, "http://"+l.daemon.address+path, strings.NewReader(body)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return io.ReadAll(response.Body)
}

func get[T any](l *lab, path string) (value T) {
	testkit.Check(json.Unmarshal(testkit.Must(l.fetch(context.Background(), http.MethodGet, path, "")), &value))
	return value
}

func (l *lab) status() daemon.Status { return get[daemon.Status](l, "/v1/status") }

// order sends every task twice, by HTTP and MQTT in turns, and returns its id once it has started.
func (l *lab) order(number int) string {
	id := fmt.Sprint("task-", number)
	order := fmt.Sprintf(`{"id": %q, "task": %s}`, id, task)
	for i := range 2 {
		if (number+i)%2 == 0 {
			testkit.Must(l.fetch(context.Background(), http.MethodPost, "/v1/requests", order))
		} else {
			l.publish(order)
		}
		until(id, func() bool { return get[daemon.Request](l, "/v1/requests/"+id).ID == id })
	}
	return id
}

// poll fetches frames, the status and the events, as an open console does, until leave is called.
func (l *lab) poll() (leave func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	pauses := map[string]time.Duration{"/v1/frame": 100 * time.Millisecond, "/v1/status?after=0": time.Second, "/v1/events": time.Second}
	for path, pause := range pauses {
		watching.Go(func() {
			for (core.WallClock{}).Sleep(ctx, pause) == nil {
				_, _ = l.fetch(ctx, http.MethodGet, path, "") // There is no frame while the camera is dead.
			}
		})
	}
	return func() {
		cancel()
		watching.Wait()
		http.DefaultClient.CloseIdleConnections()
	}
}

func (l *lab) publish(order string) {
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://" + l.broker.address))
	defer client.Disconnect(100)
	await := func(token mqtt.Token) {
		token.Wait()
		testkit.Check(token.Error())
	}
	await(client.Connect())
	await(client.Publish("tci/robot/serve/request", 1, false, order))
}
