# Prometheus rules for the output of `quietgap status --prometheus`. See recording.md.
groups:
  - name: quietgap
    rules:
      - alert: QuietgapFleetStopped
        expr: quietgap_fleet_state{state=~"quiet|stalled"} == 1 and ignoring (state) quietgap_gap_ongoing == 1
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: "Fleet {{ $labels.fleet }} on {{ $labels.host }} is {{ $labels.state }}. Run quietgap analyze there."

      - alert: QuietgapBridgeDown
        expr: quietgap_bridge_state{state="down"} == 1 unless ignoring (state) quietgap_paused == 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "The bridge of fleet {{ $labels.fleet }} on {{ $labels.host }} is down."

      - alert: QuietgapProbeFailing
        expr: quietgap_probe_success == 0 unless ignoring (probe) quietgap_paused == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.probe }} probe on {{ $labels.host }} gives no answer. quietgap status says why."

      - alert: QuietgapTickOverdue
        expr: time() - quietgap_last_tick_timestamp_seconds > 1.5 * quietgap_tick_interval_seconds
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Recording has stopped on {{ $labels.host }}. Run quietgap cron status there."

      - alert: QuietgapNoTicks
        expr: quietgap_measured_timestamp_seconds unless quietgap_last_tick_timestamp_seconds
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The journal on {{ $labels.host }} holds no tick, or cannot be read."

      # node_exporter goes on serving a file that nobody refreshes.
      - alert: QuietgapMetricsStale
        expr: time() - quietgap_measured_timestamp_seconds > 15 * 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The metrics from {{ $labels.host }} are old: quietgap status no longer runs there."

      # The first half catches one host among many, for a day after its last sample.
      - alert: QuietgapMetricsAbsent
        expr: >-
          (last_over_time(quietgap_measured_timestamp_seconds[1d]) unless quietgap_measured_timestamp_seconds)
          or absent(quietgap_measured_timestamp_seconds)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'quietgap''s metrics are missing from {{ or $labels.host "every host" }}.'
