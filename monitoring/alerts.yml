# Prometheus alert rules for Allot's watch. docs/watch.md explains the metrics.
# "max by" gives one alert however many replicas of Allot report the same thing.
groups:
  - name: allot
    rules:
      # Allot raises a finding only once it has lasted, so this rule need not wait again.
      # A restarted Allot calls the group unclear until it has judged it anew, so the alert also outlasts 15 minutes of that.
      # keep_firing_for takes Prometheus 2.42 or later.
      - alert: ConsumerGroupCritical
        expr: >-
          max by (cluster, group, code) (
            allot_watch_finding{severity="critical"}
            or ALERTS{alertname="ConsumerGroupCritical", alertstate="firing"} and on (cluster, group) (
              allot_watch_finding{code="unclear"} unless on (cluster, group) allot_watch_finding{code="unclear"} offset 15m))
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} has the finding {{ $labels.code }}."
          description: "Records go unread, or wait longer and longer. Allot's page has the cause and the steps."

      - alert: ConsumerGroupWarning
        expr: max by (cluster, group, code) (allot_watch_finding{severity="warning", code!~"unclear|vanished"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} has the finding {{ $labels.code }}."

      - alert: ConsumerGroupVanished
        expr: max by (cluster, group) (allot_watch_finding{code="vanished"})
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} has lost its offsets while records waited for it."

      - alert: ConsumerGroupUnclear
        expr: max by (cluster, group) (allot_watch_finding{code="unclear"})
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} has not been shown to be healthy for half an hour."

      # A group that works off a backlog has no finding. Set the age that your users can bear.
      - alert: ConsumerGroupFarBehind
        expr: max by (cluster, group) (allot_watch_lag_seconds > 900 and allot_watch_members > 0)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} is {{ $value | humanizeDuration }} behind."

      # A stopped group becomes idle once nothing more arrives. This leaves out those that were abandoned long ago.
      - alert: ConsumerGroupLeftRecordsUnread
        expr: >-
          max by (cluster, group) (allot_watch_lag_seconds > 3600 and allot_watch_members == 0)
          and max by (cluster, group) (max_over_time(allot_watch_members[1d])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.cluster }} has stopped with records unread."

      - alert: AllotCannotReadCluster
        expr: min by (cluster) (allot_watch_stale) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Allot cannot read {{ $labels.cluster }}, so none of its groups is watched."

      - alert: AllotCannotReadGroup
        expr: max by (cluster, group) (allot_watch_group_stale unless ignoring (group) allot_watch_stale == 1)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Allot cannot read {{ $labels.group }} on {{ $labels.cluster }}."

      - alert: AllotLeavesGroupsOut
        expr: max by (cluster, limit) (allot_watch_groups_left_out) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} groups on {{ $labels.cluster }} are past Allot's {{ $labels.limit }} limit."

      - alert: AllotIsNotWatching
        expr: absent(allot_watch_stale)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No Allot reports on any cluster."

      # A crash or a restart of Allot leaves items without an owner for less than a minute.
      - alert: FleetItemsUnowned
        expr: max by (fleet) (allot_fleet_unowned_items) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} items of the fleet {{ $labels.fleet }} have no owner."
          description: "Its workers are down or cannot reach Allot, or their caps and patterns leave no room. Delete a fleet that is gone for good."
