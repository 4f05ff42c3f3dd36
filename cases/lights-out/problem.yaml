problem_format_version: 2025-09
name: Lights Out
uuid: caa64b07-3905-42aa-abca-3dfecb206a41
source: After Baekjoon 14939
limits:
  time_limit: 1.0
  memory: 128
