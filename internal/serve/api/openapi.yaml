openapi: 3.1.0
info:
  title: tci serve
  version: "1"
  description: >-
    Goals and tasks for one robot, one at a time. Skip keys and event types that you do not know, since later
    releases may add both. A command from another web page is refused with 403. So is, where no token is set,
    any Host but a loopback one.
servers: [{url: "http://127.0.0.1:8420"}]
security: [{token: []}, {}]
paths:
  /v1/requests:
    post:
      operationId: submit
      summary: Start a goal or a task
      description: An id that has been seen runs nothing, and gets its first request, even after a restart.
      parameters:
        - $ref: "#/components/parameters/wait"
        - {name: Idempotency-Key, in: header, description: Another place for the id., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Order"}}
          application/yaml: {schema: {type: string, description: A task file.}}
      responses:
        "201": {$ref: "#/components/responses/Request"}
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/requests/{id}:
    get:
      operationId: getRequest
      summary: What became of a request
      parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/requests/{id}/cancel:
    post:
      operationId: cancel
      summary: End a request, which halts the robot, and stay armed
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/stop:
    post:
      operationId: stop
      summary: Halt and latch the robot, end the request, and disarm
      description: 503 means that the robot did not confirm it.
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/release:
    post:
      operationId: release
      summary: End a latched stop, without arming
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/arm:
    post:
      operationId: arm
      summary: Let later requests move the robot
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/disarm:
    post:
      operationId: disarm
      summary: Make later requests dry runs, and cancel an armed one
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/status:
    get:
      operationId: getStatus
      summary: The daemon's state
      parameters: [{$ref: "#/components/parameters/after"}]
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/events:
    get:
      operationId: followEvents
      summary: Server-sent events, from now on or after an id
      parameters:
        - $ref: "#/components/parameters/after"
        - {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}}
      responses:
        "200": {description: The data of each is an Event., content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/questions/{id}/answer:
    post:
      operationId: answer
      summary: Answer the open question
      parameters: [{$ref: "#/components/parameters/id"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              minProperties: 1
              maxProperties: 1
              properties:
                "yes": {type: boolean, description: For approve.}
                text: {type: string, maxLength: 2000, description: For ask.}
                reply: {type: object, description: "For manual, in the question's schema. For show, a Move."}
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/questions/{id}/pictures/{number}:
    get:
      operationId: getQuestionPicture
      summary: A picture of the open question's
      parameters: [{$ref: "#/components/parameters/id"}, {name: number, in: path, required: true, schema: {type: integer, minimum: 1}}]
      responses:
        "200": {description: The picture., content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/frame:
    get:
      operationId: getFrame
      summary: The camera's newest frame
      parameters: [{name: size, in: query, description: "Without it, the longer side is at most 960 pixels.", schema: {type: string, enum: [full]}}]
      responses:
        "200":
          description: The frame, however old it is.
          headers:
            Frame-Age: {description: Seconds since its capture., schema: {type: number}}
            Frame-Size: {description: "The full frame's width,height.", schema: {type: string}}
            Target-Name: {description: "The run's target, percent-encoded, while it is in view.", schema: {type: string}}
            Target-Box: {description: "Its x1,y1,x2,y2 in the full frame.", schema: {type: string}}
          content: {image/jpeg: {}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/look:
    get:
      operationId: look
      summary: The newest frame, with the controls found in it
      responses:
        "200": {description: The look., content: {application/json: {schema: {$ref: "#/components/schemas/Look"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/goals:
    get:
      operationId: listKnownGoals
      summary: The goals, tasks and models that a request can name
      responses:
        "200": {description: The lists., content: {application/json: {schema: {$ref: "#/components/schemas/Known"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tasks:
    get:
      operationId: listTasks
      summary: The task files that can be run by name
      responses:
        "200":
          description: One that cannot be used has an error in place of its goal.
          content:
            application/json:
              schema:
                type: object
                properties:
                  tasks: {type: array, items: {type: object, properties: {name: {type: string}, goal: {type: string}, error: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/panels/{name}:
    get:
      operationId: getPanel
      summary: A stored panel, as it can be edited
      parameters: [{$ref: "#/components/parameters/panel"}]
      responses:
        "200": {description: The panel., content: {application/json: {schema: {$ref: "#/components/schemas/Panel"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: savePanel
      summary: Store a whole panel, and rename it if its name differs
      description: 409 means that its revision is not the stored one, and nothing was changed.
      parameters: [{$ref: "#/components/parameters/panel"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Panel"}}}}
      responses:
        "200": {description: The panel as stored., content: {application/json: {schema: {$ref: "#/components/schemas/SavedPanel"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: forgetPanel
      summary: Remove a panel
      parameters: [{$ref: "#/components/parameters/panel"}]
      responses:
        "200": {description: Its name., content: {application/json: {schema: {type: object, properties: {forgotten: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/panels/{name}/picture:
    get:
      operationId: getPanelPicture
      summary: A picture that a panel names
      parameters: [{$ref: "#/components/parameters/panel"}, {name: file, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: The picture., content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/proposals:
    post:
      operationId: propose
      summary: Find the parts in a photo, and carry boxes over from an earlier one
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Photo"}}}}
      responses:
        "200": {description: What was found., content: {application/json: {schema: {$ref: "#/components/schemas/Proposal"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tally:
    get:
      operationId: getTally
      summary: Count the labels of all runs
      responses:
        "200": {description: The counts., content: {application/json: {schema: {$ref: "#/components/schemas/Tally"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/runs/{name}:
    get:
      operationId: getRun
      summary: One record, with its label
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: The run., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/panels:
    get:
      operationId: listPanels
      summary: The stored panels
      responses:
        "200":
          description: A line for each.
          content:
            application/json:
              schema: {type: object, properties: {panels: {type: array, items: {$ref: "#/components/schemas/ListedPanel"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: teach
      summary: Store one screen of a panel
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Lesson"}}}}
      responses:
        "200": {description: What tci teach --json prints., content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/runs:
    get:
      operationId: listRuns
      summary: Twenty records, the newest first
      parameters: [{name: before, in: query, description: The last name of the previous page., schema: {type: string}}]
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {runs: {type: array, items: {$ref: "#/components/schemas/Run"}}, more: {type: boolean}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/runs/{name}/report:
    get:
      operationId: getReport
      summary: The page that tci report writes
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: The page., content: {text/html: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/runs/{name}/label:
    put:
      operationId: label
      summary: Say what really happened in a run
      description: A key that is left out stays as it is. An empty one is taken off.
      parameters: [{$ref: "#/components/parameters/name"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              minProperties: 1
              properties: {outcome: {type: string, enum: [success, failure, ""]}, note: {type: string, maxLength: 2000}}
      responses:
        "200": {description: The stored label., content: {application/json: {schema: {$ref: "#/components/schemas/Label"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/session:
    post:
      operationId: openSession
      summary: Trade the token for a cookie that can look, but not command
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Refusal"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: The metrics., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether every part can be used
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
  /openapi.json:
    get:
      operationId: getDescription
      summary: This description
      security: []
      responses:
        "200": {description: The description., content: {application/json: {schema: {type: object}}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed where the daemon was started with one.}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, description: The name of the run's folder., schema: {type: string}}
    panel: {name: name, in: path, required: true, description: The name of the panel., schema: {type: string}}
    wait: {name: wait, in: query, description: "How long to wait for the request's end, such as 90s, up to 1h.", schema: {type: string}}
    after: {name: after, in: query, description: "Also give the events after this id. 0 gives the last 1,000.", schema: {type: integer, format: int64}}
  responses:
    Request: {description: "The request, with 201 if this call started it.", content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
    Status: {description: The state after the call., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
    Refusal: {description: Why not., content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}}
    Health:
      description: The kinds of part that are down.
      content: {application/json: {schema: {type: object, properties: {healthy: {type: boolean}, down: {type: array, items: {type: string}}}}}}
  schemas:
    Order:
      type: object
      description: It has one of goal, task and task_name.
      additionalProperties: false
      properties:
        id: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._:+@-]{0,127}$", description: "Without it, a new one is made."}
        goal: {type: string}
        task: {type: [string, object], description: "A task file's text, or its keys."}
        task_name: {type: string}
        confirm: {type: boolean, description: Have each control approved before it is operated.}
        dry_run: {type: boolean, description: "Send no motion, even when armed."}
        show: {type: boolean, description: "Have a person show the goal, by answering questions of the kind show. It needs arming."}
        no_model: {type: boolean, description: Leave the goal to the stored panels and the on-board readers.}
        place: {type: string, maxLength: 32, description: Where the robot goes first.}
        model: {type: string, description: "One of the config's, in place of its main model."}
        box: {$ref: "#/components/schemas/Box"}
        frame: {type: string, description: "The look in which the box was drawn. Without it, the box is in the newest frame."}
    Look:
      type: object
      required: [frame, age, size, jpeg, controls]
      properties:
        frame: {type: string, description: "Its name, for an order's box. The last 8 are kept."}
        age: {type: number, description: Seconds since its capture.}
        size: {type: array, items: {type: integer}, minItems: 2, maxItems: 2}
        jpeg: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}
        controls:
          type: array
          items:
            type: object
            properties: {name: {type: string}, kind: {type: string}, box: {$ref: "#/components/schemas/Box"}, source: {type: string}}
        panel: {type: string, description: The stored panel that was recognised.}
        values: {type: object, description: "Its lamps and displays, with null for what cannot be read."}
        note: {type: string}
    Known:
      type: object
      required: [goals, tasks, models]
      properties:
        goals:
          type: array
          items:
            type: object
            properties:
              say: {type: array, items: {type: string}, description: Its wordings. A name in braces stands for one of controls.}
              controls: {type: array, items: {type: string}}
              panel: {type: string}
              place: {type: string}
        tasks: {type: array, items: {type: object}, description: As /v1/tasks lists them.}
        models: {type: array, items: {type: string}}
    Request:
      type: object
      required: [id, goal, state, armed, confirm, started]
      properties:
        id: {type: string}
        goal: {type: string}
        state: {type: string, enum: [running, finished, cancelled, stopped, interrupted]}
        armed: {type: boolean}
        confirm: {type: boolean}
        started: {type: string, format: date-time}
        ended: {type: string, format: date-time}
        run: {type: string, description: The name of its record's folder.}
        show: {type: boolean, description: It is a demonstration.}
        taught: {type: array, items: {type: string}, description: The goals that a demonstration stored.}
        verdict: {type: string, enum: [verified, failed, impossible, unknown]}
        reason: {type: string}
        warning: {type: string, description: For the person beside the robot.}
        error: {type: string, description: "Set if it was cut short, or a part could not be used."}
        code: {type: string, enum: [busy], description: Set if the error is that another runtime drives the robot.}
        result: {type: object, description: What tci run --json prints. The status and the events leave it out.}
    Status:
      type: object
      required: [time, healthy, parts, armed, latched, confirm, teaches, running, last, question]
      properties:
        time: {type: string, format: date-time}
        healthy: {type: boolean}
        parts: {type: array, items: {$ref: "#/components/schemas/Part"}}
        armed: {type: boolean}
        latched: {type: boolean}
        confirm: {type: boolean, description: Every request needs approvals.}
        teaches: {type: boolean, description: A folder of panels is named.}
        running: {oneOf: [{$ref: "#/components/schemas/Request"}, {type: "null"}]}
        last: {oneOf: [{$ref: "#/components/schemas/Request"}, {type: "null"}]}
        question: {oneOf: [{$ref: "#/components/schemas/Question"}, {type: "null"}]}
        thinking: {type: string, description: The model that the run waits for.}
        campaign: {$ref: "#/components/schemas/Campaign"}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
    Part:
      type: object
      properties:
        kind: {type: string, enum: [camera, robot, model, broker]}
        name: {type: string}
        ok: {type: boolean}
        detail: {type: string}
    Event:
      type: object
      required: [id, time, type]
      properties:
        id: {type: integer, format: int64, description: "It rises by one, and by more at a restart."}
        time: {type: string, format: date-time}
        type: {type: string, description: "started, line, question, answered, ended, labelled or daemon."}
        request: {type: string}
        topic: {type: string}
        text: {type: string}
        data: {type: object, description: "The Question, or the Request that ended."}
    Question:
      type: object
      required: [id, kind, text, pictures]
      properties:
        id: {type: string}
        kind: {type: string, enum: [approve, ask, manual, show]}
        text: {type: string}
        expires: {type: string, format: date-time}
        pictures: {type: integer}
        box: {$ref: "#/components/schemas/Box"}
        manual:
          type: object
          properties:
            kind: {type: string}
            schema: {type: object}
            pixels: {type: boolean, description: "If false, boxes run from 0 to 1000."}
            y_first: {type: boolean}
            previous: {type: object, description: The reply that is to be mended.}
        choices: {type: array, items: {type: string}, description: The only answers to this ask.}
        show: {$ref: "#/components/schemas/Showing"}
    Showing:
      type: object
      properties:
        stage: {type: string, enum: [show, undo, find, review]}
        problem: {type: string, description: Why the last move was not made.}
        note: {type: string}
        verbs: {type: array, items: {type: string}}
        steps: {type: array, items: {type: string}}
        parts: {type: array, items: {$ref: "#/components/schemas/FoundPart"}}
        chosen: {type: object, description: "The name and box of a control that has been approached, or of the thing to find."}
        away: {type: boolean, description: The robot is turned from the controls.}
        seen_before: {type: boolean, description: "If true, next may be skip."}
        panel: {type: string}
        reverse: {type: string}
        put_back: {type: boolean}
    Move:
      type: object
      description: It has one of action, mark, next and store. With none, a new picture is taken.
      properties:
        action: {type: object, description: "As in a record. It operates the control in box, or is a turn, a look by tilt, or a back_up."}
        box: {$ref: "#/components/schemas/Box"}
        mark:
          type: object
          description: What shows success, in box.
          properties:
            name: {type: string}
            evidence: {type: string, enum: [lamp, text, appearance]}
            now: {type: string}
            before: {type: string}
            within: {type: number}
            change: {type: boolean}
        next: {type: string, enum: [put_back, skip, remark, drop, found, back]}
        store: {type: object, properties: {panel: {type: string}, reverse: {type: string}}}
    Campaign:
      type: object
      properties:
        name: {type: string}
        done: {type: integer}
        total: {type: integer}
        phase: {type: string, enum: [starting, reset, running, truth, paused, finished]}
        goal: {type: string}
        condition: {type: string}
        blind: {type: boolean, description: "A person gives the truth, so verdicts and conditions are left out."}
        conditions:
          type: array
          items: {type: object, properties: {name: {type: string}, trials: {type: integer}, successes: {type: integer}}}
    ListedPanel:
      type: object
      properties:
        name: {type: string}
        place: {type: string}
        picture: {type: string}
        screens: {type: integer}
        controls: {type: integer}
        goals: {type: array, items: {type: string}}
        error: {type: string, description: Why it is damaged.}
    Panel:
      type: object
      description: Each was is the stored name or number, and is empty for what is new. What is left out is removed.
      properties:
        name: {type: string}
        revision: {type: string, description: Empty for a new panel.}
        place: {type: string}
        notes: {type: string}
        forbidden: {type: array, items: {type: string}, description: The forbidden names that no box bears.}
        screens:
          type: array
          maxItems: 100
          items:
            type: object
            properties:
              was: {type: string}
              name: {type: string}
              picture: {type: string}
              photo: {type: string, contentEncoding: base64, contentMediaType: image/jpeg, description: It takes the picture's place.}
              parts:
                type: array
                maxItems: 200
                items:
                  type: object
                  properties:
                    was: {type: string}
                    kind: {type: string, enum: [control, lamp, display, varies]}
                    name: {type: string}
                    box: {$ref: "#/components/schemas/Box"}
                    forbidden: {type: boolean}
        goals:
          type: array
          items:
            type: object
            properties:
              was: {type: integer, minimum: 1}
              say: {type: array, items: {type: string}}
              checks: {type: array, items: {type: object, description: "Its text, looks and within. Only within can be changed."}}
              routes: {type: array, items: {type: string}, readOnly: true}
    SavedPanel:
      type: object
      properties:
        panel: {$ref: "#/components/schemas/Panel"}
        readings: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
    Photo:
      type: object
      required: [picture]
      properties:
        picture: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}
        earlier: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}
        boxes: {type: array, maxItems: 200, items: {$ref: "#/components/schemas/Box"}, description: In the earlier picture.}
    Proposal:
      type: object
      properties:
        parts: {type: array, items: {$ref: "#/components/schemas/FoundPart"}}
        carried: {type: array, items: {oneOf: [{$ref: "#/components/schemas/Box"}, {type: "null"}]}}
    FoundPart:
      type: object
      properties:
        kind: {type: string, enum: [control, lamp, display]}
        name: {type: string}
        box: {$ref: "#/components/schemas/Box"}
        forbidden: {type: boolean}
        source: {type: string}
    Tally:
      type: object
      properties:
        success: {type: integer}
        failure: {type: integer}
        unlabelled: {type: integer}
        uncounted: {type: integer, description: Dry runs and demonstrations.}
    Lesson:
      type: object
      required: [panel, picture]
      properties:
        panel: {type: string}
        screen: {type: string, default: main}
        place: {type: string}
        picture: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}
        parts:
          type: array
          maxItems: 200
          items:
            type: object
            required: [kind, name, box]
            properties:
              kind: {type: string, enum: [control, lamp, display]}
              name: {type: string}
              box: {$ref: "#/components/schemas/Box"}
              forbidden: {type: boolean, description: "False lifts it, and leaving it out changes nothing."}
    Run:
      type: object
      properties:
        name: {type: string}
        time: {type: string, format: date-time}
        goal: {type: string}
        verdict: {type: string, description: "Empty while it runs, or if a crash cut it short."}
        state: {type: string, enum: [running, finished, cancelled, stopped, interrupted]}
        reason: {type: string}
        warning: {type: string}
        show: {type: boolean}
        armed: {type: boolean}
        steps: {type: integer}
        seconds: {type: number}
        label: {oneOf: [{$ref: "#/components/schemas/Label"}, {type: "null"}]}
    Label:
      type: object
      properties:
        version: {type: integer}
        outcome: {type: string, enum: [success, failure, ""]}
        note: {type: string}
        at: {type: string, format: date-time}
    Box: {type: array, items: {type: integer}, minItems: 4, maxItems: 4, description: "x1, y1, x2, y2 in pixels."}
    Refusal:
      type: object
      required: [code, error]
      properties:
        code: {type: string, enum: [invalid, unauthorized, forbidden, not_found, busy, conflict, latched, too_large, internal, unavailable]}
        error: {type: string}
