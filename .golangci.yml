version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, nilerr, nolintlint]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    errcheck:
      # Files that were only read have nothing to report.
      exclude-functions: [(*os.File).Close]
    depguard:
      rules:
        core-types-need-no-glue:
          files: ["**/core/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, golang.org/x/text]
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - &scenarios {pkg: tci/scenarios, desc: "the agent never sees the simulator or a benchmark"}
            - &internal {pkg: tci/internal, desc: "imports run down the table in docs/architecture.md"}
            - &configs {pkg: tci/configs, desc: "imports run down the table in docs/architecture.md"}
            - &perception {pkg: tci/perception, desc: "the stages never import each other; the loop joins them"}
            - &planner {pkg: tci/planner, desc: "the stages never import each other; the loop joins them"}
            - &actuation {pkg: tci/actuation, desc: "the stages never import each other; the loop joins them"}
            - &verify {pkg: tci/verify, desc: "the stages never import each other; the loop joins them"}
        perception:
          files: ["**/perception/**", "!$test"]
          deny: [*scenarios, *internal, *configs, *planner, *actuation, *verify]
        planner:
          files: ["**/planner/**", "!$test"]
          deny: [*scenarios, *internal, *configs, *perception, *actuation, *verify]
        actuation:
          files: ["**/actuation/**", "!$test"]
          deny: [*scenarios, *internal, *configs, *perception, *planner, *verify]
        verify:
          files: ["**/verify/**", "!$test"]
          deny: [*scenarios, *internal, *configs, *perception, *planner, *actuation]
        configs:
          files: ["**/configs/**", "!$test"]
          deny: [*scenarios, *internal]
        internal:
          files: ["**/internal/**", "!$test"]
          deny: [*scenarios]
        one-wiring:
          files: [$all, "!$test", "!**/internal/session/*.go"]
          deny:
            - {pkg: tci/internal/agent$, desc: "every run is wired by internal/session"}
