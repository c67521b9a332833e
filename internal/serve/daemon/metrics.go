package daemon

import (
	"errors"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"tci/core"
)

type metrics struct {
	registry                           *prometheus.Registry
	requests, runs, stops, modelErrors *prometheus.CounterVec
	runSeconds                         prometheus.Histogram
	modelSeconds                       *prometheus.HistogramVec
}

func newMetrics(d *Daemon) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), gauges{d})
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:    registry,
		requests:    counter("tci_requests_total", "Requests, by whether they were started, repeated, or refused and why.", "answer"),
		runs:        counter("tci_runs_total", "Runs that have ended.", "verdict"),
		stops:       counter("tci_stops_total", "Stops, by whether the robot confirmed them.", "confirmed"),
		modelErrors: counter("tci_model_errors_total", "Model calls that gave no reply.", "model"),
		runSeconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "tci_run_seconds", Help: "The length of a run.", Buckets: prometheus.ExponentialBuckets(2, 2, 11),
		}),
		modelSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tci_model_call_seconds", Help: "The length of a model call.", Buckets: prometheus.ExponentialBuckets(0.25, 2, 11),
		}, []string{"model", "kind"}),
	}
	// A series must be there at zero for its first rise to show.
	for _, verdict := range []core.Verdict{core.Verified, core.Failed, core.Impossible, core.Unknown} {
		m.runs.WithLabelValues(string(verdict))
	}
	m.stops.WithLabelValues("true")
	m.stops.WithLabelValues("false")
	return m
}

// Metrics are for Prometheus.
func (d *Daemon) Metrics() prometheus.Gatherer { return d.metrics.registry }

func (m *metrics) submitted(fresh bool, err error) {
	answer := "repeated"
	if fresh {
		answer = "started"
	}
	if refusal, ok := errors.AsType[Refusal](err); ok {
		answer = refusal.Code
	}
	m.requests.WithLabelValues(answer).Inc()
}

func (m *metrics) ended(r Request) {
	m.runs.WithLabelValues(string(r.Verdict)).Inc()
	m.runSeconds.Observe(r.Ended.Sub(r.Started).Seconds())
}

func (m *metrics) stopped(confirmed bool) {
	m.stops.WithLabelValues(strconv.FormatBool(confirmed)).Inc()
}

func (m *metrics) called(model, kind string, took time.Duration, err error) {
	m.modelSeconds.WithLabelValues(model, kind).Observe(took.Seconds())
	if err != nil {
		m.modelErrors.WithLabelValues(model).Inc()
	}
}

// gauges reads the status at each scrape.
type gauges struct{ daemon *Daemon }

var (
	upGauge      = prometheus.NewDesc("tci_up", "Whether a part can be used.", []string{"kind", "name"}, nil)
	armedGauge   = prometheus.NewDesc("tci_armed", "Whether requests may move the robot.", nil, nil)
	latchedGauge = prometheus.NewDesc("tci_latched", "Whether a stop is latched.", nil, nil)
	runningGauge = prometheus.NewDesc("tci_running", "Whether a request is running.", nil, nil)
	askingGauge  = prometheus.NewDesc("tci_asking", "Whether a question waits for a person.", nil, nil)
)

func (g gauges) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(g, out) }

func (g gauges) Collect(out chan<- prometheus.Metric) {
	set := func(gauge *prometheus.Desc, on bool, labels ...string) {
		value := 0.0
		if on {
			value = 1
		}
		out <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, labels...)
	}
	s := g.daemon.Status()
	set(armedGauge, s.Armed)
	set(latchedGauge, s.Latched)
	set(runningGauge, s.Running != nil)
	set(askingGauge, s.Question != nil)
	for _, part := range s.Parts {
		set(upGauge, part.OK, part.Kind, part.Name)
	}
}
