# A robot behind an MQTT broker, with a model on another machine.
# Secrets stay in the environment: each *_env key names a variable.
version: 1

camera:
  url: rtsp://robot.example:8554/head
  username: viewer
  password_env: TCI_CAMERA_PASSWORD
  fov: 69
  latency: 150ms

# openai means any compatible server, such as vLLM or llama-server. Camera
# frames are sent to it.
model:
  name: openai:Qwen/Qwen3-VL-8B-Instruct
  url: https://models.example/v1
  api_key_env: TCI_MODEL_KEY
  timeout: 1m
  # profile: qwen3-vl # Only if the model's name hides its family.

# One kind of question can go elsewhere: read_model, point_model or plan_model.
# read_model:
#   name: ollama:qwen3-vl:2b-instruct

# Asked in turn when a model cannot be used, as when Wi-Fi drops.
fallback_models:
  - ollama:qwen3-vl:2b-instruct

# Asked only when the first is unsure. Its key is in ANTHROPIC_API_KEY; that of
# a gemini: model is in GEMINI_API_KEY.
# second_model: anthropic:claude-sonnet-5-6
# unsure_below: 0.7

robot:
  mqtt:
    broker: mqtts://broker.example:8883 # mqtt:// is without TLS.
    topic: tci/stretch-1                # One prefix a robot.
    username: tci
    password_env: TCI_MQTT_PASSWORD
    # ca: lab-ca.pem       # Only for an authority that the system does not trust.
    # certificate: tci.pem # Where the broker asks for a client certificate.
    # key: tci.key
