problem_format_version: 2025-09
name: Lunch Stairs
uuid: 66731f75-e924-4b22-9cc6-ccb53d7533c8
source: After SW Expert Academy 2383
limits:
  time_limit: 3.0
  memory: 256
