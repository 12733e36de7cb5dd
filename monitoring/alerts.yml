# Prometheus alert rules for Allot's watch. docs/watch.md explains the metrics.
# "max by" gives one alert however many replicas of Allot report the same thing.
# keep_firing_for carries an alert over a restart of Allot. It takes Prometheus 2.42 or later.
# Each alert links to Allot's page. Give Prometheus that address as the external label allot_url.
groups:
  - name: allot
    rules:
      # Allot raises a finding only once it has lasted, so this rule need not wait again.
      # A restarted Allot calls the group unclear until it has judged it anew, so the alert also outlasts 15 minutes of that.
      - alert: ConsumerGroupCritical
        expr: >-
          max by (kafka_cluster, group, code) (
            allot_watch_finding{severity="critical"}
            or ALERTS{alertname="ConsumerGroupCritical", alertstate="firing"} and on (kafka_cluster, group) (
              allot_watch_finding{code="unclear"} unless on (kafka_cluster, group) allot_watch_finding{code="unclear"} offset 15m))
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} has the finding {{ $labels.code }}."
          description: "Records go unread, or wait longer and longer. Allot's page has the cause and the steps."
          page: &group '{{ or $externalLabels.allot_url "http://localhost:8080" }}/#/clusters/{{ $labels.kafka_cluster | urlquery | reReplaceAll "[+]" "%20" }}/groups/{{ $labels.group | urlquery | reReplaceAll "[+]" "%20" }}'

      - alert: ConsumerGroupWarning
        expr: max by (kafka_cluster, group, code) (allot_watch_finding{severity="warning", code!~"unclear|vanished"})
        for: 15m
        keep_firing_for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} has the finding {{ $labels.code }}."
          page: *group

      - alert: ConsumerGroupVanished
        expr: max by (kafka_cluster, group) (allot_watch_finding{code="vanished"})
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} has lost its offsets while records waited for it."
          page: *group

      - alert: ConsumerGroupUnclear
        expr: max by (kafka_cluster, group) (allot_watch_finding{code="unclear"})
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} has not been shown to be healthy for half an hour."
          page: *group

      # A group that works off a backlog has no finding. Set the age that your users can bear.
      # Readers that call assign() have no members, but they commit. A stale group has no lag, so its last one counts.
      - alert: ConsumerGroupFarBehind
        expr: >-
          max by (kafka_cluster, group) (
            last_over_time(allot_watch_lag_seconds[3m]) > 900
            and (last_over_time(allot_watch_members[3m]) > 0 or max_over_time(allot_watch_read_rate[30m]) > 0))
          or max by (kafka_cluster, group) (last_over_time(allot_watch_lag_seconds[1h]) > 900)
            and on (kafka_cluster, group) ALERTS{alertname="ConsumerGroupFarBehind", alertstate="firing"}
            and on (kafka_cluster, group) allot_watch_group_stale
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} is {{ $value | humanizeDuration }} behind."
          page: *group

      # A stopped group becomes idle once nothing more arrives. This leaves out those that were abandoned long ago.
      - alert: ConsumerGroupLeftRecordsUnread
        expr: >-
          max by (kafka_cluster, group) (
            last_over_time(allot_watch_lag_seconds[3m]) > 3600 and last_over_time(allot_watch_members[3m]) == 0
            unless last_over_time(allot_watch_read_rate[3m]) > 0)
          and max by (kafka_cluster, group) (max_over_time(allot_watch_members[1d])) > 0
          or max by (kafka_cluster, group) (
            allot_watch_group_stale
            and on (kafka_cluster, group) ALERTS{alertname="ConsumerGroupLeftRecordsUnread", alertstate="firing"})
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.kafka_cluster }} has stopped with records unread."
          page: *group

      - alert: AllotCannotReadCluster
        expr: min by (kafka_cluster) (allot_watch_stale) == 1
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Allot cannot read {{ $labels.kafka_cluster }}, so none of its groups is watched."
          page: &cluster '{{ or $externalLabels.allot_url "http://localhost:8080" }}/#/clusters/{{ $labels.kafka_cluster | urlquery | reReplaceAll "[+]" "%20" }}'

      - alert: AllotCannotReadGroup
        expr: max by (kafka_cluster, group) (allot_watch_group_stale unless ignoring (group) allot_watch_stale == 1)
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Allot cannot read {{ $labels.group }} on {{ $labels.kafka_cluster }}."
          page: *group

      - alert: AllotCannotSteerGroup
        expr: min by (kafka_cluster, group) (allot_watch_steering{mode="unable"})
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Allot is unable to steer {{ $labels.group }} on {{ $labels.kafka_cluster }}."
          page: *group

      - alert: AllotLeavesGroupsOut
        expr: max by (kafka_cluster, limit) (allot_watch_groups_left_out{limit!="detail"}) > 0
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} groups on {{ $labels.kafka_cluster }} are past Allot's {{ $labels.limit }} limit."
          page: *cluster

      - alert: AllotIsNotWatching
        expr: absent(allot_history_budget_bytes)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No Allot reports to Prometheus."

      # The size is NaN, which alone is unequal to itself, while Redis does not answer.
      - alert: AllotCannotReachRedis
        expr: count(allot_history_size_bytes != allot_history_size_bytes)
        for: 1m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Allot cannot reach Redis, so fleets stop, steering holds still, and calls that need history fail."

      # A crash or a restart of Allot leaves items without an owner for less than a minute.
      - alert: FleetItemsUnowned
        expr: max by (fleet) (allot_fleet_unowned_items) > 0
        for: 2m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} items of the fleet {{ $labels.fleet }} have no owner."
          page: '{{ or $externalLabels.allot_url "http://localhost:8080" }}/#/fleets/{{ $labels.fleet | urlquery | reReplaceAll "[+]" "%20" }}'
          description: "Its workers are down or cannot reach Allot, they fail to start those items, or their caps and patterns leave no room. Delete a fleet that is gone for good."
