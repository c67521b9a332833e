# tci's config for the launch file. Copy it, and add a model or a folder of panels.
version: 1
camera:
  url: rtsp://127.0.0.1:8554/head # Frames carry their age, so latency stays 0.
robot:
  mqtt: {broker: "mqtt://127.0.0.1:1883", topic: tci/ros}
