problem_format_version: 2025-09
name: Lights Out, Any Size
uuid: 4b9e5686-6f03-4af0-91b5-b13a0832338e
source: After Baekjoon 14927
limits:
  time_limit: 4.0
  memory: 512
