package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tci/core"
	"tci/internal/serve/daemon"
)

const (
	pollPeriod = 250 * time.Millisecond
	// A call that gets no answer is made this many times in all. An order's id makes that safe.
	tries      = 3
	retryPause = 500 * time.Millisecond
	// Agents give up on a call that is silent, so a quiet run still reports this often.
	progressPeriod = 5 * time.Second
)

type goalInput struct {
	Goal       string `json:"goal,omitempty" jsonschema:"in plain words, such as: turn off the lights; give one of goal, task_name and task"`
	TaskName   string `json:"task_name,omitempty" jsonschema:"a task that list_known_goals names"`
	Task       string `json:"task,omitempty" jsonschema:"a task file's YAML, with goal, steps and checks"`
	Place      string `json:"place,omitempty" jsonschema:"where the robot goes first"`
	Model      string `json:"model,omitempty" jsonschema:"a model that list_known_goals names, in place of the usual one"`
	Box        []int  `json:"box,omitempty" jsonschema:"x1, y1, x2, y2 in pixels, round the first control to operate"`
	Frame      string `json:"frame,omitempty" jsonschema:"the frame of the look in which the box was found; by default the newest"`
	DryRun     bool   `json:"dry_run,omitempty" jsonschema:"only show what would be sent to the robot"`
	ID         string `json:"id,omitempty" jsonschema:"an id runs only once, so repeat it when you retry a call; by default a new one"`
	Background bool   `json:"background,omitempty" jsonschema:"return at once, and leave the goal running; ask status with its id"`
}

func (in goalInput) order() daemon.Order {
	order := daemon.Order{ID: cmp.Or(in.ID, rand.Text()), Goal: in.Goal, TaskName: in.TaskName, DryRun: in.DryRun}
	order.Hints = daemon.Hints{Place: in.Place, Model: in.Model, Box: in.Box, Frame: in.Frame}
	if in.Task != "" {
		order.Task, _ = json.Marshal(in.Task) // A string cannot fail.
	}
	return order
}

// outcome is a request without its evidence, which would fill an agent's context.
type outcome struct {
	daemon.Request
	Record string `json:"record,omitempty"`
	Note   string `json:"note,omitempty"`
}

func outcomeOf(request daemon.Request) outcome {
	var result struct{ Record string }
	_ = json.Unmarshal(request.Result, &result) // A request that has not ended has none.
	request.Result = nil
	o := outcome{Request: request, Record: result.Record}
	if !request.Armed {
		o.Note = "this is a dry run, in which nothing moves; only a person can arm the robot"
	}
	return o
}

func (t tools) runGoal(ctx context.Context, asked *mcp.CallToolRequest, in goalInput) (*mcp.CallToolResult, any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.serving, cancel)()
	// Calls to the daemon outlive a cancellation. Otherwise the cancel could overtake the order that it is meant for.
	lasting, order := context.WithoutCancel(ctx), in.order()
	request, err := callWithRetries[daemon.Request](lasting, t.client, http.MethodPost, "/v1/requests", order)
	steps := progress{asked: asked, id: order.ID}
	for err == nil && request.State == daemon.Running && !in.Background {
		if ctx.Err() != nil {
			request, err = callWithRetries[daemon.Request](lasting, t.client, http.MethodPost, requestPath(order.ID)+"/cancel", nil)
			break
		}
		request, err = callWithRetries[daemon.Request](lasting, t.client, http.MethodGet, requestPath(order.ID)+"?wait="+pollPeriod.String(), nil)
		steps.report(ctx, t.client)
	}
	if _, down := errors.AsType[downError](err); down {
		err = fmt.Errorf("%w; to retry with no risk of running the goal twice, give the id %s", err, order.ID)
	}
	if err == nil && request.Code != "" {
		err = fmt.Errorf("%s: %s", request.Code, request.Error)
	}
	partFailed := request.State == daemon.Finished && request.Error != ""
	return &mcp.CallToolResult{IsError: partFailed}, outcomeOf(request), err
}

func callWithRetries[Answer any](ctx context.Context, c *Client, method, path string, body any) (answer Answer, err error) {
	for try := 1; ; try++ {
		answer, err = call[Answer](ctx, c, method, path, body)
		if _, down := errors.AsType[downError](err); !down || try == tries || (core.WallClock{}).Sleep(ctx, retryPause) != nil {
			return answer, err
		}
	}
}

// progress tells an agent of a request's steps, if the agent has asked for progress.
type progress struct {
	asked *mcp.CallToolRequest
	id    string
	after int64
	count float64
	sent  time.Time
}

// report ignores errors, since the verdict does not depend on progress messages.
func (p *progress) report(ctx context.Context, c *Client) {
	token := p.asked.Params.GetProgressToken()
	if token == nil {
		return
	}
	say := func(text string) {
		p.count, p.sent = p.count+1, time.Now()
		_ = p.asked.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: p.count, Message: text})
	}
	status, _ := call[struct{ Events []daemon.Event }](ctx, c, http.MethodGet, fmt.Sprintf("/v1/status?after=%d", p.after), nil)
	for _, event := range status.Events {
		p.after = event.ID
		if event.Request == p.id && event.Type == "line" {
			say(event.Topic + ": " + event.Text)
		} else if event.Request == p.id && event.Type == "question" {
			say("waiting for a person to answer at the console")
		}
	}
	if time.Since(p.sent) > progressPeriod {
		say("still running")
	}
}
