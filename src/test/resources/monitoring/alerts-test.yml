rule_files: [../../../../monitoring/alerts.yml]
tests:
  - name: Findings alert by their severity, once for two replicas.
    interval: 1m
    input_series:
      - {series: 'allot_watch_finding{instance="a", kafka_cluster="c", group="g", code="stuck-partition", severity="critical"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="b", kafka_cluster="c", group="g", code="stuck-partition", severity="critical"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", kafka_cluster="c", group="h", code="uneven-load", severity="warning"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", kafka_cluster="c", group="i", code="unclear", severity="warning"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", kafka_cluster="c", group="j", code="cross-rack", severity="info"}', values: "1x40"}
    alert_rule_test:
      - eval_time: 1m
        alertname: ConsumerGroupCritical
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: g, code: stuck-partition, severity: critical}
            exp_annotations:
              page: http://localhost:8080/#/clusters/c/groups/g
              summary: g on c has the finding stuck-partition.
              description: Records go unread, or wait longer and longer. Allot's page has the cause and the steps.
      - {eval_time: 14m, alertname: ConsumerGroupWarning}
      - eval_time: 16m
        alertname: ConsumerGroupWarning
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: h, code: uneven-load, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/h", summary: h on c has the finding uneven-load.}
      - {eval_time: 29m, alertname: ConsumerGroupUnclear}
      - eval_time: 31m
        alertname: ConsumerGroupUnclear
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: i, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/i", summary: i on c has not been shown to be healthy for half an hour.}

  - name: A page outlasts the time that a restarted Allot needs, and a group that vanishes alerts at once.
    interval: 1m
    input_series:
      - {series: 'allot_watch_finding{kafka_cluster="c", group="g", code="no-members", severity="critical"}', values: "1x20 stale"}
      - {series: 'allot_watch_finding{kafka_cluster="c", group="g", code="unclear", severity="warning"}', values: "_x24 1x40"}
      - {series: 'allot_watch_finding{kafka_cluster="c", group="h", code="vanished", severity="warning"}', values: "1x5"}
    alert_rule_test:
      - eval_time: 36m
        alertname: ConsumerGroupCritical
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: g, code: no-members, severity: critical}
            exp_annotations:
              page: http://localhost:8080/#/clusters/c/groups/g
              summary: g on c has the finding no-members.
              description: Records go unread, or wait longer and longer. Allot's page has the cause and the steps.
      - {eval_time: 46m, alertname: ConsumerGroupCritical}
      - eval_time: 1m
        alertname: ConsumerGroupVanished
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: h, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/h", summary: h on c has lost its offsets while records waited for it.}

  - name: A group that was abandoned long ago is not behind.
    interval: 1m
    input_series:
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="running"}', values: "1200x20"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="running"}', values: "3x20"}
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="idle"}', values: "90000x20"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="idle"}', values: "0x20"}
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="stopped"}', values: "4000x20"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="stopped"}', values: "3 0x19"}
    alert_rule_test:
      - eval_time: 12m
        alertname: ConsumerGroupLeftRecordsUnread
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: stopped, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/stopped", summary: stopped on c has stopped with records unread.}
      - eval_time: 11m
        alertname: ConsumerGroupFarBehind
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: running, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/running", summary: running on c is 20m 0s behind.}

  - name: A dead cluster is one alert, not one for each group.
    interval: 1m
    input_series:
      - {series: allot_history_budget_bytes, values: "1x20"}
      - {series: 'allot_watch_stale{kafka_cluster="dead"}', values: "1x20"}
      - {series: 'allot_watch_group_stale{kafka_cluster="dead", group="g"}', values: "1x20"}
      - {series: 'allot_watch_stale{kafka_cluster="c"}', values: "0x20"}
      - {series: 'allot_watch_group_stale{kafka_cluster="c", group="secret"}', values: "1x20"}
      - {series: 'allot_watch_groups_left_out{kafka_cluster="c", limit="series"}', values: "7x20"}
      - {series: 'allot_watch_groups_left_out{kafka_cluster="c", limit="watch"}', values: "0x20"}
    alert_rule_test:
      - eval_time: 16m
        alertname: AllotCannotReadCluster
        exp_alerts:
          - exp_labels: {kafka_cluster: dead, severity: critical}
            exp_annotations: {page: "http://localhost:8080/#/clusters/dead", summary: "Allot cannot read dead, so none of its groups is watched."}
      - eval_time: 16m
        alertname: AllotCannotReadGroup
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: secret, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c/groups/secret", summary: Allot cannot read secret on c.}
      - eval_time: 16m
        alertname: AllotLeavesGroupsOut
        exp_alerts:
          - exp_labels: {kafka_cluster: c, limit: series, severity: warning}
            exp_annotations: {page: "http://localhost:8080/#/clusters/c", summary: 7 groups on c are past Allot's series limit.}
      - {eval_time: 16m, alertname: AllotIsNotWatching}
      - eval_time: 35m
        alertname: AllotIsNotWatching
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No Allot reports to Prometheus.}

  - name: A lag alert outlasts a failed reading, a restart and a long outage, also for readers that call assign().
    interval: 1m
    external_labels: {allot_url: "https://example.com/allot"}
    input_series:
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="a b/c"}', values: "1200x4 stale 1200x9 stale _x3 1200x5 stale _x29 5x20"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="a b/c"}', values: "0x4 stale 0x9 stale _x3 0x5 stale _x29 0x20"}
      - {series: 'allot_watch_read_rate{kafka_cluster="c", group="a b/c"}', values: "9x4 stale 9x9 stale _x3 9x5 stale _x29 9x20"}
      - {series: 'allot_watch_group_stale{kafka_cluster="c", group="a b/c"}', values: "_x5 1 stale _x19 1x29 stale"}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="ConsumerGroupFarBehind", alertstate="firing"}[45m])
        eval_time: 55m30s
        exp_samples:
          - {labels: '{alertname="ConsumerGroupFarBehind", alertstate="firing", kafka_cluster="c", group="a b/c", severity="warning"}', value: 45}
    alert_rule_test:
      - eval_time: 11m
        alertname: ConsumerGroupFarBehind
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: a b/c, severity: warning}
            exp_annotations: {summary: a b/c on c is 20m 0s behind., page: "https://example.com/allot/#/clusters/c/groups/a%20b%2Fc"}
      - {eval_time: 65m, alertname: ConsumerGroupFarBehind}

  - name: A warning outlasts a restart, and Redis, steering and fleets have alerts.
    interval: 1m
    input_series:
      - {series: 'allot_watch_finding{kafka_cluster="c", group="g", code="uneven-load", severity="warning"}', values: "1x20 stale _x6 1x20"}
      - {series: 'allot_watch_steering{kafka_cluster="c", group="g", mode="unable"}', values: "1x20"}
      - {series: 'allot_watch_steering{kafka_cluster="c", group="h", mode="act"}', values: "1x20"}
      - {series: allot_history_size_bytes, values: "5x4 NaN NaN NaN 5x10"}
      - {series: 'allot_fleet_unowned_items{fleet="f"}', values: "0 4 0 0 3x10"}
    alert_rule_test:
      - eval_time: 27m
        alertname: ConsumerGroupWarning
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: g, code: uneven-load, severity: warning}
            exp_annotations: {summary: g on c has the finding uneven-load., page: "http://localhost:8080/#/clusters/c/groups/g"}
      - eval_time: 16m
        alertname: AllotCannotSteerGroup
        exp_alerts:
          - exp_labels: {kafka_cluster: c, group: g, severity: warning}
            exp_annotations: {summary: Allot is unable to steer g on c., page: "http://localhost:8080/#/clusters/c/groups/g"}
      - {eval_time: 4m, alertname: AllotCannotReachRedis}
      - eval_time: 7m
        alertname: AllotCannotReachRedis
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Allot cannot reach Redis, so fleets stop, steering holds still, and calls that need history fail."}
      - {eval_time: 3m, alertname: FleetItemsUnowned}
      - eval_time: 7m
        alertname: FleetItemsUnowned
        exp_alerts:
          - exp_labels: {fleet: f, severity: critical}
            exp_annotations:
              summary: 3 items of the fleet f have no owner.
              page: http://localhost:8080/#/fleets/f
              description: Its workers are down or cannot reach Allot, they fail to start those items, or their caps and patterns leave no room. Delete a fleet that is gone for good.

  - name: Alerts on outages and stopped groups outlast a gap, and missing detail or a reader that calls assign() raises none.
    interval: 1m
    input_series:
      - {series: 'allot_watch_stale{kafka_cluster="dead"}', values: "1x20 stale _x2 1x20"}
      - {series: allot_history_size_bytes, values: "NaN NaN NaN NaN stale _ _ NaN NaN NaN NaN"}
      - {series: 'allot_watch_finding{kafka_cluster="c", group="gone", code="vanished"}', values: "1x20 stale _x2 1x20"}
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="stopped"}', values: "4000x20 stale"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="stopped"}', values: "3 0x19 stale"}
      - {series: 'allot_watch_group_stale{kafka_cluster="c", group="stopped"}', values: "_x21 1x30"}
      - {series: 'allot_watch_lag_seconds{kafka_cluster="c", group="assigning"}', values: "4000x50"}
      - {series: 'allot_watch_members{kafka_cluster="c", group="assigning"}', values: "3 0x49"}
      - {series: 'allot_watch_read_rate{kafka_cluster="c", group="assigning"}', values: "100x50"}
      - {series: 'allot_watch_groups_left_out{kafka_cluster="c", limit="detail"}', values: "7x50"}
    promql_expr_test:
      - expr: count(ALERTS{alertname="AllotCannotReachRedis", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: "{}", value: 1}]
      - expr: count(ALERTS{alertname=~"AllotCannotReadCluster|ConsumerGroupVanished", alertstate="firing"})
        eval_time: 23m
        exp_samples: [{labels: "{}", value: 2}]
      - expr: count by (group) (ALERTS{alertname=~"ConsumerGroupLeftRecordsUnread|AllotLeavesGroupsOut", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{group="stopped"}', value: 1}]
