problem_format_version: 2025-09
type: pass-fail
name: Best Run
uuid: "{{uuid}}"
limits:
  time_limit: 2.0
  memory: 256
