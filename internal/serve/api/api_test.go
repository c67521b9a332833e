package api

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
	"tci/internal/serve/show"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
)

const token = "0123456789abcdef"

type rig struct {
	*served.Rig
	t   *testing.T
	url string
}

func serve(t *testing.T, token string, run func(context.Context, *daemon.Job) daemon.Outcome) rig {
	r := served.Start(t, daemon.Options{Run: run})
	report := func(w io.Writer, dir string) error { _, err := io.WriteString(w, "about "+dir); return err }
	server := httptest.NewServer(New(r.Daemon, Options{Token: token, Report: report}))
	t.Cleanup(func() { r.Close(); server.CloseClientConnections(); server.Close() })
	return rig{r, t, server.URL}
}

// call takes a method with a path, and headers in pairs.
func (r rig) call(route, body string, headers ...string) (int, string, http.Header) {
	method, path, _ := strings.Cut(route, " ")
	request := testkit.Must(http.NewRequest(method, r.url+path, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body))), response.Header
}

func (r rig) want(status int, text, route, body string, headers ...string) string {
	r.t.Helper()
	got, answer, _ := r.call(route, body, headers...)
	if got != status || !strings.Contains(answer, text) {
		r.t.Errorf("%s %v: got %d %.300s, want %d %s", route, headers, got, answer, status, text)
	}
	return answer
}

func TestRequestsOverHTTP(t *testing.T) {
	r := serve(t, "", served.Verified)
	const order, task = `{"id": "a", "goal": "go"}`, "\ufeffgoal: Heat it\r\nsteps: [{press: Start}]\r\nchecks: [{says: End}]\r\n"
	r.want(201, `"verdict":"verified"`, "POST /v1/requests?wait=60", order)
	r.want(200, `"result":{"steps":1}`, "POST /v1/requests", order)
	r.want(200, `"state":"finished"`, "POST /v1/requests/a/cancel", "")
	r.want(409, `"conflict"`, "POST /v1/requests", `{"id": "a", "goal": "stay"}`)
	for _, status := range []int{201, 200} {
		r.want(status, `"id":"b","goal":"Heat it"`, "POST /v1/requests?wait=1m", task,
			"Content-Type", "application/yaml", "Idempotency-Key", `"b"`)
	}
	r.want(400, "differ", "POST /v1/requests", order, "Idempotency-Key", "b")
	r.want(400, "no parameter", "POST /v1/requests?confirm=true", `{"goal": "go"}`)
	r.want(400, "wait must", "POST /v1/requests?wait=soon", `{"goal": "go"}`)
	r.want(413, "limit of 1 MB", "POST /v1/requests", strings.Repeat(" ", daemon.MaxBytes+1))
	r.want(404, "no request", "GET /v1/requests/c", "")
	r.want(400, "/v1/disarm", "POST /v1/arm", `{"armed": false}`)
	r.want(409, "--panels", "POST /v1/panels", "{}")
	r.want(200, `"type":"ended"`, "GET /v1/status?after=0", "")
	r.want(200, `tci_runs_total{verdict="verified"} 2`, "GET /metrics", "")
	testkit.Eventually(t, "health", func() bool { status, _, _ := r.call("GET /healthz", ""); return status == 200 })
	if r.Runs.Load() != 2 || r.Status().Armed {
		t.Errorf("%d ran", r.Runs.Load())
	}
}

func TestEveryRouteButHealthAndItsDescriptionNeedsTheToken(t *testing.T) {
	r := serve(t, token, served.Verified)
	_, _, header := r.call("POST /v1/session", "", "Authorization", "bearer "+token)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	_, value, _ := strings.Cut(cookie, "=")
	for route := range (&server{}).routes() {
		route = strings.NewReplacer("{", "", "}", "").Replace(route)
		for _, shown := range []string{"", "Bearer ", "Bearer " + token[1:], "Basic " + token, "Bearer " + value} {
			r.want(401, "token", route+"?token="+token, "", "Authorization", shown)
		}
		if !strings.HasPrefix(route, "GET") {
			r.want(401, "token", route, "", "Cookie", cookie)
		}
	}
	r.want(200, "armed", "GET /v1/status", "", "Cookie", cookie)
	r.want(401, "token", "GET /v1/status", "", "Cookie", cookie+"0")
	r.want(200, `"armed":true`, "POST /v1/arm", "", "Authorization", "Bearer "+token, "Host", "robot.test")
	r.want(200, "<title>", "GET /", "")
	if _, answer, _ := r.call("GET /healthz", ""); !strings.Contains(answer, `"down"`) || strings.Contains(cookie, token) {
		t.Errorf("%s, %s", answer, cookie)
	}
}

func TestOtherPagesAndOtherNamesAreRefused(t *testing.T) {
	r := serve(t, "", served.Verified)
	for route := range (&server{}).routes() {
		route = strings.NewReplacer("{", "", "}", "").Replace(route)
		for _, host := range []string{"rebound.test:8420", "localhost.rebound.test", "127.0.0.1.rebound.test", "0.0.0.0"} {
			r.want(403, "localhost", route, "", "Host", host, "Origin", "http://"+host, "Sec-Fetch-Site", "same-origin")
		}
		for _, from := range [][]string{
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		} {
			if !strings.HasPrefix(route, "GET") {
				r.want(403, "other web pages", route, `{"goal": "go"}`, from...)
			}
		}
	}
	if r.Runs.Load() != 0 || r.Status().Armed {
		t.Error("a command got through")
	}
	for _, host := range []string{"LOCALHOST:1", "[::1]:1", "[::1]", "127.0.0.1"} {
		r.want(200, "armed", "POST /v1/disarm", "", "Host", host, "Origin", "http://"+host)
	}
}

