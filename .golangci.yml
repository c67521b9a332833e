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
        core-is-a-leaf:
          files: ["**/core/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, golang.org/x/text]
        perception:
          files: ["**/perception/**", "!$test"]
          deny:
            - &planner {pkg: tci/planner, desc: "the stages never import each other; the loop joins them"}
            - &actuation {pkg: tci/actuation, desc: "the stages never import each other; the loop joins them"}
            - &verify {pkg: tci/verify, desc: "the stages never import each other; the loop joins them"}
        planner:
          files: ["**/planner/**", "!$test"]
          deny:
            - &perception {pkg: tci/perception, desc: "the stages never import each other; the loop joins them"}
            - *actuation
            - *verify
        actuation:
          files: ["**/actuation/**", "!$test"]
          deny: [*perception, *planner, *verify]
        verify:
          files: ["**/verify/**", "!$test"]
          deny: [*perception, *planner, *actuation]
        no-true-state:
          files: [$all, "!$test", "!**/cmd/tci/*.go", "!**/scenarios/**"]
          deny:
            - {pkg: tci/scenarios, desc: "the agent never sees the simulator"}
        one-wiring:
          files: [$all, "!$test", "!**/internal/session/*.go"]
          deny:
            - {pkg: tci/internal/agent$, desc: "every run is wired by internal/session"}
