# Example alerts on the series of `gcconv summary --follow --format prometheus`. Fit the limits to
# your service.
groups:
  - name: gcconv
    rules:
      - alert: GcOverhead
        expr: sum without (kind) (rate(gcconv_pause_duration_seconds_sum[5m])) > 0.1
        for: 10m
        annotations:
          summary: "{{ $labels.source }} is paused {{ $value | humanizePercentage }} of the time"

      - alert: GcLongPause
        expr: gcconv_pause_max_seconds > 1
        annotations:
          summary: "{{ $labels.source }} paused for {{ $value | humanizeDuration }}"

      # A stop can be long though its pause is short, when a thread is slow to reach the safepoint.
      # Prometheus 2 stores the bound as "1", and Prometheus 3 as "1.0".
      - alert: LongSafepoint
        expr: >
          increase(gcconv_safepoint_duration_seconds_count[5m])
          > ignoring (le) increase(gcconv_safepoint_duration_seconds_bucket{le=~"1(\\.0)?"}[5m])
        annotations:
          summary: "{{ $labels.source }} stood still for over a second"

      - alert: GcFullCollections
        expr: increase(gcconv_cycles_total{kind="full"}[15m]) > 3
        annotations:
          summary: "{{ $labels.source }} keeps collecting its whole heap"

      # The other alerts can miss what is missing.
      - alert: GcLogIncomplete
        expr: increase(gcconv_losses_total[15m]) > 0
        annotations:
          summary: "{{ $labels.source }} lacks records, so its GC may be worse than it looks"

      - alert: GcAllocationStalls
        expr: increase(gcconv_allocation_stall_duration_seconds_count[5m]) > 0
        for: 10m
        annotations:
          summary: "Threads of {{ $labels.source }} wait for the collector to free memory"

      # Only the lowest point tells, as the heap holds garbage after most collections.
      - alert: GcHeapNearlyFull
        expr: min_over_time(gcconv_heap_after_bytes[30m]) / gcconv_heap_max_bytes > 0.85
        for: 30m
        annotations:
          summary: "{{ $labels.source }} keeps {{ $value | humanizePercentage }} of its heap"

      # node_exporter serves a dead writer's file for ever.
      - alert: GcconvNotRunning
        expr: time() - node_textfile_mtime_seconds{file=~".*gc.*\\.prom"} > 120
        annotations:
          summary: "{{ $labels.file }} is no longer rewritten"