func TestACallerThatReadsNothingHoldsUpNoRun(t *testing.T) {
	var r rig
	r = serve(t, "", func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		long := strings.Repeat("x", 4000)
		for range 10_000 { // Far more than a socket holds.
			r.Say("line", long)
		}
		return served.Verified(ctx, job)
	})
	open := func(header string) *bufio.Reader {
		conn := testkit.Must(net.Dial("tcp", strings.TrimPrefix(r.url, "http://")))
		t.Cleanup(func() { _ = conn.Close() })
		testkit.Must(fmt.Fprintf(conn, "GET /v1/events HTTP/1.0\r\nHost: localhost\r\n%s\r\n", header))
		reader := bufio.NewReader(conn)
		for testkit.Must(reader.ReadString('\n')) != ":\n" {
		}
		return reader
	}
	open("")
	r.want(201, "verified", "POST /v1/requests?wait=25s", `{"goal": "go"}`)
	r.want(200, "\xff\xd8", "GET /v1/frame", "")
	last := r.Latest()
	resumed := open(fmt.Sprintf("Last-Event-ID: %d\r\n", last-1))
	if _, _ = resumed.ReadString('\n'); testkit.Must(resumed.ReadString('\n')) != fmt.Sprintf("id: %d\n", last) {
		t.Error("the stream did not go on from the given event")
	}
}

func TestPastRunsArePagedAndLabelled(t *testing.T) {
	r := serve(t, "", served.Verified)
	write := func(name, events string) {
		_ = os.MkdirAll(filepath.Join(r.Records(), name), 0o755)
		_ = os.WriteFile(filepath.Join(r.Records(), name, "events.jsonl"), []byte(events), 0o600)
	}
	const goal = `{"v":1,"t":1,"event":"goal","data":{"goal":"go"}}` + "\n"
	for i := range runsOnAPage {
		write(fmt.Sprintf("b%02d", i), goal+`{"v":1,"t":9,"event":"verdict","data":{"verdict":"failed","steps":2}}`+"\n")
	}
	write("a1", goal+`{"v":1,"t":2,"ev`)
	write("a2", "nonsense\n")
	write("..", goal)
	r.want(200, `"outcome":"failure","note":"it slipped"`, "PUT /v1/runs/a1/label", `{"outcome": "Failure", "note": "it slipped "}`)
	r.want(400, "success or failure", "PUT /v1/runs/a1/label", `{"outcome": "meh"}`)
	r.want(200, "about "+r.Records()+"/a1", "GET /v1/runs/a1/report", "")
	for _, name := range []string{"%2e%2e", "a1%2f..%2f..", ".requests", "c"} {
		r.want(404, "no run", "PUT /v1/runs/"+name+"/label", `{"outcome": "success"}`)
	}
	var first, second struct {
		Runs []run
		More bool
	}
	_ = json.Unmarshal([]byte(r.want(200, "", "GET /v1/runs", "")), &first)
	_ = json.Unmarshal([]byte(r.want(200, "", "GET /v1/runs?before=b00", "")), &second)
	newest := run{Name: "b19", Goal: "go", State: daemon.Finished, Verdict: core.Failed, Steps: 2, Seconds: 9}
	if len(first.Runs) != runsOnAPage || !first.More || first.Runs[0] != newest {
		t.Errorf("got %+v", first)
	}
	damaged := len(second.Runs) == 2 && strings.Contains(second.Runs[0].Reason, "events.jsonl:1")
	if !damaged || second.More || second.Runs[1].Verdict != "" || second.Runs[1].Label.Outcome != record.Failure {
		t.Errorf("got %+v", second)
	}
}

func TestTheDescriptionHasEveryRouteAndKey(t *testing.T) {
	var described struct {
		Paths      map[string]map[string]any
		Components struct{ Schemas map[string]jsonschema.Schema }
	}
	if err := json.Unmarshal([]byte(serve(t, token, served.Verified).want(200, "3.1.0", "GET /openapi.json", "")), &described); err != nil {
		t.Fatal(err)
	}
	routes := (&server{}).routes()
	maps.Copy(routes, (&server{}).open())
	for path, methods := range described.Paths {
		for method := range methods {
			if route := strings.ToUpper(method) + " " + path; routes[route] == nil {
				t.Errorf("there is no %s", route)
			} else {
				delete(routes, route)
			}
		}
	}
	for route := range routes {
		t.Errorf("%s is not described", route)
	}
	for name, value := range map[string]any{
		"Order": daemon.Order{}, "Request": daemon.Request{}, "Status": statusWithEvents{}, "Part": daemon.Part{}, "Event": daemon.Event{},
		"Question": daemon.Question{}, "Lesson": daemon.Annotation{}, "Run": run{}, "Label": record.Label{}, "Refusal": daemon.Refusal{},
		"Showing": show.State{}, "Move": show.Move{}, "Campaign": daemon.Campaign{}, "Tally": tally{}, "ListedPanel": paneledit.Listed{},
		"Panel": paneledit.Document{}, "SavedPanel": paneledit.Saved{}, "Photo": paneledit.Photo{}, "Proposal": paneledit.Proposal{},
		"Look": daemon.Look{}, "Known": daemon.Known{},
	} {
		actual := testkit.Must(jsonschema.ForType(reflect.TypeOf(value), nil))
		got, want := slices.Sorted(maps.Keys(described.Components.Schemas[name].Properties)), slices.Sorted(maps.Keys(actual.Properties))
		if !slices.Equal(got, want) {
			t.Errorf("%s is described with %v, and has %v", name, got, want)
		}
	}
}
