rule_files: [../../../../monitoring/alerts.yml]
tests:
  - name: Findings alert by their severity, once for two replicas.
    interval: 1m
    input_series:
      - {series: 'allot_watch_finding{instance="a", cluster="c", group="g", code="stuck-partition", severity="critical"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="b", cluster="c", group="g", code="stuck-partition", severity="critical"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", cluster="c", group="h", code="uneven-load", severity="warning"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", cluster="c", group="i", code="unclear", severity="warning"}', values: "1x40"}
      - {series: 'allot_watch_finding{instance="a", cluster="c", group="j", code="cross-rack", severity="info"}', values: "1x40"}
    alert_rule_test:
      - eval_time: 1m
        alertname: ConsumerGroupCritical
        exp_alerts:
          - exp_labels: {cluster: c, group: g, code: stuck-partition, severity: critical}
            exp_annotations:
              summary: g on c has the finding stuck-partition.
              description: Records go unread, or wait longer and longer. Allot's page has the cause and the steps.
      - {eval_time: 14m, alertname: ConsumerGroupWarning}
      - eval_time: 16m
        alertname: ConsumerGroupWarning
        exp_alerts:
          - exp_labels: {cluster: c, group: h, code: uneven-load, severity: warning}
            exp_annotations: {summary: h on c has the finding uneven-load.}
      - {eval_time: 29m, alertname: ConsumerGroupUnclear}
      - eval_time: 31m
        alertname: ConsumerGroupUnclear
        exp_alerts:
          - exp_labels: {cluster: c, group: i, severity: warning}
            exp_annotations: {summary: i on c has not been shown to be healthy for half an hour.}

  - name: A page outlasts the time that a restarted Allot needs, and a group that vanishes alerts at once.
    interval: 1m
    input_series:
      - {series: 'allot_watch_finding{cluster="c", group="g", code="no-members", severity="critical"}', values: "1x20 stale"}
      - {series: 'allot_watch_finding{cluster="c", group="g", code="unclear", severity="warning"}', values: "_x24 1x40"}
      - {series: 'allot_watch_finding{cluster="c", group="h", code="vanished", severity="warning"}', values: "1x5"}
    alert_rule_test:
      - eval_time: 36m
        alertname: ConsumerGroupCritical
        exp_alerts:
          - exp_labels: {cluster: c, group: g, code: no-members, severity: critical}
            exp_annotations:
              summary: g on c has the finding no-members.
              description: Records go unread, or wait longer and longer. Allot's page has the cause and the steps.
      - {eval_time: 46m, alertname: ConsumerGroupCritical}
      - eval_time: 1m
        alertname: ConsumerGroupVanished
        exp_alerts:
          - exp_labels: {cluster: c, group: h, severity: warning}
            exp_annotations: {summary: h on c has lost its offsets while records waited for it.}

  - name: A group that was abandoned long ago is not behind.
    interval: 1m
    input_series:
      - {series: 'allot_watch_lag_seconds{cluster="c", group="running"}', values: "1200x20"}
      - {series: 'allot_watch_members{cluster="c", group="running"}', values: "3x20"}
      - {series: 'allot_watch_lag_seconds{cluster="c", group="idle"}', values: "90000x20"}
      - {series: 'allot_watch_members{cluster="c", group="idle"}', values: "0x20"}
      - {series: 'allot_watch_lag_seconds{cluster="c", group="stopped"}', values: "4000x20"}
      - {series: 'allot_watch_members{cluster="c", group="stopped"}', values: "3 0x19"}
    alert_rule_test:
      - eval_time: 12m
        alertname: ConsumerGroupLeftRecordsUnread
        exp_alerts:
          - exp_labels: {cluster: c, group: stopped, severity: warning}
            exp_annotations: {summary: stopped on c has stopped with records unread.}
      - eval_time: 11m
        alertname: ConsumerGroupFarBehind
        exp_alerts:
          - exp_labels: {cluster: c, group: running, severity: warning}
            exp_annotations: {summary: running on c is 20m 0s behind.}

  - name: A dead cluster is one alert, not one for each group.
    interval: 1m
    input_series:
      - {series: 'allot_watch_stale{cluster="dead"}', values: "1x20"}
      - {series: 'allot_watch_group_stale{cluster="dead", group="g"}', values: "1x20"}
      - {series: 'allot_watch_stale{cluster="c"}', values: "0x20"}
      - {series: 'allot_watch_group_stale{cluster="c", group="secret"}', values: "1x20"}
      - {series: 'allot_watch_groups_left_out{cluster="c", limit="series"}', values: "7x20"}
      - {series: 'allot_watch_groups_left_out{cluster="c", limit="watch"}', values: "0x20"}
    alert_rule_test:
      - eval_time: 16m
        alertname: AllotCannotReadCluster
        exp_alerts:
          - exp_labels: {cluster: dead, severity: critical}
            exp_annotations: {summary: "Allot cannot read dead, so none of its groups is watched."}
      - eval_time: 16m
        alertname: AllotCannotReadGroup
        exp_alerts:
          - exp_labels: {cluster: c, group: secret, severity: warning}
            exp_annotations: {summary: Allot cannot read secret on c.}
      - eval_time: 16m
        alertname: AllotLeavesGroupsOut
        exp_alerts:
          - exp_labels: {cluster: c, limit: series, severity: warning}
            exp_annotations: {summary: 7 groups on c are past Allot's series limit.}
      - {eval_time: 16m, alertname: AllotIsNotWatching}
      - eval_time: 35m
        alertname: AllotIsNotWatching
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No Allot reports on any cluster.}
